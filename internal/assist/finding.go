package assist

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/assist/check"
	"yuyi/internal/assist/question"
	"yuyi/internal/fault"
)

// result is what a tool returned.
type result struct {
	command string
	data    []byte
	value   any
	texts   []string
	numbers []float64
}

// gather collects what a claim may state.
func (r *result) gather(value any) {
	switch v := value.(type) {
	case string:
		r.texts = append(r.texts, flat(v))
	case float64:
		r.numbers = append(r.numbers, v)
	case []any:
		r.numbers = append(r.numbers, float64(len(v)))
		for _, item := range v {
			r.gather(item)
		}
	case map[string]any:
		if line, ok := concordanceLine(v); ok {
			r.gather(line)
		}
		for _, member := range v {
			r.gather(member)
		}
	}
}

func concordanceLine(object map[string]any) (string, bool) {
	left, _ := object["left"].(string)
	hit, ok := object["hit"].(string)
	right, _ := object["right"].(string)
	return left + hit + right, ok
}

// source is a citation, and the result in which it can be checked.
type source struct {
	Citation
	*result
}

func (r *result) cite() source { return source{Citation{Command: r.command}, r} }

// claim is a sentence that code made from results. One with no citations states no finding.
type claim struct {
	check.Evidence
	citations []Citation
	status    Status // of the finding that it is part of
}

// finding is the search for one question's answer. After an error, its calls do nothing.
type finding struct {
	*session
	question.Question
	claims []claim
	status Status
	err    error

	sense   string // that the answer picked out, which a follow-up may mean
	word    string // likewise
	passage string
}

func (s *session) finding(q question.Question) *finding {
	return &finding{session: s, Question: q, status: NoEvidence}
}

type request map[string]any

// call runs an operation, leaving out the empty fields of the request, and decodes its result.
func (f *finding) call(operation string, r request, into any) *result {
	maps.DeleteFunc(r, func(_ string, v any) bool {
		value := reflect.ValueOf(v)
		return value.Kind() != reflect.Int && value.IsZero()
	})
	arguments, _ := json.Marshal(r)
	return f.callJSON(operation, arguments, into)
}

func (f *finding) callJSON(operation string, arguments []byte, into any) *result {
	if f.err != nil {
		return &result{}
	}
	key := operation + string(arguments)
	r := f.results[key]
	if r == nil {
		r = &result{}
		if r.data, r.command, f.err = f.Tools.Call(f.ctx, operation, arguments); f.err == nil {
			f.err = json.Unmarshal(r.data, &r.value)
		}
		if f.err != nil {
			f.step("command", cmp.Or(r.command, operation), f.err.Error())
			return r
		}
		f.step("command", r.command, "")
		r.gather(r.value)
		f.results[key] = r
	}
	if into != nil {
		f.err = json.Unmarshal(r.data, into)
	}
	return r
}

// excuse tells the user of a tool's refusal, where that is an answer: a word that the corpus lacks, say.
func (f *finding) excuse() bool {
	if kind := fault.KindOf(f.err); f.err != nil && (kind == fault.Invalid || kind == fault.NotFound) {
		f.remark(f.words("I found no evidence: %v.", "找不到證據：%v。", f.err))
		f.err = nil
		return true
	}
	return f.err != nil
}

// state adds a finding.
func (f *finding) state(sentence string, sources ...source) {
	if f.deny(sentence, sources...); f.err == nil {
		f.status = Answered
	}
}

// deny adds a finding that something is not there.
func (f *finding) deny(sentence string, sources ...source) {
	if f.err != nil {
		return
	}
	c := claim{Statement: sentence, Texts: slices.Concat([]string{f.corpusLabel()}, f.Words, f.Where)}
	if len(f.Words) == 1 {
		c.About = f.Words[0]
	}
	for _, s := range sources {
		c.citations, c.Numbers = append(c.citations, s.Citation), append(c.Numbers, s.numbers...)
		c.Texts = append(c.Texts, s.texts...)
	}
	c.Texts = slices.DeleteFunc(c.Texts, func(t string) bool { return t == "" || !strings.Contains(sentence, t) })
	slices.Sort(c.Texts)
	c.Texts = slices.Compact(c.Texts)
	f.claims = append(f.claims, c)
}

