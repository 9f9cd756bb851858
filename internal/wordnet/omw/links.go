package omw

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// A wordnet's links are compiled once into a pack file, named by its digest:
//
//	keys     two uint32 for each synset: the Key of its ILI and of its offset, or 0
//	index    uint64, sorted: Key<<32 | where its record begins, and ends the one before
//	records  the synset as a uint32, then its id and its words, with NUL between them
//
// The words are repeated here so that a translation costs two checked blocks and not five.
var linksFormat = pack.Format{Kind: "synset links", Version: 2, Remedy: "delete it"}

// Key names a meaning across wordnets: by its ILI, or by its offset in
// Princeton's own build of WordNet 3.0.
type Key uint32

const iliKind = 7 // in a Key's lowest three bits, where an offset has its POS plus 1

func (a address) key() Key { return Key(a.offset<<3 | int(a.pos) + 1) }

// ParseKey reads i46360 or 02084071-n.
func ParseKey(id string) (Key, bool) {
	if n, ok := wordnet.ILINumber(id); ok {
		return Key(n<<3 | iliKind), true
	}
	a, ok := addressOf(id)
	return a.key(), ok && len(id) == len("02084071-n")
}

// IsILI tells an ILI from an offset.
func (k Key) IsILI() bool { return k&7 == iliKind }

// Links finds a wordnet's synsets by key, and their keys. It is safe for concurrent use.
type Links struct {
	file                 *pack.File
	keys, index, records *pack.Section
}

// Link is a synset that a key leads to.
type Link struct {
	Ref   wordnet.SynsetRef
	ID    string
	Words []string
}

// OpenLinks returns a wordnet's links from the cache, after compiling them if need be.
func OpenLinks(ctx context.Context, wn *wordnet.Wordnet, cacheDir string) (*Links, error) {
	return pack.Cached[*Links]{
		Dir: cacheDir, Name: filepath.Join("links", wn.Digest()[:32]+".yuyi"), Format: linksFormat,
		Compile: func() ([]pack.Part, error) { return compileLinks(wn) },
		Load: func(f *pack.File) (*Links, error) {
			l, err := loadLinks(f)
			if err == nil && l.keys.Len() != 8*wn.Info().Synsets {
				err = f.Damaged("it has another number of synsets than its wordnet")
			}
			return l, err
		},
		Unkept: func(err error) {
			progress.Noticef(ctx, "the links of %s will be compiled again next time: %v", wn.Info().ID, err)
		},
	}.Open()
}

func loadLinks(f *pack.File) (*Links, error) {
	keys, keysErr := f.Section("keys")
	index, indexErr := f.Section("index")
	records, err := f.Section("records")
	return &Links{f, keys, index, records}, errors.Join(keysErr, indexErr, err)
}

// synsetKeys gives the section "keys".
func synsetKeys(wn *wordnet.Wordnet) ([]Key, error) {
	n, hasOffsets := wn.Info().Synsets, HasOffsets(wn.Info())
	keys, ids := make([]Key, 2*n), make([]wordnet.Synset, n)
	for ref := range n {
		synset, err := wn.Synset(wordnet.SynsetRef(ref))
		if err != nil {
			return nil, err
		}
		if key, ok := ParseKey(synset.ILI); ok && key.IsILI() {
			keys[2*ref] = key
		}
		// A synset without words may be borrowed, with another edition's offset as its id.
		if a, ok := addressOf(synset.ID); ok && hasOffsets && len(synset.Senses) > 0 {
			keys[2*ref+1] = a.key()
		}
		ids[ref].ID = synset.ID
	}
	if wn.Base() != wn {
		return keys, keepOffsets(wn, ids, keys)
	}
	for ref, a := range princetonOffsets(ids) {
		keys[2*ref+1] = a.key()
	}
	return keys, nil
}

// keepOffsets gives an edited wordnet's synsets the offsets that they had, which only the whole base can tell.
func keepOffsets(wn *wordnet.Wordnet, own []wordnet.Synset, keys []Key) error {
	ids := make([]wordnet.Synset, wn.Base().Info().Synsets)
	for ref := range ids {
		synset, err := wn.Base().Synset(wordnet.SynsetRef(ref))
		if err != nil {
			return err
		}
		ids[ref].ID = synset.ID
	}
	for inBase, a := range princetonOffsets(ids) {
		ref, found, err := wn.SynsetByID(ids[inBase].ID)
		if err != nil {
			return err
		}
		if found && own[ref].ID == ids[inBase].ID {
			keys[2*ref+1] = a.key()
		}
	}
	return nil
}

func compileLinks(wn *wordnet.Wordnet) ([]pack.Part, error) {
	keys, err := synsetKeys(wn)
	if err != nil {
		return nil, err
	}
	var index []uint64
	for i, key := range keys {
		if key != 0 {
			index = append(index, uint64(key)<<32|uint64(i/2))
		}
	}
	slices.Sort(index)
	var records []byte
	for i, both := range index {
		index[i] = both>>32<<32 | uint64(len(records))
		synset, err := wn.Synset(wordnet.SynsetRef(both))
		if err != nil {
			return nil, err
		}
		words, err := wn.Lemmas(synset.Senses)
		if err != nil {
			return nil, err
		}
		records = binary.LittleEndian.AppendUint32(records, uint32(both))
		records = append(records, strings.Join(append([]string{synset.ID}, words...), "\x00")...)
	}
	index = append(index, math.MaxUint32<<32|uint64(len(records)))
	return []pack.Part{{Name: "keys", Data: pack.Raw(keys)}, {Name: "index", Data: pack.Raw(index)}, {Name: "records", Data: records}}, nil
}

// Close unmaps the links.
func (l *Links) Close() error { return l.file.Close() }

// Keys returns those that a synset has.
func (l *Links) Keys(ref wordnet.SynsetRef) ([]Key, error) {
	b, err := l.keys.Bytes(8*int(ref), 8*int(ref)+8)
	return slices.DeleteFunc(slices.Clone(pack.View[Key](b)), func(k Key) bool { return k == 0 }), err
}

// Synsets returns those with the first of the keys that any has.
func (l *Links) Synsets(keys ...Key) (links []Link, err error) {
	// Read one by one, so that only the blocks on the way are checked.
	entry := func(i int) (key Key, start int) {
		b, damaged := l.index.Bytes(8*i, 8*i+8)
		if damaged != nil {
			err = damaged
			return 0, 0
		}
		both := pack.View[uint64](b)[0]
		return Key(both >> 32), int(uint32(both))
	}
	n := l.index.Len()/8 - 1
	for i := 0; i < len(keys) && links == nil; i++ {
		for at := sort.Search(n, func(at int) bool { key, _ := entry(at); return key >= keys[i] }); at < n; at++ {
			key, start := entry(at)
			if key != keys[i] {
				break
			}
			_, end := entry(at + 1)
			record, damaged := l.records.Bytes(start, end)
			if damaged != nil || len(record) < 4 {
				return nil, cmp.Or(err, damaged, l.file.Damaged("a record is cut short"))
			}
			fields := strings.Split(string(record[4:]), "\x00")
			links = append(links, Link{wordnet.SynsetRef(binary.LittleEndian.Uint32(record)), fields[0], fields[1:]})
		}
	}
	return links, err
}
