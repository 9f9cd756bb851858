package workbench

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/lmf"
	"yuyi/internal/wordnet/validate"
)

// WordnetValidateRequest is the request of WordnetValidate.
type WordnetValidateRequest struct {
	Source string `json:"source" arg:"ID|PATH" required:"true" doc:"an installed wordnet's id, or a wordnet's path"`
	WordnetValidateOptions
}

// WordnetValidateOptions say what is checked.
type WordnetValidateOptions struct {
	Vocabulary text.Source "json:\"vocabulary\" doc:\"report definitions that use words not in `FILE`\""
	Kind       []string    "json:\"kind\" doc:\"check only these `KINDS`, separated by commas, and list every finding\""
	Lexicon    string      "json:\"lexicon\" doc:\"of a WN-LMF file's lexicons, check only `ID`\""
	Encoding   string      `json:"encoding" doc:"of a glossary, a tab file or XML"`
	Strict     bool        `json:"strict" doc:"fail on warnings too"`
}

// Validation is the result of WordnetValidate.
type Validation struct {
	Wordnet  string             `json:"wordnet"`
	Valid    bool               `json:"valid"`
	Errors   int                `json:"errors"`
	Warnings int                `json:"warnings"`
	Summary  []FindingCount     `json:"summary" doc:"each kind that was checked"`
	Findings []validate.Finding `json:"findings" doc:"in the order of the summary"`
	All      bool               `json:"-"` // every finding was asked for
}

// FindingCount says how many findings are of a kind.
type FindingCount struct {
	Kind     validate.Kind `json:"kind"`
	Severity string        `json:"severity"`
	Findings int           `json:"findings"`
}

// WordnetValidate checks a wordnet.
var WordnetValidate = Op[WordnetValidateRequest, Validation]{
	Name: "wordnet validate", Summary: "Find the faults of a wordnet", Access: ops.LocalOnly, Run: (*Workbench).validateWordnet,
	Help: `A path is checked without being installed. The exit status is 1 if there are errors.

Errors:
  duplicate_id        two entries, senses or synsets have one id
  dangling            a relation's target, or a sense's synset, does not exist
  cycle               hypernyms lead back to where they began
Warnings:
  part_cycle          so do holonyms of one kind
  missing_inverse     a relation has no link back
  no_definition       a synset has no definition
  example_lacks_word  an example has none of its words, in any inflection
  outside_vocabulary  a definition has a word that --vocabulary lacks`,
}

func (w *Workbench) validateWordnet(ctx context.Context, r WordnetValidateRequest) (result Validation, err error) {
	var o validate.Options
	if o.Kinds, err = r.kinds(); err != nil {
		return result, err
	}
	if r.Vocabulary.Raw != nil {
		if o.Vocabulary, err = validate.ReadVocabulary(ctx, r.Vocabulary); err != nil {
			return result, err
		}
	}
	var wordnets []*wordnet.Wordnet
	if wordnets, o.Source, err = w.toValidate(ctx, r); err != nil {
		return result, err
	}
	findings := o.Source.Findings
	for _, wn := range wordnets {
		if o.Analyse, err = w.plainAnalyser(ctx, wn.Info()); err != nil {
			return result, err
		}
		more, err := validate.Check(ctx, wn, o)
		if err != nil {
			return result, err
		}
		findings = appendNew(findings, more)
	}
	return r.sumUp(o.Kinds, findings), nil
}

// appendNew leaves out what an extension repeats of its base's findings.
func appendNew(findings, more []validate.Finding) []validate.Finding {
	old := map[[2]string]bool{}
	for _, f := range findings {
		old[[2]string{f.ID, f.Message}] = true
	}
	return append(findings, slices.DeleteFunc(more, func(f validate.Finding) bool { return old[[2]string{f.ID, f.Message}] })...)
}

