package segment

// Traditional converts a sentence's Simplified characters, keeping its
// offsets, and reports whether any changed.
func (s *Segmenter) Traditional(sentence string) (string, bool, error) {
	if !hasHan(sentence) {
		return sentence, false, nil
	}
	zh, err := s.chinese()
	if err != nil {
		return "", false, err
	}
	converted, changed := zh.Traditional(sentence)
	return converted, changed, nil
}
