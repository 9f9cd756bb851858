package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/graph/triples"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/retrieve"
	"yuyi/internal/segment"
	"yuyi/internal/sense/link"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// LinkerOptions choose a knowledge base, and how to link to it. Requests embed them.
type LinkerOptions struct {
	Wordnet  string      "json:\"wordnet\" doc:\"the knowledge base's `ID` (default: the one that 'yuyi wordnet build' made)\""
	Mentions string      "json:\"mentions\" enum:\"names,all\" doc:\"`WHICH` to find: all includes common nouns (default names for an encyclopedia, else all)\""
	Weights  text.Source "json:\"weights\" serve:\"text\" doc:\"weigh the clues by `FILE`, from 'yuyi train linker'\""
	ModelOptions
	WordOptions
}

// LinkRequest is the request of Link.
type LinkRequest struct {
	Files  []text.Source `json:"files" arg:"FILE" doc:"plain text or JSONL"`
	Input  string        "json:\"input\" enum:\"auto,text,jsonl\" default:\"auto\" doc:\"`FORMAT` of the input\""
	Top    int           "json:\"top\" default:\"1\" minimum:\"1\" doc:\"list each mention's `N` likeliest answers\""
	Always bool          `json:"always" doc:"answer none only for a name that has no candidate"`
	LinkerOptions
	Provenance bool `json:"provenance" doc:"tell which version, wordnets and models made the result"`
}

// Link links entities.
var Link = Op[LinkRequest, Records]{
	Name: "link", Summary: "Link the names in a text to a knowledge base's entities", Access: ops.Read, Run: (*Workbench).link,
	Help: inputHelp + `

'yuyi wordnet build' makes a knowledge base, and any other wordnet will do. The
answer is none if the entity seems to be missing from it. A file of plain text is
one document, whose names throw light on each other. So is a record of JSONL, or a
run of them with the same "doc". 'yuyi corpus add' reads the JSONL that results.`,
}

// linker is a linker with the names of its parts.
type linker struct {
	*link.Linker
	LinkerOptions
	segmenter *segment.Segmenter
	made      LinkerUsed
}

// LinkerUsed says what made links.
type LinkerUsed struct {
	Version string `json:"version"`
	Wordnet string `json:"wordnet"`
	Model   string `json:"model"`
	Weights string `json:"weights"`
}

func (u LinkerUsed) String() string {
	return "yuyi " + u.Version + ", wordnet " + u.Wordnet + ", model " + u.Model + ", weights " + u.Weights
}

func (w *Workbench) linker(ctx context.Context, o LinkerOptions) (*linker, error) {
	weights, err := userModel(o.Weights, parseLinkerWeights)
	if err != nil {
		return nil, err
	}
	wn, err := w.knowledgeBase(ctx, o.Wordnet)
	if err != nil {
		return nil, err
	}
	dictionary, err := w.dictionary(ctx, wn, o.ModelOptions)
	if err != nil {
		return nil, err
	}
	l := &linker{LinkerOptions: o, made: LinkerUsed{version, wn.Signature(), dictionary.Encoder.Name(), cmp.Or(o.Weights.Name, "built in")}}
	if l.Linker, err = link.New(dictionary); err != nil {
		return nil, err
	}
	if o.Mentions != "" {
		l.Concepts = o.Mentions == "all"
	}
	if weights != nil {
		if l.Linker.Weights = *weights.Weights; weights.Model != l.made.Model {
			progress.Noticef(ctx, "%s was fitted with the model %s, and this is %s", o.Weights.Name, weights.Model, l.made.Model)
		}
	}
	wordnets, err := w.chooseWordnets(ctx, nil, w.localWordnet)
	if err == nil {
		l.segmenter, err = w.segmenter(ctx, o.WordOptions, wordnets.ifPresent)
	}
	return l, err
}

// dictionary has the vectors of a wordnet's definitions.
func (w *Workbench) dictionary(ctx context.Context, wn *wordnet.Wordnet, o ModelOptions) (retrieve.Dictionary, error) {
	encoder, err := w.sentenceEncoder(ctx, o, wn.Info().Lang == text.Chinese, wn.Info().Lang != text.English)
	return retrieve.Dictionary{Wordnet: wn, Encoder: encoder, CacheDir: w.cacheDir()}, err
}

