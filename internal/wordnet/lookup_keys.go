package wordnet

import (
	"yuyi/internal/pack"
	"yuyi/internal/text"
)

// keyReader answers as Index does, but checks only the blocks that it reads:
// checking a whole index takes longer than all the rest of one look-up.
// After an error it finds nothing.
type keyReader struct {
	w   *Wordnet
	err error
}

// section returns the named one, or nil after an error.
func (k *keyReader) section(name string) (s *pack.Section) {
	if k.err == nil {
		s, k.err = k.w.file.Section(name)
	}
	return s
}

// readKeys returns n elements of a section, of size bytes each, or none after an error.
func readKeys[T pack.Number](k *keyReader, name string, first, n, size int) (v []T) {
	if s := k.section(name); s != nil {
		v, k.err = elements[T](s, first, n, size)
	}
	return v
}

// readRun returns one run of a section, given the name of that with the runs' starts.
func readRun[T pack.Number](k *keyReader, name, starts string, place, size int) []T {
	at := readKeys[uint32](k, starts, place, 2, 4)
	if len(at) == 0 {
		return nil
	}
	return readKeys[T](k, name, int(at[0]), int(at[1])-int(at[0]), size)
}

func (k *keyReader) key(place int) []byte { return readRun[byte](k, "keys", "keys.at", place, 1) }

func (k *keyReader) find(key string) (place int, ok bool) {
	slots := k.section("keys.hash")
	if slots == nil {
		return 0, false
	}
	for at := range probe(key, slots.Len()/4) {
		slot := readKeys[uint32](k, "keys.hash", at, 1, 4)
		if len(slot) == 0 || slot[0] == 0 {
			break
		}
		if place = int(slot[0] - 1); string(k.key(place)) == key {
			return place, true
		}
	}
	return 0, false
}

func (k *keyReader) byteAt(name string, place int) uint8 {
	if v := readKeys[uint8](k, name, place, 1, 1); len(v) > 0 {
		return v[0]
	}
	return 0
}

func (k *keyReader) flagsOf(key string) uint8 {
	if place, ok := k.find(key); ok {
		return k.byteAt("keys.flags", place)
	}
	return 0
}

func (k *keyReader) POS(key string) POSSet { return POSSet(k.flagsOf(key) &^ (continues | aliasOnly)) }

func (k *keyReader) Continues(key string) bool { return k.flagsOf(key)&continues != 0 }

func (k *keyReader) Exceptions(form string, pos POS) (bases []string) {
	if place, ok := k.find(form); ok {
		for _, base := range readRun[uint32](k, "keys.bases", "keys.bases.at", place, 4) {
			if POS(base>>baseBits) == pos {
				bases = append(bases, string(k.key(int(base%(1<<baseBits)))))
			}
		}
	}
	return bases
}

// senses lists a key's senses in some parts of speech.
func (k *keyReader) senses(key string, pos POSSet) (refs []SenseRef) {
	if place, ok := k.find(key); ok {
		for _, ref := range readRun[SenseRef](k, "keys.senses", "keys.senses.at", place, 4) {
			if pos.Has(POS(k.byteAt("senses.pos", int(ref)))) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// inflected lists a key's own senses, then those of its base forms.
func (w *Wordnet) inflected(key string) ([]SenseRef, error) {
	k := &keyReader{w: w}
	refs := k.senses(key, ^POSSet(0))
	for pos := range Other + 1 {
		for _, base := range (morphy{k, w.info.Lang == text.English}).baseForms(key, pos) {
			if base != key {
				refs = append(refs, k.senses(base, POSSet(0).With(pos))...)
			}
		}
	}
	return refs, k.err
}
