package workbench

const goldHelp = `FILE is one of
  SemCor     its folder, its tar archive or one XML file, as NLTK has it
  X.data.xml with X.gold.key.txt beside it, as in Raganato's evaluation sets
  JSONL      {"text", "targets": [{"start", "end", "sense"}]}, with optional
             "lemma", "pos" and "doc"; or one word a line, as {"sentence",
             "start", "end", "word", "pos", "sense_id"}`
