package workbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/shelf"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// TrainWSDRequest is the request of TrainWSD.
type TrainWSDRequest struct {
	Files        []text.Source `json:"files" arg:"FILE" text:"no" doc:"text labelled with senses"`
	Corpora      []string      "json:\"corpus\" doc:\"learn from the labels that 'yuyi sense review' has in force for the corpus `NAME`\""
	Teacher      []text.Source "json:\"teacher\" doc:\"for --method fast, learn from `FILE`, which 'yuyi tag --top 4 --format jsonl' wrote\""
	Wordnet      string        "json:\"wordnet\" doc:\"the `ID` of the labels' wordnet (default pwn30 or cwn)\""
	Output       string        "json:\"output\" doc:\"the `PATH` of the head, or of the folder for gloss pairs\""
	Install      bool          `json:"install" doc:"in place of --output, make it the head that this wordnet is tagged with"`
	Head         text.Source   "json:\"head\" doc:\"go on from the head in `FILE`, in place of the shipped one\""
	Examples     bool          `json:"examples" doc:"learn from the wordnet's own examples, with labelled text or alone"`
	Epochs       int           "json:\"epochs\" default:\"6\" minimum:\"1\" doc:\"at most `N` passes over the data\""
	Patience     int           "json:\"patience\" default:\"2\" minimum:\"0\" doc:\"stop after `N` passes that do not improve the held-out score; 0 never stops early\""
	LearningRate float64       "json:\"learning_rate\" minimum:\"0\" doc:\"the highest `RATE` of AdamW (default 0.001, 0.0002 to go on from a head, 0.00002 for gloss pairs)\""
	Seed         uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the first weights, the order of words and dropout\""
	Method       string        "json:\"method\" enum:\"head,fast,gloss-pairs\" default:\"head\" doc:\"`WHAT` to train: a head over a frozen encoder, one that needs no encoder, or a whole cross-encoder\""
	Negatives    int           "json:\"negatives\" default:\"7\" minimum:\"0\" doc:\"for gloss pairs, pair a word with at most `N` wrong senses; 0 is all\""
	TuneOptions
	ModelOptions
}

// TrainWSD trains a sense head.
var TrainWSD = Op[TrainWSDRequest, sense.Trained]{
	Name: "train wsd", Summary: "Train a head for the sense tagger on labelled text or a wordnet's examples",
	Access: ops.LocalOnly, Run: (*Workbench).trainWSD,
	Help: goldHelp + `

Training goes on from the shipped head, if the encoder has one and the text is
not SemCor. A part of the text is held out, to choose the best pass and to
calibrate p. After an interruption, the same command resumes.

--method fast trains a head for --quality fast. It makes all its passes, and does
not resume. With --model it starts afresh, from that encoder's vectors for words.

--method gloss-pairs fine-tunes the whole encoder to judge a sentence beside a
gloss, as GlossBERT does. That is far slower, to train and to tag with. Name its
folder with --model.`,
}

func (w *Workbench) trainWSD(ctx context.Context, r TrainWSDRequest) (report sense.Trained, err error) {
	if len(r.Teacher) > 0 && r.Method != "fast" {
		return report, fault.Invalidf("only --method fast learns from a --teacher; add that, or leave this out")
	}
	// Runs with one output would share their unfinished work, and the first to end would delete it.
	output, _ := filepath.Abs(r.Output)
	if r.Install {
		output = ""
	}
	if lock, err := shelf.Item(filepath.Join(w.cacheDir(), fmt.Sprintf("head-%.4x", sha256.Sum256([]byte(output))))).Lock(ctx); err == nil {
		defer lock.Close()
	}
	if r.Method == "gloss-pairs" {
		return w.trainPairs(ctx, r)
	}
	if r.Install == (r.Output != "") {
		return report, fault.Invalidf("give either --output FILE, for use with --head, or --install")
	}
	if err := checkModelOutput(r.Output, slices.Concat(r.Files, r.Teacher)...); err != nil {
		return report, err
	}
	if r.Method == "fast" {
		return w.trainFast(ctx, r)
	}
	wn, labelled, err := w.trainingText(ctx, r)
	if err != nil {
		return report, err
	}
	encoder, start, err := w.startingPoint(ctx, wn.Info().Lang, r, labelled)
	if err != nil {
		return report, err
	}
	report, err = sense.Train(ctx, wn, encoder, labelled, sense.TrainOptions{
		Seed: r.Seed, Epochs: r.Epochs, Patience: r.Patience, LearningRate: r.LearningRate, WeightDecay: 0.01,
		Examples: r.Examples, Output: cmp.Or(r.Output, w.headPath(wn)), Start: start,
	})
	if err == nil && r.Install {
		progress.Noticef(ctx, "%s is now tagged with this head; to undo that, delete %s", wn.Info().ID, w.headPath(wn))
	}
	return report, err
}