// knowledgeBase is the wordnet that is named, or else the only one of entities.
func (w *Workbench) knowledgeBase(ctx context.Context, id string) (*wordnet.Wordnet, error) {
	var built []string
	for _, info := range w.installedInfos() {
		if is, _ := triples.OfEntities(info); is {
			built = append(built, info.ID)
		}
	}
	switch {
	case id != "":
		return w.wordnet(ctx, id)
	case len(built) == 0:
		return nil, fault.Errorf(fault.NotFound, "there is no knowledge base to link to; make one with 'yuyi wordnet build', or name any wordnet with --wordnet")
	case len(built) > 1:
		return nil, fault.Invalidf("there are several knowledge bases; give --wordnet one of %s", strings.Join(built, ", "))
	}
	return w.wordnet(ctx, built[0])
}

func (w *Workbench) link(ctx context.Context, r LinkRequest) (Records, error) {
	l, err := w.linker(ctx, r.LinkerOptions)
	if err != nil {
		return Records{}, err
	}
	if r.Provenance {
		progress.Noticef(ctx, "%s", l.made)
	}
	batches := record.Input{Files: r.Files, Format: r.Input, Lines: r.Lines}.Batches(ctx)
	return Records{Top: r.Top, Batches: parallel.Stream(ctx, batches, func(ctx context.Context, batch []record.Record) error {
		err := l.linkAll(ctx, batch)
		for i := 0; err == nil && r.Always && i < len(batch); i++ {
			for j := range batch[i].Mentions {
				batch[i].Mentions[j].BarNone()
			}
		}
		return err
	})}, nil
}

// linkAll analyses and links a batch in place.
func (l *linker) linkAll(ctx context.Context, batch []record.Record) error {
	var documents [][]*link.Passage
	for i := range batch {
		r := &batch[i]
		p, err := l.passage(ctx, r)
		if err != nil {
			return err
		}
		if i == 0 || r.Source != batch[i-1].Source || r.Doc != batch[i-1].Doc || r.Structured && r.Doc == "" || r.Line < batch[i-1].Line {
			documents = append(documents, nil)
		}
		documents[len(documents)-1] = append(documents[len(documents)-1], p)
	}
	err := l.Link(ctx, documents)
	for i, p := range slices.Concat(documents...) {
		batch[i].Mentions = append([]link.Mention{}, p.Mentions...)
	}
	return err
}

// passage finds all of a record's words, even if it has targets.
func (l *linker) passage(ctx context.Context, r *record.Record) (*link.Passage, error) {
	p := &link.Passage{Written: r.Text}
	if r.Targets != nil {
		p.Targets, r.Targets = append([]text.Span{}, text.Spans(r.Targets)...), nil
	}
	r.Fields = record.FieldsWithout(r.Fields, "mentions")
	err := r.Analyse(l.segmenter.WithoutMultiwords(), l.Lines)
	read := []byte(record.BlankControls(r.Text))
	for _, s := range r.Sentences {
		traditional, _, failure := l.segmenter.Traditional(s.Text)
		copy(read[s.Offset:], record.BlankControls(traditional))
		p.Sentences, err = append(p.Sentences, text.Span{Start: s.Offset, End: s.Offset + len(s.Text)}), errors.Join(err, failure)
		for _, t := range s.Tokens {
			t.Start, t.End = t.Start+s.Offset, t.End+s.Offset
			p.Tokens = append(p.Tokens, t)
		}
		if lang := l.Linker.Wordnet.Info().Lang; s.Lang != "" && s.Lang != lang {
			progress.Noticef(ctx, "some of the text is %s, and the knowledge base is %s", s.Lang.Name(), lang.Name())
		}
	}
	p.Text = string(read)
	return p, err
}

// LinkerWeights is the result of TrainLinker, and the file that --weights reads.
type LinkerWeights struct {
	Format int `json:"format"`
	LinkerUsed
	Gold     []string      `json:"gold"`
	Mentions int           `json:"mentions" doc:"that had a right choice to learn"`
	Weights  *link.Weights `json:"clues"`
}

const linkerFormat = 1

func parseLinkerWeights(name string, data []byte) (*LinkerWeights, error) {
	var w LinkerWeights
	if json.Unmarshal(data, &w) != nil || w.Format != linkerFormat || w.Weights == nil {
		return nil, fault.Invalidf("%s is not a linker's weights in format %d; name the JSON that 'yuyi train linker' wrote", name, linkerFormat)
	}
	return &w, nil
}
