package store

const journalFile = "journal"
