package workbench

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"yuyi/internal/fault"
	"yuyi/internal/segment"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// WordOptions say how text becomes sentences and words. Requests embed them.
type WordOptions struct {
	Lang      text.Lang        "json:\"lang\" enum:\"en,zh\" doc:\"`LANG` of every sentence, if not by its script\""
	Lines     segment.LineEnds "json:\"lines\" enum:\"auto,break,join\" default:\"auto\" doc:\"`MEANING` of a line end\""
	Dict      []text.Source    "json:\"dict\" doc:\"keep whole the Chinese words in `FILE`, one a line\""
	POSModel  text.Source      "json:\"pos_model\" doc:\"analyse English with `FILE`, from 'yuyi train pos'\""
	Segmenter text.Source      "json:\"segmenter\" doc:\"analyse Chinese with `FILE`, from 'yuyi train segmenter'\""
	ChineseEncoders
}

// ChineseEncoders name checkpoints that classify characters, such as CKIP's. Requests embed them.
type ChineseEncoders struct {
	SegmentEncoder string "json:\"segment_encoder\" doc:\"cut Chinese with the checkpoint `ID`, a Hugging Face id or a folder\""
	POSEncoder     string "json:\"pos_encoder\" doc:\"tag Chinese with the checkpoint `ID`, likewise\""
}

// chineseEncoders run in fp32, so that a text has the same words on any CPU.
func (w *Workbench) chineseEncoders(ctx context.Context, o ChineseEncoders) (_ chinese.Encoders, err error) {
	var loaded [2]*transformer.Encoder
	for i, name := range []string{o.SegmentEncoder, o.POSEncoder} {
		if name == "" {
			continue
		}
		if loaded[i], err = w.encoder(ctx, name, transformer.FP32); err != nil {
			return chinese.Encoders{}, err
		}
	}
	return chinese.NewEncoders(loaded[0], loaded[1])
}

// anywhere names a model so that it is found from any working folder.
func anywhere(model string) string {
	if info, err := os.Stat(model); err == nil && info.IsDir() {
		if path, err := filepath.Abs(model); err == nil {
			return path
		}
	}
	return model
}

// wordnetChooser gives a language's wordnet, or nil, nil if it has none.
type wordnetChooser = func(text.Lang) (*wordnet.Wordnet, error)

// segmenter reads the user's files at once, so that a bad one fails before any
// output. It sets a language up, and asks wordnetFor, only when it meets that
// language.
func (w *Workbench) segmenter(ctx context.Context, o WordOptions, wordnetFor wordnetChooser) (*segment.Segmenter, error) {
	en, err := w.englishAnalyser(o, wordnetFor)
	if err != nil {
		return nil, err
	}
	zh, err := w.chineseAnalyser(o, wordnetFor)
	if err != nil {
		return nil, err
	}
	encoders, err := w.chineseEncoders(ctx, o.ChineseEncoders)
	return segment.New(segment.Options{English: en, Chinese: zh, Encoders: encoders, Lang: o.Lang}), err
}

func (w *Workbench) englishAnalyser(o WordOptions, wordnetFor wordnetChooser) (func() (*english.Analyser, error), error) {
	model, err := userModel(o.POSModel, english.Parse)
	return func() (*english.Analyser, error) {
		index, err := indexOf(wordnetFor(text.English))
		if err != nil {
			return nil, err
		}
		if model != nil {
			return english.New(model, index), nil
		}
		shipped, err := shared(w, "english", english.Shipped)
		return english.New(shipped, index), err
	}, err
}

// indexOf is the index of a wordnet that may be nil.
func indexOf(wn *wordnet.Wordnet, err error) (*wordnet.Index, error) {
	if wn == nil || err != nil {
		return nil, err
	}
	return wn.Index()
}

func (w *Workbench) chineseAnalyser(o WordOptions, wordnetFor wordnetChooser) (func() (*chinese.Analyser, error), error) {
	model, err := userModel(o.Segmenter, chinese.ParseModel)
	if err != nil {
		return nil, err
	}
	var words []chinese.Entry
	for _, dict := range o.Dict {
		entries, err := chinese.ReadDict(dict)
		if err != nil {
			return nil, err
		}
		words = append(words, entries...)
	}
	return func() (*chinese.Analyser, error) {
		wn, err := wordnetFor(text.Chinese)
		if err != nil {
			return nil, err
		}
		// An analyser maps a file until the workbench closes, so equal requests share one.
		key := fmt.Sprintf("chinese %p %p %q", wn, model, words)
		return shared(w, key, func() (*chinese.Analyser, error) {
			return chinese.New(chinese.Options{Wordnet: wn, UserWords: words, CacheDir: w.cacheDir(), Model: model})
		})
	}, nil
}

// openChinese is chineseAnalyser for a caller that needs it now. The wordnet may be nil.
func (w *Workbench) openChinese(o WordOptions, wn *wordnet.Wordnet) (*chinese.Analyser, error) {
	open, err := w.chineseAnalyser(o, func(text.Lang) (*wordnet.Wordnet, error) { return wn, nil })
	if err != nil {
		return nil, err
	}
	return open()
}

// userModel reads a file of weights, or returns nil if none is named.
func userModel[Model any](src text.Source, parse func(name string, data []byte) (*Model, error)) (*Model, error) {
	if src.Raw == nil {
		return nil, nil
	}
	r, err := src.Bytes()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	const largest = 256 << 20
	data, err := io.ReadAll(io.LimitReader(r, largest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > largest {
		return nil, fault.Invalidf("%s is over %d MB, too large for a model of words; name a file that 'yuyi train' wrote", src.Name, largest>>20)
	}
	return parse(src.Name, data)
}