func (f *finding) remark(sentence string) {
	f.claims = append(f.claims, claim{Statement: sentence})
}

func (f *finding) needs(sentence string) {
	f.status = Incomplete
	f.remark(sentence)
}

// find calls the tools that the question needs, and words their results.
func (f *finding) find() {
	f.resolve()
	if whole := map[question.Kind]func(){
		"": f.decline, question.Help: f.help, question.InSentence: f.inSentence, question.WordFor: f.wordFor,
		question.Like: f.like, question.Size: f.size, question.TopWords: f.topWords,
	}[f.Kind]; whole != nil {
		whole()
		return
	}
	pair := map[question.Kind]func(a, b string){question.Compare: f.compare, question.Similarity: f.similarity, question.IsRelated: f.isRelated}[f.Kind]
	switch {
	case len(f.Words) == 0:
		f.needs(f.words("Which word do you mean? Put it in quotation marks.", "請問是哪個詞？請用「」標出。"))
	case pair != nil && len(f.Words) == 1:
		f.needs(f.words("Which is the other word?", "另一個詞是什麼？"))
	case pair != nil:
		pair(f.Words[0], f.Words[1])
		if f.Kind == question.Similarity {
			f.otherPairs()
		}
	case f.Has("jointly|lacking"):
		f.containing()
	case f.Kind == question.Count:
		f.counts()
	default:
		for _, word := range f.Words {
			map[question.Kind]func(string){
				question.CountSenses: f.countSenses, question.Define: f.define, question.PartOfSpeech: f.partsOfSpeech,
				question.Pronounce: f.pronounce, question.Related: f.related, question.Translate: f.translate, question.Match: f.match,
				question.SenseShares: f.senseShares, question.Collocates: f.collocates, question.Trend: f.trend, question.Examples: f.examples,
			}[f.Kind](word)
		}
	}
}

// resolve finds what "it" or "this one" means, if the earlier answer picked out a sense, a word or a passage.
func (f *finding) resolve() {
	if f.Earlier == nil {
		return
	}
	if f.Kind != question.Like && f.Earlier.Earlier == nil && f.Earlier.Rank == 0 &&
		!slices.Contains([]question.Kind{question.InSentence, question.WordFor, question.SenseShares}, f.Earlier.Kind) {
		return
	}
	earlier := f.finding(*f.Earlier)
	earlier.find()
	if f.Kind == question.Like {
		f.Text = earlier.passage
		return
	}
	if f.word = earlier.word; len(f.Words) == 0 && f.word != "" {
		f.Words = []string{f.word}
	}
	if (f.Kind == question.Related || f.Kind == question.Translate || f.Kind == question.Examples || f.Kind == question.Define && f.Has("it")) && f.Rank == 0 && f.POS == f.Earlier.POS {
		f.sense = earlier.sense
	}
}

func (f *finding) decline() {
	f.remark(f.words("I do not understand that question, so I have no answer.", "我不了解這個問題，所以無法回答。"))
	f.help()
	f.status = NotUnderstood
}

func (f *finding) help() {
	f.status = Answered
	f.remark(f.words(
		"You can ask about a word's senses, definitions, relations and translations, or its sense in a sentence; compare words; or find the word for a description. "+
			"With a corpus: counts, collocates, trends, examples and similar sentences. Quotation marks around the word help.",
		"可以問詞的詞義、定義、語意關係、翻譯或在句中的意思，比較詞語，或依描述找詞；有語料庫時，還可以問次數、搭配詞、趨勢、例句和相似的句子。用引號標出要問的詞會更準確。"))
}