func (r WordnetValidateRequest) kinds() (kinds []validate.Kind, err error) {
	asked := strings.Split(strings.ReplaceAll(strings.ToLower(strings.Join(r.Kind, ",")), " ", ""), ",")
	var names []string
	for _, kind := range validate.Kinds() {
		names = append(names, string(kind))
		possible := kind != validate.OutsideVocabulary || r.Vocabulary.Raw != nil
		if named := slices.Contains(asked, string(kind)); named && !possible {
			return nil, fault.Invalidf("--kind %s needs the allowed words; add --vocabulary FILE", kind)
		} else if named || len(r.Kind) == 0 && possible {
			kinds = append(kinds, kind)
		}
	}
	if i := slices.IndexFunc(asked, func(name string) bool { return !slices.Contains(names, name) }); i >= 0 && len(r.Kind) > 0 {
		return nil, fault.Invalidf("--kind is %q; it must be one of %s", asked[i], strings.Join(names, ", "))
	}
	return kinds, nil
}

func (r WordnetValidateRequest) sumUp(kinds []validate.Kind, findings []validate.Finding) Validation {
	v := Validation{Wordnet: r.Source, Findings: []validate.Finding{}, All: len(r.Kind) > 0}
	for _, kind := range kinds {
		count := FindingCount{Kind: kind, Severity: kind.Severity()}
		for _, f := range findings {
			if f.Kind == kind {
				v.Findings = append(v.Findings, f)
				count.Findings++
			}
		}
		if v.Summary = append(v.Summary, count); count.Severity == validate.Error {
			v.Errors += count.Findings
		} else {
			v.Warnings += count.Findings
		}
	}
	v.Valid = v.Errors == 0 && (!r.Strict || v.Warnings == 0)
	return v
}

// toValidate opens an installed wordnet, or builds in memory the lexicons at a path.
func (w *Workbench) toValidate(ctx context.Context, r WordnetValidateRequest) (wordnets []*wordnet.Wordnet, source validate.Source, err error) {
	name := r.Source
	_, absent := os.Stat(name)
	_, known := catalogue.Lookup(strings.ToLower(name))
	if _, err := w.wordnetInfo(name); absent == nil && (err == nil || known) {
		progress.Noticef(ctx, "taking %s for the wordnet of that id; write ./%[1]s for the path", name)
	} else if absent == nil {
		return w.buildFrom(ctx, r)
	} else if isAbsent(err) && !known || fault.KindOf(err) == fault.Invalid {
		return nil, source, fault.Errorf(fault.NotFound, "%s is neither a path nor an installed wordnet; check it against 'yuyi wordnet list'", name)
	}
	wn, err := w.wordnetArgument(ctx, name)
	return []*wordnet.Wordnet{wn}, source, err
}

func (w *Workbench) buildFrom(ctx context.Context, r WordnetValidateRequest) (wordnets []*wordnet.Wordnet, source validate.Source, err error) {
	path := r.Source
	o := lmf.Options{Only: r.Lexicon, Encoding: r.Encoding, Base: func(id, version string) (*wordnet.Lexicon, error) { return w.base(ctx, id, version) }}
	var lexicons []*wordnet.Lexicon
	// Whatever is not WN-LMF, or cannot be opened as it, is for the catalogue to explain.
	if files, unread := lmf.Find(path); unread == nil && files != nil {
		source = validate.MendLMF(files)
		lexicons, err = lmf.Read(ctx, files, o)
	} else if lexicons, err = (WordnetAddRequest{Source: path, Encoding: r.Encoding}).read(ctx, o); err == nil {
		source, err = validate.Folder(path)
	}
	for i := 0; i < len(lexicons) && err == nil; i++ {
		lexicons[i].Info.ID = cmp.Or(lexicons[i].Info.ID, path)
		wordnets = append(wordnets, nil)
		wordnets[i], err = lexicons[i].Build()
	}
	return wordnets, source, err
}

// plainAnalyser analyses a wordnet's language with no wordnet's help, so that
// findings do not depend on what is installed. It is nil if there is none.
func (w *Workbench) plainAnalyser(ctx context.Context, info wordnet.Info) (func(string) (text.Sentence, error), error) {
	if !info.Lang.Analysed() {
		progress.Noticef(ctx, "%s is in the language %q, of whose inflections yuyi knows only those that the wordnet lists", info.ID, info.Lang)
		return nil, nil
	}
	segmenter, err := w.segmenter(ctx, WordOptions{Lang: info.Lang}, func(text.Lang) (*wordnet.Wordnet, error) { return nil, nil })
	if err != nil {
		return nil, err
	}
	return segmenter.Analyse, nil
}
