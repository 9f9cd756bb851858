package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/conllu"
	"yuyi/internal/text"
)

func (r *reader) conllu() error {
	d := r.newDraft(corpus.Lemma, corpus.POS, "xpos", "feats", "misc")
	d.expect("Sense=", corpus.Sense, corpus.P)
	unescape := strings.NewReplacer(`\\`, `\`, `\p`, "|", `\s`, " ")
	for lines, err := range conllu.Blocks(r.src.Lines()) {
		if err != nil {
			return err
		}
		attributes, err := d.comments(lines)
		if err != nil {
			return err
		}
		s, err := conllu.Parse(r.src, lines)
		if err == nil && len(s.Text) > unmarkedSize {
			err = r.src.Errorf(s.Line, "the sentence has over a megabyte; end each sentence with a blank line")
		}
		if err != nil {
			var raw strings.Builder
			for _, line := range lines {
				raw.WriteString(line.Text + "\n")
			}
			err = r.bad(lines[0].Number, raw.String(), err)
		} else if err = d.pause(len(s.Text)); err == nil && len(s.Tokens) > 0 {
			d.treebankSentence(s, attributes, unescape)
		}
		if err != nil {
			return err
		}
	}
	return d.begin(0, nil)
}

// comments begins any document and paragraph, and returns the sentence's
// attributes. What follows "# newdoc" directly is about the document.
func (d *draft) comments(lines []text.Line) (attributes []corpus.Field, err error) {
	var meta, paragraph []corpus.Field
	line, ofDocument := 0, false
	begin := func() error {
		if meta == nil {
			return nil
		}
		d.leave(corpus.Paragraph)
		return d.begin(line, d.tolerantMetadata(line, meta))
	}
	for _, l := range lines {
		key, value, ok := conllu.Comment(l.Text)
		if !ok {
			break
		}
		name, marked := strings.CutPrefix(strings.TrimPrefix(key, "newdoc "), "meta::")
		switch {
		case key == "newdoc" || key == "newdoc id":
			if err := begin(); err != nil { // the one before is empty
				return nil, err
			}
			meta, line, ofDocument = []corpus.Field{{Name: corpus.ID, Value: value}}, l.Number, true
		case key == "newpar" || key == "newpar id":
			paragraph, ofDocument = append([]corpus.Field{}, merged(nil, corpus.Field{Name: corpus.ID, Value: value})...), false
		case key == "sent_id":
			attributes, ofDocument = append(attributes, corpus.Field{Name: corpus.ID, Value: value}), false
		case key == "text":
			ofDocument = false
		case value == "" || strings.HasPrefix(key, "global."):
		case meta != nil && (ofDocument || marked || name != key):
			meta = append(meta, corpus.Field{Name: name, Value: value})
		default:
			attributes = append(attributes, corpus.Field{Name: name, Value: value})
		}
	}
	if err = begin(); paragraph != nil {
		d.leave(corpus.Paragraph)
		d.enter(corpus.Paragraph, paragraph)
	}
	return d.named(attributes), err
}

func (d *draft) treebankSentence(s conllu.Sentence, attributes []corpus.Field, unescape *strings.Replacer) {
	d.enter(corpus.Sentence, attributes)
	start := d.write(s.Text)
	senses := [...][2]string{{corpus.Sense, "Sense"}, {corpus.P, "SenseP"}, {corpus.Facets, "Facets"}, {corpus.FacetScores, "FacetScores"}}
	var sensed conllu.Token // in a multiword the first word speaks for all
	until := 0
	for i, t := range s.Tokens {
		if i >= until {
			sensed, until = t, i+1
			_, last, _ := strings.Cut(misc(t, "SenseSpan"), "-")
			if end, err := strconv.Atoi(last); err == nil && end > until && end <= len(s.Tokens) {
				lemma := strings.ReplaceAll(unescape.Replace(misc(t, "SenseLemma")), "_", " ")
				d.multiword(text.Span{Start: start + t.Start, End: start + s.Tokens[end-1].End}, lemma, cmp.Or(unescape.Replace(misc(t, "SensePOS")), t.UPOS))
				until = end
			}
		}
		at := len(d.tokens)
		d.token(text.Span{Start: start + t.Start, End: start + t.End}, t.Lemma, t.UPOS)
		for _, f := range [...][2]string{{"xpos", t.XPOS}, {"feats", t.Feats}, {"head", t.Head}, {"deprel", t.Deprel}, {"deps", t.Deps}, {"misc", otherMisc(t)}} {
			d.set(at, f[0], f[1])
		}
		if t.Head != "" {
			d.set(at, corpus.Index, strconv.Itoa(i+1))
		}
		for _, f := range senses {
			d.set(at, f[0], unescape.Replace(misc(sensed, f[1])))
		}
		if t.Form != t.Of(s.Text) {
			d.set(at, corpus.Word, t.Form)
		}
	}
	if d.leave(corpus.Sentence); misc(s.Tokens[len(s.Tokens)-1], "SpaceAfter") == "No" {
		d.gap = ""
	}
}

func misc(t conllu.Token, name string) string {
	for feature := range strings.SplitSeq(t.Misc, "|") {
		if key, value, _ := strings.Cut(feature, "="); key == name {
			return value
		}
	}
	return ""
}

// otherMisc is the features that nothing else holds.
func otherMisc(t conllu.Token) string {
	return strings.Join(slices.DeleteFunc(strings.Split(t.Misc, "|"), func(feature string) bool {
		key, _, _ := strings.Cut(feature, "=")
		return slices.Contains([]string{"SpaceAfter", "Sense", "SenseP", "SenseLemma", "SenseSpan", "SensePOS", "Facets", "FacetScores"}, key)
	}), "|")
}
