package source

import (
	"errors"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/text"
)

// sinicaFile reads a sentence a line. A text's header is lines of "%% 文類=報導",
// or in the XML edition the elements of an <article>.
type sinicaFile struct {
	*draft
	header     []corpus.Field // nil once the text has begun
	headerLine int
	parse      func(string) ([]sinica.Word, error)
}

func (r *reader) sinica() error {
	f := sinicaFile{draft: r.newDraft(corpus.Lemma, corpus.POS)}
	f.expect("[+", "feats")
	for line, err := range r.src.Lines() {
		if err == nil {
			err = f.add(line)
		}
		if err != nil {
			return err
		}
	}
	if err := f.endHeader(); err != nil {
		return err
	}
	return f.begin(0, nil)
}

func (f *sinicaFile) add(line text.Line) error {
	s := strings.TrimSpace(strings.TrimPrefix(line.Text, "\uFEFF")) // files joined with cat keep their byte-order marks
	t, isTag := parseTag(s)
	name, value, isElement := element(s)
	switch {
	case s == "" || isRule(s) || strings.HasPrefix(s, "<?") || strings.HasPrefix(s, "<!"):
	case strings.HasPrefix(s, "%%"):
		name, value, _ := strings.Cut(s[len("%%"):], "=")
		f.describe(line.Number, corpus.Field{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
	case isElement && name != "sentence":
		f.describe(line.Number, corpus.Field{Name: name, Value: unescapeValue(value)})
	case isTag && !t.end && (t.name == "article" || t.name == corpus.Doc):
		err := f.endHeader()
		f.describe(line.Number, t.attributes()...)
		return err
	case !isTag:
		return f.sentence(line, unwrapped(s))
	}
	return nil
}

func (f *sinicaFile) describe(line int, fields ...corpus.Field) {
	if f.header == nil {
		f.header, f.headerLine = []corpus.Field{}, line
	}
	for _, field := range fields {
		if field.Value != "" {
			f.header = append(f.header, field)
		}
	}
}

func (f *sinicaFile) endHeader() (err error) {
	if f.header != nil {
		err, f.header = f.begin(f.headerLine, f.tolerantMetadata(f.headerLine, f.header)), nil
	}
	return err
}

func (f *sinicaFile) sentence(line text.Line, s string) error {
	if err := f.endHeader(); err != nil || s == "" {
		return err
	}
	if f.parse == nil {
		f.parse = sinica.Layout(s)
		for line := range f.headLines() { // a title may come first
			if line = unwrapped(line); sinica.HasTags(line) {
				f.parse = sinica.Layout(line)
				break
			}
		}
	}
	words, err := f.parse(s)
	if err == nil && len(s) > markedSize {
		err = errors.New("the line is too long; put each sentence on a line of its own")
	}
	if err != nil {
		return f.bad(line.Number, line.Text, f.src.Errorf(line.Number, "%w", err))
	}
	if err := f.pause(len(s)); err != nil || len(words) == 0 {
		return err
	}
	f.enter(corpus.Sentence, nil)
	for _, w := range words {
		start := f.write(w.Text)
		f.token(text.Span{Start: start, End: start + len(w.Text)}, w.Text, w.Tag)
		f.set(len(f.tokens)-1, "feats", w.Features)
	}
	f.leave(corpus.Sentence)
	return nil
}

// element reads a line such as <genre>報導</genre>.
func element(line string) (name, value string, ok bool) {
	start, rest, _ := strings.Cut(line, ">")
	if !strings.HasPrefix(start, "<") {
		return "", "", false
	}
	t, isTag := parseTag(start + ">")
	value, ok = strings.CutSuffix(rest, "</"+t.name+">")
	return t.name, strings.TrimSpace(value), ok && isTag
}

// unwrapped returns a sentence without its <sentence> or its number.
func unwrapped(line string) string {
	line = strings.TrimSpace(line)
	if name, value, ok := element(line); ok && name == "sentence" {
		return unescapeValue(value)
	}
	at := strings.IndexFunc(line, unicode.IsSpace)
	number := line[:max(at, 0)] // 1. in the tagged corpus, #1:1.[4257] in the treebank
	if strings.HasSuffix(number, ".") && text.IsDigits(number[:at-1]) && strings.Contains(line, "(") || strings.HasPrefix(number, "#") && strings.HasSuffix(number, "]") {
		return strings.TrimSpace(line[at:])
	}
	return line
}

// isRule finds the line that the Sinica Corpus draws between sentences.
func isRule(line string) bool { return len(line) > 4 && strings.Trim(line, "*-") == "" }
