package workbench

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// AssistantTools are the operations on wordnets, corpora and text that change nothing.
func AssistantTools() []ops.Operation {
	return slices.DeleteFunc(Tools(), func(o ops.Operation) bool {
		noun, _, _ := strings.Cut(o.Name, " ")
		return !slices.Contains([]string{"wordnet", "corpus", "search", "tag"}, noun) && o.Name != SenseFreq.Name && o.Name != SenseTrend.Name ||
			slices.Contains([]string{WordnetValidate.Name, WordnetGraph.Name}, o.Name)
	})
}

// forAssistant is false of the fields that bring files, or choose what to download.
func forAssistant(f ops.Field) bool {
	return f.Name == "text" || (f.Use() == ops.AsText || f.Use() == ops.AsName) && !f.IsSource() && f.Name != "encoding" && f.Name != "prepare"
}

// operationTools describes each operation to a model.
func operationTools() (tools []chat.Tool) {
	for _, o := range AssistantTools() {
		schema := o.Schema()
		maps.DeleteFunc(schema["properties"].(map[string]any), func(name string, _ any) bool {
			return !slices.ContainsFunc(o.Fields(), func(f ops.Field) bool { return f.Name == name && forAssistant(f) })
		})
		parameters, _ := json.Marshal(schema)
		tools = append(tools, chat.Tool{Name: strings.ReplaceAll(o.Name, " ", "_"), Description: o.Summary, Parameters: parameters})
	}
	return tools
}

// toolbox is all that the assistant can do. Its requests are held to the rules for a server's clients.
type toolbox struct{ w *Workbench }

func (t toolbox) Call(ctx context.Context, name string, arguments []byte) (result []byte, command string, err error) {
	tools := AssistantTools()
	i := slices.IndexFunc(tools, func(o ops.Operation) bool { return o.Name == name })
	if i < 0 {
		return nil, "", fault.Invalidf("there is no tool %q", name)
	}
	r, err := tools[i].Decode(arguments)
	if err != nil {
		return nil, "", err
	}
	for _, f := range r.Fields() {
		if r.Given(f.Name) && !forAssistant(f) {
			return nil, "", fault.Invalidf("%s cannot be given to a tool; leave it out", f.Name)
		}
	}
	// Notices of downloads and long waits are for the user. Those of the rest are about flags that the user never gave.
	if !r.Given("like") && !slices.Contains([]string{Tag.Name, SenseFreq.Name, SenseTrend.Name, CorpusSimilar.Name}, name) {
		ctx = progress.With(ctx, noNotices{ctx})
	}
	var out bytes.Buffer
	err = t.w.JSON(ctx, r, ops.Capped(&out, 32<<20, "ask for less"))
	return out.Bytes(), r.Command(), err
}

// noNotices shows only the progress of tasks.
type noNotices struct{ ctx context.Context }

func (noNotices) Notice(string) {}

func (n noNotices) Start(label string, total int64, unit progress.Unit) progress.Task {
	return progress.Start(n.ctx, label, total, unit)
}

// askLexicon tells the assistant what is a word. It downloads nothing, and does without a wordnet that is absent.
type askLexicon struct {
	*wordnetChoice
	traditional func() (func(string) (string, bool), error)
}

func (w *Workbench) askLexicon(ctx context.Context, ids []string) (askLexicon, error) {
	choice, err := w.chooseWordnets(ctx, commaList(ids), w.localWordnet)
	return askLexicon{choice, sync.OnceValues(func() (func(string) (string, bool), error) {
		wn, _ := choice.optional(text.Chinese) // a damaged one is reported when it is asked about
		zh, err := w.openChinese(WordOptions{}, wn)
		return zh.Traditional, err
	})}, err
}

func (l askLexicon) Lemmas(form string) (lemmas []string, adverb bool) {
	langs := []text.Lang{text.LangOf(form)}
	if langs[0] == "" { // an id
		langs = []text.Lang{text.English, text.Chinese}
	}
	adverb = true
	for _, lang := range langs {
		wn, _ := l.optional(lang)
		if wn == nil {
			continue
		}
		refs, _ := wn.Resolve(form)
		for _, ref := range refs {
			if s, err := wn.Sense(ref); err == nil {
				lemmas, adverb = append(lemmas, s.Lemma), adverb && s.POS == wordnet.Adverb
			}
		}
	}
	return slices.Compact(lemmas), adverb && lemmas != nil
}

func (l askLexicon) Wordnet(word string) string {
	if wn := l.named[text.LangOf(word)]; wn != nil {
		return wn.Info().ID
	}
	return ""
}

func (l askLexicon) Traditional(s string) string {
	if !strings.ContainsFunc(s, text.IsHan) {
		return s
	}
	if convert, err := l.traditional(); err == nil {
		s, _ = convert(s)
	}
	return s
}
