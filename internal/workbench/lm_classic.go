package workbench

import (
	"context"
	"io"
	"os"
	"runtime/debug"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/tokens"
	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/lm/neural"
	"yuyi/internal/lm/vocab"
	"yuyi/internal/ngram"
	"yuyi/internal/ops"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// The kinds of language model that have a vocabulary of words or characters.
const (
	ngramKind       = "ngram"
	feedForwardKind = "feedforward"
	lstmKind        = "lstm"
)

func (w *Workbench) ngramModel(name string) (*ngram.Model, error) {
	return openModel(w, name, ngramKind, func(path string) (*ngram.Model, error) {
		m, err := ngram.Open(path)
		if err == nil {
			m.Name = name + "@" + m.Digest()[:12]
		}
		return m, err
	})
}

func (w *Workbench) storedNGrams(ctx context.Context, o LanguageModel) (lm.Model, error) {
	m, err := w.ngramModel(o.Model)
	if err != nil {
		return nil, err
	}
	return w.cutting(ctx, m, m.Vocabulary)
}

func (w *Workbench) storedNeural(ctx context.Context, o LanguageModel) (lm.Model, error) {
	m, err := openModel(w, o.Model, w.modelKind(o.Model), func(path string) (*neural.Model, error) {
		m, err := neural.Open(path)
		if err == nil {
			m.Name = o.Model + "@" + m.Digest()[:12]
		}
		return m, err
	})
	if err != nil {
		return nil, err
	}
	return w.cutting(ctx, m, m.Vocabulary)
}

// wordModel has a request's own segmenter, as the model may outlive that.
type wordModel struct {
	lm.Model
	vocabulary vocab.Vocabulary
}

func (m *wordModel) Encode(s string) []lm.Token { return m.vocabulary.Encode(s) }

func (m *wordModel) Sampler() lm.Sampler {
	if inner, ok := m.Model.(lm.Sampling); ok {
		return inner.Sampler()
	}
	return nil
}

func (w *Workbench) cutting(ctx context.Context, m lm.Model, v *vocab.Vocabulary) (lm.Model, error) {
	cut := &wordModel{m, *v}
	if v.Split != "" {
		return cut, nil
	}
	wordnets, err := w.chooseWordnets(ctx, nil, w.localWordnet)
	if err != nil {
		return nil, err
	}
	segmenter, err := w.segmenter(ctx, ops.Defaults[WordOptions](), wordnets.ifPresent)
	if err != nil {
		return nil, err
	}
	segmenter = segmenter.WithoutMultiwords()
	cut.vocabulary.Segment = func(s string) []text.Span {
		sentence, err := segmenter.Analyse(s)
		if err != nil {
			fault.Raise(err)
		}
		return text.Spans(sentence.Tokens)
	}
	return cut, nil
}

// sentencesOf opens a text for a language model. The caller closes the tokens.
func (w *Workbench) sentencesOf(ctx context.Context, r TrainingText, defaults tokens.Options) (vocab.Text, *textTokens, error) {
	defaults.Spaces = true
	t, err := w.openTokens(ctx, r, defaults)
	if err != nil {
		return vocab.Text{}, nil, err
	}
	split := tokens.Split(r.Split)
	if t.Options.Attribute != corpus.Word {
		split = tokens.Spaces
		progress.Noticef(ctx, "the model knows values of %s and not words, so give it those, with spaces between them", t.Options.Attribute)
	}
	return vocab.TextOf(ctx, t.Text, split), t, nil
}

// TrainNGramRequest is the request of TrainNGram.
type TrainNGramRequest struct {
	NewModel
	TrainingText
	Order     int             "json:\"order\" default:\"3\" minimum:\"1\" maximum:\"16\" doc:\"count runs of up to `N` tokens\""
	Smoothing ngram.Smoothing "json:\"smoothing\" enum:\"kneser-ney,add-k,mle\" default:\"kneser-ney\" doc:\"the `METHOD` that makes probabilities of counts\""
	K         float64         "json:\"k\" default:\"1\" minimum:\"1e-9\" maximum:\"1e9\" doc:\"for add-k, add `K` to every count\""
	Memory    int             "json:\"memory\" default:\"1024\" minimum:\"1\" maximum:\"1e9\" doc:\"use at most `MB` megabytes, and disk for the rest\""
}

// NGramsMade is what made an n-gram model, which keeps it.
type NGramsMade struct {
	Version   string          `json:"version"`
	Smoothing ngram.Smoothing `json:"smoothing,omitempty"`
	K         float64         `json:"k,omitempty"`
	Text      *TextUsed       `json:"text,omitempty"`
	ARPA      string          `json:"arpa,omitempty" doc:"the file that was imported"`
}

// NGrams is a model that was just stored.
type NGrams struct {
	Model string `json:"model"`
	NGramsMade
	Orders []ngram.Order `json:"orders"`
}

// TrainNGram estimates an n-gram model.
var TrainNGram = Op[TrainNGramRequest, NGrams]{
	Name: "train ngram", Summary: "Estimate an n-gram language model of words or characters",
	Access: ops.Write, Run: (*Workbench).trainNGram,
	Help: `kneser-ney is modified and interpolated, as in KenLM. add-k with --k 1 is Laplace's.
mle is maximum likelihood, which gives probability zero to what it never saw.
Every word is kept, with its case, and so is punctuation. Words that --min-count or
--max-words leave out are learnt as <unk>. Use the model with --model NAME.`,
}

func (w *Workbench) trainNGram(ctx context.Context, r TrainNGramRequest) (result NGrams, err error) {
	result = NGrams{Model: r.Name, Version: version, Smoothing: r.Smoothing}
	if r.Smoothing == ngram.AddK {
		result.K = r.K
	} else if r.K != 1 {
		return result, fault.Invalidf("--k is for --smoothing add-k; add that, or leave this out")
	}
	if err := w.checkNewModel(r.NewModel, ngramKind); err != nil {
		return result, err
	}
	if beyondHeap := 32; !w.session && r.Memory > 2*beyondHeap { // a server's other requests share the collector
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(r.Memory-beyondHeap) << 20))
	}
	sentences, t, err := w.sentencesOf(ctx, r.TrainingText, tokens.Options{})
	if err != nil {
		return result, err
	}
	defer t.Close()
	dir, err := w.TempDir()
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	result.Text = &t.Used
	o := ngram.Options{Order: r.Order, Smoothing: r.Smoothing, K: r.K, Memory: r.Memory << 20, Dir: dir, Made: result.NGramsMade}
	return result, w.storeNGrams(ctx, r.NewModel, string(r.Smoothing), func(out io.Writer) (err error) {
		result.Orders, err = ngram.Estimate(ctx, sentences, o, out)
		return err
	})
}

