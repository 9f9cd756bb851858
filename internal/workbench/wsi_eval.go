package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense/induce"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// EvalWSIRequest is the request of EvalWSI.
type EvalWSIRequest struct {
	File    text.Source `json:"file" arg:"FILE" doc:"uses of words"`
	Key     text.Source "json:\"key\" doc:\"the gold senses of Senseval-2 XML, from `FILE`\""
	Answers text.Source "json:\"answers\" doc:\"score another system's key, from `FILE`, in place of inducing\""
	ByWord  bool        `json:"by_word" doc:"score each word, in place of the baselines"`
	MinUses int         "json:\"min_uses\" default:\"20\" minimum:\"2\" doc:\"of running text, take the words with `N` labelled uses and two senses\""
	InduceOptions
	Precision transformer.Precision "json:\"precision\" enum:\"auto,fp32,int16,bf16\" default:\"auto\" doc:\"`FORMAT` of the encoder's numbers\""
}

// WSIScore is the score of a system on a set, or on one of its words.
type WSIScore struct {
	System string `json:"system" doc:"a masked model, a file of answers or a baseline"`
	Word   string `json:"word,omitempty"`
	induce.Score
}

// WSIScores is the result of EvalWSI.
type WSIScores struct {
	Scores  []WSIScore            `json:"scores"`
	Answers induce.Key            `json:"-"`
	Numbers transformer.Precision `json:"masked_model_precision,omitempty"`
	Version string                `json:"version"`
}

// EvalWSI scores sense induction.
var EvalWSI = Op[EvalWSIRequest, WSIScores]{
	Name: "eval wsi", Summary: "Score sense induction by fuzzy B-cubed and fuzzy NMI",
	Access: ops.LocalOnly, Run: (*Workbench).evalWSI,
	Help: `FILE is the folder of SemEval-2013 task 13; or Senseval-2 XML, with --key; or
running text with senses, in any format of 'yuyi eval wsd'. A key has lines of
"word instance sense/weight ...". With --key and --answers, FILE is not needed.
--format key writes the induced senses as such a key.`,
}

func (w *Workbench) evalWSI(ctx context.Context, r EvalWSIRequest) (result WSIScores, err error) {
	instances, gold, err := r.read()
	if err != nil {
		return result, err
	}
	system := filepath.Base(r.Answers.Name)
	if result.Version = version; r.Answers.Raw != nil {
		result.Answers, err = induce.ReadKey(r.Answers)
	} else {
		result.Numbers = r.Precision.Resolve()
		result.Answers, system, err = w.induceAll(ctx, instances, gold, r)
	}
	if err != nil {
		return result, err
	}
	if err := checkAnswered(ctx, gold, result.Answers); err != nil {
		return result, err
	}
	result.Scores = []WSIScore{{System: system, Score: gold.Score(result.Answers)}}
	if r.ByWord {
		for _, word := range slices.Sorted(maps.Keys(gold)) {
			result.Scores = append(result.Scores, WSIScore{system, word, induce.Key{word: gold[word]}.Score(result.Answers)})
		}
		return result, nil
	}
	result.Scores = append(result.Scores,
		WSIScore{System: "one cluster for all", Score: gold.Score(gold.Relabel(func(string) string { return "all" }))},
		WSIScore{System: "one for each instance", Score: gold.Score(gold.Relabel(func(id string) string { return id }))})
	return result, nil
}

func checkAnswered(ctx context.Context, gold, answers induce.Key) error {
	all, missing := 0, []string(nil)
	for word, instances := range gold {
		for id := range instances {
			if all++; answers[word][id] == nil {
				missing = append(missing, word+" "+id)
			}
		}
	}
	if len(missing) == all {
		return fault.Invalidf("none of the gold key's instances, such as %q, has an answer; check that the files belong together", slices.Min(missing))
	}
	if len(missing) > 0 {
		progress.Noticef(ctx, "%d of the gold key's %d instances, such as %q, have no answer, and count as wrong", len(missing), all, slices.Min(missing))
	}
	return nil
}

