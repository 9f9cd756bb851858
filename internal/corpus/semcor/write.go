package semcor

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// attrs spells names and values, leaving out those with no value.
func attrs(pairs ...string) string {
	var b strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fmt.Fprintf(&b, ` %s="%s"`, pairs[i], escaped(pairs[i+1]))
		}
	}
	return b.String()
}

func escaped(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // into memory
	return b.String()
}

func joined(s string) string { return strings.Join(strings.Fields(s), "_") }

// pennOfUPOS is coarse: SemCor does not mark inflection beside a sense either.
func pennOfUPOS(upos string) string {
	tags := map[string]string{
		"NOUN": "NN", "PROPN": "NNP", "VERB": "VB", "AUX": "VB", "ADJ": "JJ", "ADV": "RB", "PRON": "PRP", "DET": "DT",
		"ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "NUM": "CD", "PART": "RP", "INTJ": "UH", "SYM": "SYM", "X": "FW",
	}
	return cmp.Or(tags[upos], upos)
}

// Write writes one file of NLTK's XML edition. Each token has one sense at most. An id
// that is no sense key, which the format cannot hold, goes in an attribute "sense".
func Write(w io.Writer, docs []Document) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, xml.Header, "<contextfile concordance=\"yuyi\">\n")
	for _, doc := range docs {
		fmt.Fprintf(out, "<context%s paras=\"no\">\n", attrs("filename", doc.ID))
		for i, s := range doc.Sentences {
			fmt.Fprintf(out, "<s snum=\"%d\">\n", i+1)
			for _, t := range s.Tokens {
				fmt.Fprintln(out, wordForm(t, escaped(joined(t.Of(s.Text)))))
			}
			fmt.Fprintln(out, "</s>")
		}
		fmt.Fprintln(out, "</context>")
	}
	fmt.Fprintln(out, "</contextfile>")
	return out.Flush()
}

func wordForm(t Token, word string) string {
	tag := cmp.Or(t.Tag, pennOfUPOS(t.POS))
	annotation := attrs("cmd", "ignore", "pos", tag)
	switch {
	case t.Unlisted:
		annotation = attrs("cmd", "done", "pos", tag, "ot", "notag")
	case len(t.Senses) > 0:
		lemma, lexsn, _ := strings.Cut(t.Senses[0], "%")
		sense := attrs("lemma", lemma, "wnsn", fmt.Sprint(t.Rank), "lexsn", lexsn)
		if uposOfKey(t.Senses[0]) == "" {
			sense = attrs("lemma", joined(t.Lemma), "sense", t.Senses[0])
		}
		annotation = attrs("cmd", "done", "pos", pennOfUPOS(t.POS)) + sense
	case t.POS == "PUNCT" || !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }):
		return "<punc>" + word + "</punc>"
	case t.POS == "NOUN" || t.POS == "VERB" || t.POS == "ADJ" || t.POS == "ADV":
		annotation = attrs("cmd", "tag", "pos", tag)
	}
	return "<wf" + annotation + ">" + word + "</wf>"
}

// WriteUnified writes a .data.xml file and its .gold.key.txt. The format numbers
// documents, so their IDs go in an attribute "source".
func WriteUnified(data, keys io.Writer, lang string, docs []Document) error {
	universal := map[string]string{"PUNCT": ".", "CCONJ": "CONJ", "SCONJ": "ADP", "PART": "PRT", "PROPN": "NOUN", "AUX": "VERB", "INTJ": "X", "SYM": "X", "": "X"}
	out, gold := bufio.NewWriter(data), bufio.NewWriter(keys)
	fmt.Fprintf(out, "%s<corpus%s>\n", xml.Header, attrs("lang", lang, "source", "yuyi"))
	for d, doc := range docs {
		fmt.Fprintf(out, "<text id=\"d%03d\"%s>\n", d, attrs("source", doc.ID))
		for i, s := range doc.Sentences {
			fmt.Fprintf(out, "<sentence id=\"d%03d.s%03d\">\n", d, i)
			instances := 0
			for _, t := range s.Tokens {
				element, id, word := "wf", "", t.Of(s.Text)
				if len(t.Senses) > 0 {
					element, id = "instance", fmt.Sprintf("d%03d.s%03d.t%03d", d, i, instances)
					instances++
					fmt.Fprintln(gold, id, strings.Join(t.Senses, " "))
				}
				fmt.Fprintf(out, "<%s%s>%s</%[1]s>\n", element, attrs("id", id, "lemma", joined(cmp.Or(t.Lemma, word)), "pos", cmp.Or(universal[t.POS], t.POS)), escaped(word))
			}
			fmt.Fprintln(out, "</sentence>")
		}
		fmt.Fprintln(out, "</text>")
	}
	fmt.Fprintln(out, "</corpus>")
	return cmp.Or(out.Flush(), gold.Flush())
}