func (w *Workbench) storeNGrams(ctx context.Context, m NewModel, method string, write func(io.Writer) error) error {
	return w.storeModel(ctx, m, ngramKind, method, func(path string) error { return pack.Replace(path, write) })
}

// LMImportRequest is the request of LMImport.
type LMImportRequest struct {
	NewModel
	File  text.Source `json:"file" arg:"FILE" required:"true" doc:"an ARPA file"`
	Split string      "json:\"split\" enum:\"spaces,characters,segmenter\" default:\"spaces\" doc:\"the `RULE` that cuts a text into the model's tokens\""
	Case  string      "json:\"case\" enum:\"lower,keep\" default:\"keep\" doc:\"what to do with a text's `CAPITALS`\""
}

// LMImport stores an ARPA file's model.
var LMImport = Op[LMImportRequest, NGrams]{
	Name: "lm import", Summary: "Install an n-gram model from an ARPA file", Access: ops.Write, Run: (*Workbench).importARPA,
	Help: `The file may be pruned, or compressed. A log-probability of -99 or less is zero.
It does not say how its text was cut, so --split and --case do.`,
}

func (w *Workbench) importARPA(ctx context.Context, r LMImportRequest) (result NGrams, err error) {
	result = NGrams{Model: r.Name, Version: version, ARPA: r.File.Name}
	rules := vocab.Rules{Lower: r.Case == "lower"}
	if r.Split != "segmenter" {
		rules.Split = tokens.Split(r.Split)
	}
	err = w.storeNGrams(ctx, r.NewModel, "arpa", func(out io.Writer) (err error) {
		result.Orders, err = ngram.Import(ctx, r.File, rules, result.NGramsMade, out)
		return err
	})
	return result, err
}

// ExportedNGrams is the result of LMExport.
type ExportedNGrams struct{ WriteARPA func(io.Writer) error }

// LMExport gives an n-gram model as an ARPA file.
var LMExport = Op[ModelName, ExportedNGrams]{
	Name: "lm export", Summary: "Write an n-gram model as an ARPA file", Access: ops.LocalOnly,
	Help: "KenLM and SRILM read it. A probability of zero is written as -99.",
	Run: func(w *Workbench, ctx context.Context, r ModelName) (ExportedNGrams, error) {
		m, err := w.ngramModel(r.Name)
		return ExportedNGrams{func(out io.Writer) error {
			dir, err := w.TempDir()
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			return m.WriteARPA(ctx, out, dir)
		}}, err
	},
}