func (r EvalWSIRequest) read() (instances []induce.Instance, key induce.Key, err error) {
	if folder, err := os.Stat(filepath.Join(r.File.Name, "contexts", "senseval2-format")); r.File.Raw != nil && err == nil && folder.IsDir() {
		first := func(pattern string) text.Source {
			path := filepath.Join(r.File.Name, filepath.FromSlash(pattern))
			found, _ := filepath.Glob(filepath.Join(text.Unglobbed(r.File.Name), filepath.FromSlash(pattern)) + "*")
			return text.File(append(found, path)[0])
		}
		if r.Key.Raw == nil {
			r.Key = first("keys/gold/all.key")
		}
		r.File = first("contexts/senseval2-format/*.xml")
	}
	switch {
	case r.File.Raw == nil && (r.Key.Raw == nil || r.Answers.Raw == nil):
		return nil, nil, fault.Invalidf("FILE is missing; name the uses to cluster, or give --key and --answers")
	case r.Key.Raw == nil:
		instances, key, err = r.readRunning()
		if err != nil && r.File.Ext() == ".xml" {
			err = fmt.Errorf("%w; if it is Senseval-2 XML, name its gold senses with --key", err)
		}
		return instances, key, err
	case r.Answers.Raw == nil:
		if instances, err = induce.ReadSenseval(r.File); err != nil {
			return nil, nil, err
		}
	}
	key, err = induce.ReadKey(r.Key)
	return instances, key, err
}

// readRunning groups labelled text by lemma and class.
func (r EvalWSIRequest) readRunning() (instances []induce.Instance, key induce.Key, err error) {
	set, err := gold.Read(r.File)
	if err != nil {
		return nil, nil, err
	}
	key = induce.Key{}
	met := map[string]map[string]bool{}
	for n, record := range set.Records {
		for i, t := range record.Targets {
			word := strings.ReplaceAll(wordnet.Key(cmp.Or(t.Lemma, t.Of(record.Text))), " ", "_") + "." + t.POS
			id, senses := fmt.Sprint(word, ".", len(key[word])+1), map[string]float64{}
			if met[word] == nil {
				met[word] = map[string]bool{}
			}
			for _, sense := range set.Senses[n][i] {
				senses[sense], met[word][sense] = 1, true
			}
			key.Set(word, id, senses)
			instances = append(instances, induce.Instance{Word: word, ID: id, Text: record.Text, Span: t.Span})
		}
	}
	for word, uses := range key {
		if len(uses) < r.MinUses || len(met[word]) < 2 {
			delete(key, word)
		}
		for n := induce.MaxUses + 1; uses[fmt.Sprint(word, ".", n)] != nil; n++ {
			delete(uses, fmt.Sprint(word, ".", n))
		}
	}
	if len(key) == 0 {
		return nil, nil, fault.Invalidf("%s has no word with two senses and %d labelled uses; lower --min-uses", r.File.Name, r.MinUses)
	}
	return slices.DeleteFunc(instances, func(i induce.Instance) bool { return key[i.Word][i.ID] == nil }), key, nil
}

// induceAll clusters all instances of each word that the gold key has, and names the models.
func (w *Workbench) induceAll(ctx context.Context, instances []induce.Instance, gold induce.Key, r EvalWSIRequest) (answers induce.Key, system string, err error) {
	uses, ids := map[string][]induce.Use{}, map[string][]string{}
	for _, i := range instances {
		if gold[i.Word] != nil {
			uses[i.Word], ids[i.Word] = append(uses[i.Word], induce.Use{Text: record.BlankControls(i.Text), Span: i.Span}), append(ids[i.Word], i.ID)
		}
	}
	answers, models := induce.Key{}, map[string]bool{}
	for _, word := range slices.Sorted(maps.Keys(uses)) {
		lemma, _, _ := strings.CutLast(word, ".")
		lemma = wordnet.Key(lemma)
		inducer, err := w.inducer(ctx, cmp.Or(text.LangOf(lemma), text.English), r.MaskedModel, r.Precision)
		if err != nil {
			return nil, "", err
		}
		senses, err := inducer.Induce(ctx, lemma, uses[word], r.options())
		if err != nil {
			return nil, "", err
		}
		for i, label := range senses.Labels() {
			answers.Set(word, ids[word][i], map[string]float64{word + "." + strconv.Itoa(label+1): 1})
		}
		models[inducer.Model()] = true
	}
	return answers, strings.Join(slices.Sorted(maps.Keys(models)), ", "), nil
}