// trainingText is the labelled text of the request's files and corpora.
func (w *Workbench) trainingText(ctx context.Context, r TrainWSDRequest) (*wordnet.Wordnet, []sense.Labelled, error) {
	if err := w.addLabels(ctx, &r); err != nil {
		return nil, nil, err
	}
	if len(r.Files) == 0 && len(r.Teacher) == 0 && (!r.Examples || r.Wordnet == "") {
		return nil, nil, fault.Invalidf("FILE is missing; give text labelled with senses, or --corpus, or --examples with --wordnet")
	}
	return w.readLabelled(ctx, r)
}

// readLabelled finds the words of the request's files, and the wordnet of their labels.
func (w *Workbench) readLabelled(ctx context.Context, r TrainWSDRequest) (wn *wordnet.Wordnet, labelled []sense.Labelled, err error) {
	sets := make([]gold.Set, len(r.Files))
	for i, src := range r.Files {
		if sets[i], err = gold.Read(src); err != nil {
			return nil, nil, err
		}
	}
	lang := text.English
	if len(sets) > 0 && len(sets[0].In(text.Chinese).Records) > len(sets[0].In(lang).Records) {
		lang = text.Chinese
	}
	request := ops.Defaults[TagRequest]()
	request.Wordnets = []string{cmp.Or(r.Wordnet, defaultWordnet(lang))}
	if wn, err = w.wordnet(ctx, request.Wordnets[0]); err != nil {
		return nil, nil, err
	}
	p, err := w.pipeline(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	for _, set := range sets {
		if err := set.CheckSenses(ctx, wn); err != nil {
			return nil, nil, err
		}
		for n, record := range set.Records {
			sentences, err := p.analyse(ctx, set.Records[n:n+1])
			if err != nil {
				return nil, nil, err
			}
			senses := set.Senses[n]
			for _, s := range sentences {
				labelled = append(labelled, sense.Labelled{
					Sentence: s, Senses: senses[:len(s.Tokens)],
					Doc: filepath.Base(record.Source) + " " + record.Doc, Counted: set.SemCor[record.Doc],
				})
				senses = senses[len(s.Tokens):]
			}
		}
	}
	return wn, labelled, nil
}

// startingPoint is the encoder, and the head to go on from, if any. The shipped
// heads have learnt SemCor, so none of it could be held out from them.
func (w *Workbench) startingPoint(ctx context.Context, lang text.Lang, r TrainWSDRequest, labelled []sense.Labelled) (*transformer.Encoder, *sense.Head, error) {
	start, err := startingHead(r, lang)
	if err != nil {
		return nil, nil, err
	}
	encoder, err := w.encoderFor(ctx, lang, r.ModelOptions, start)
	if err == nil && start == nil && !slices.ContainsFunc(labelled, func(l sense.Labelled) bool { return l.Counted }) {
		start, err = w.shippedHeadOver(lang, encoder)
	}
	return encoder, start, err
}

// startingHead is nil if the request names none.
func startingHead(r TrainWSDRequest, lang text.Lang) (*sense.Head, error) {
	start, err := userModel(r.Head, sense.ParseHead)
	switch {
	case start == nil || err != nil:
		return nil, err
	case start.Lang != lang:
		return nil, fault.Invalidf("the head %s is for %s, and the wordnet is %s; name another, or leave out --head", r.Head.Name, start.Lang.Name(), lang.Name())
	case start.IsFast() != (r.Method == "fast"):
		return nil, fault.Invalidf("the head %s was not made by --method %s, which cannot go on from it; name another, or change the method", r.Head.Name, r.Method)
	}
	return start, nil
}
