package catalogue

import (
	"context"
	"errors"
	"slices"
	"strings"

	"yuyi/internal/download"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/lmf"
	"yuyi/internal/wordnet/omw"
)

// ReadAll is Read with the formats that link to other wordnets: OMW's tab files,
// and WN-LMF, which may hold several lexicons.
func ReadAll(ctx context.Context, path string, o lmf.Options) ([]*wordnet.Lexicon, error) {
	if source, found, err := omw.Find(path, o.Encoding); err != nil {
		return nil, err
	} else if found {
		return one(omw.Read(ctx, source))
	}
	lex, unknown := Read(ctx, path)
	if !errors.Is(unknown, ErrUnknown) {
		return one(lex, unknown)
	}
	files, err := lmf.Find(path)
	if err != nil {
		return nil, err
	}
	if files == nil {
		return nil, unknown
	}
	return lmf.Read(ctx, files, o)
}

func one(lex *wordnet.Lexicon, err error) ([]*wordnet.Lexicon, error) {
	if err != nil {
		return nil, err
	}
	return []*wordnet.Lexicon{lex}, nil
}

// OEWN is the id of the Open English WordNet.
const OEWN = "oewn"

// omwLanguages end the ids of the Open Multilingual Wordnet 2.0.
var omwLanguages = strings.Fields("arb bg ca cmn da el en es eu fi fr gl he hr id is it iwn ja lt nb nl nn pl pt ro sk sl sq sv th zsm")

// release finds a wordnet that is published as WN-LMF. It is pinned by version, since no checksum is known.
func release(id string) (Entry, bool) {
	if id == OEWN {
		return Entry{
			ID: id, Lang: text.English, home: "https://en-word.net/", lmf: true,
			files: []download.Request{{URL: "https://en-word.net/static/english-wordnet-2025-plus.xml.gz", Label: "Open English WordNet 2025+"}},
		}, true
	}
	language, ok := strings.CutPrefix(id, "omw-")
	if !ok || !slices.Contains(omwLanguages, language) {
		return Entry{}, false
	}
	return Entry{
		ID: id, Lang: wordnet.LangOfTag(strings.ReplaceAll(language, "iwn", "it")), home: "https://github.com/omwn/omw-data", lmf: true,
		files: []download.Request{{URL: "https://github.com/omwn/omw-data/releases/download/v2.0/" + id + "-2.0.tar.xz", Label: id}},
	}, true
}

// read imports what was downloaded.
func (e Entry) read(ctx context.Context, path string) (*wordnet.Lexicon, error) {
	if !e.lmf {
		return Read(ctx, path)
	}
	files, err := lmf.Find(path)
	if err != nil {
		return nil, err
	}
	if files == nil {
		return nil, text.File(path).Errorf(1, "the download holds no WN-LMF; get it from %s and add it by its path", e.home)
	}
	lexicons, err := lmf.Read(ctx, files, lmf.Options{Only: e.ID, Base: func(string, string) (*wordnet.Lexicon, error) {
		return nil, errors.New("a download cannot be an extension; add the file by its path")
	}})
	if err != nil {
		return nil, err
	}
	return lexicons[0], nil
}
