package wordnet

// Lexicon decodes the whole wordnet. Writing the result gives the same file.
func (w *Wordnet) Lexicon() (l *Lexicon, err error) {
	l = &Lexicon{Info: w.info}
	if l.Words, err = DecodeAll(w.words.len(), w.Word); err != nil {
		return nil, err
	}
	if l.Senses, err = DecodeAll(w.info.Senses, w.Sense); err != nil {
		return nil, err
	}
	if l.Synsets, err = DecodeAll(w.info.Synsets, w.Synset); err != nil {
		return nil, err
	}
	if l.NearEdits, err = w.NearEdits(); err != nil {
		return nil, err
	}
	if err := l.check(); err != nil {
		return nil, w.file.Damaged(err.Error())
	}
	x, err := w.Index()
	if err != nil {
		return nil, err
	}
	for place := range uint32(len(x.flags)) {
		for i := x.basesAt[place]; i < x.basesAt[place+1]; i++ {
			l.Exceptions = append(l.Exceptions, Exception{Form: x.key(place), Base: x.baseKeys[i], POS: POS(x.bases[i] >> baseBits)})
		}
	}
	return l, nil
}

// DecodeAll calls a method such as Wordnet.Sense for each of n references.
func DecodeAll[Ref ~uint32, T any](n int, one func(Ref) (T, error)) (all []T, err error) {
	all = make([]T, n)
	for i := 0; i < n && err == nil; i++ {
		all[i], err = one(Ref(i))
	}
	return all, err
}

// Copy returns a lexicon that shares nothing with l.
func (l *Lexicon) Copy() (*Lexicon, error) {
	w, err := l.Build()
	if err != nil {
		return nil, err
	}
	return w.Lexicon()
}
