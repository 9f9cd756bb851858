package semcor

import (
	"cmp"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// The unified format uses the twelve tags that came before UPOS.
var uposOfUniversal = map[string]string{".": "PUNCT", "CONJ": "CCONJ", "PRT": "PART"}

// ReadUnified reads a .data.xml file with its .gold.key.txt file, which has a
// line "ID KEY..." for each <instance>. The two must name the same instances.
func ReadUnified(data, keys text.Source) ([]Document, error) {
	gold, err := readKeys(keys)
	if err != nil {
		return nil, err
	}
	var (
		docs      []Document
		sentences []Sentence
		words     []string
		tokens    []Token
	)
	err = walk(data, "corpus", "in the unified WSD format", func(e element) error {
		switch {
		case !e.end:
		case e.name == "instance" || e.name == "wf" && e.text != "":
			t := Token{Lemma: spaced(e.attr("lemma")), POS: cmp.Or(uposOfUniversal[e.attr("pos")], e.attr("pos"))}
			if e.name == "wf" {
				t.POS = refine(t.POS, e.text)
			} else if t.ID, t.Senses = e.attr("id"), gold[e.attr("id")].keys; t.Senses == nil || e.text == "" {
				return data.Errorf(e.line, "instance %q is empty, repeated or has no line in %s; check that the two files belong together", t.ID, keys.Name)
			}
			delete(gold, t.ID)
			words, tokens = append(words, e.text), append(tokens, t)
		case e.name == "sentence" && len(words) > 0:
			s := spell(words, tokens)
			s.ParagraphStart = len(sentences) == 0
			sentences, words, tokens = append(sentences, s), words[:0], nil
		case e.name == "text":
			docs, sentences = append(docs, Document{ID: e.attr("id"), Sentences: sentences, Brown: isBrown(e.attr("source"))}), nil
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(gold) > 0 {
		first := answer{}
		for _, a := range gold {
			if first.line == 0 || a.line < first.line {
				first = a
			}
		}
		return nil, keys.Errorf(first.line, "%s has no instance %q; check that the two files belong together", data.Name, first.id)
	}
	if len(docs) == 0 {
		return nil, fault.Invalidf("%s has no <text> elements; check that the file is in the unified WSD format", data.Name)
	}
	return docs, nil
}

type answer struct {
	id   string
	keys []string
	line int
}

func readKeys(src text.Source) (map[string]answer, error) {
	gold := map[string]answer{}
	for line, err := range src.Lines() {
		if err != nil {
			return nil, err
		}
		switch f := strings.Fields(line.Text); {
		case len(f) == 0:
		case len(f) == 1:
			return nil, src.Errorf(line.Number, "%q has no sense after it; write an instance's ID, a space and its sense keys", f[0])
		case gold[f[0]].line != 0:
			return nil, src.Errorf(line.Number, "instance %q is also on line %d; put all its sense keys on one line", f[0], gold[f[0]].line)
		default:
			gold[f[0]] = answer{f[0], f[1:], line.Number}
		}
	}
	return gold, nil
}
