package corpus

// Lead returns what precedes a document's first token.
func (s *Segment) Lead(doc int) string { return s.leads.At(doc) }
