package workbench

import (
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

func parseRecord(line string) (Record, error) {
	r := Record{structured: true}
	var hasText bool
	var targets jsontext.Value
	err := eachMember(line, func(name string, value jsontext.Value) error {
		switch name {
		case "text":
			if hasText = true; value.Kind() != '"' {
				return fmt.Errorf(`"text" is %.20s; make it a string`, value)
			}
			return json.Unmarshal(value, &r.Text)
		case "tokens":
			r.hadTokens = true
			return nil
		case "targets":
			targets = value.Clone()
		case "doc":
			if json.Unmarshal(value, &r.Doc) != nil {
				r.Doc = string(value)
			}
		}
		r.fields = append(append(append(appendString(r.fields, "", name), ':'), value...), ',')
		return nil
	})
	switch {
	case err != nil:
		return r, err
	case !hasText:
		return r, errors.New(`the record has no "text"; put its text in a field of that name`)
	case targets != nil:
		r.targets, err = parseTargets(r.Text, targets)
	}
	return r, err
}

// eachMember passes on an object's members in order, with their values as written.
func eachMember(line string, use func(name string, value jsontext.Value) error) error {
	malformed := func(err error) error {
		return fmt.Errorf("not a JSON object (%s); put one object on each line, or give --input text for plain text",
			strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	// Posts that were cut short often end in half an emoji, which becomes U+FFFD.
	d := jsontext.NewDecoder(strings.NewReader(line), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return malformed(cmp.Or(err, errors.New("it does not begin with {")))
	}
	for {
		token, err := d.ReadToken()
		if err != nil {
			return malformed(err)
		}
		if token.Kind() == '}' {
			break
		}
		name := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return malformed(err)
		}
		if err := use(name, value); err != nil {
			return err
		}
	}
	if strings.TrimSpace(line[d.InputOffset():]) != "" {
		return malformed(errors.New("more follows the object"))
	}
	return nil
}

type givenTarget struct {
	Start, End *float64 // offsets that went through a data frame come back as 15.0
	Lemma, POS string
}

func parseTargets(s string, value jsontext.Value) ([]text.Token, error) {
	var given []givenTarget
	if json.Unmarshal(value, &given) != nil {
		return nil, errors.New(`"targets" has another shape than [{"start": 4, "end": 8, "lemma": "bank", "pos": "NOUN"}]; correct it`)
	}
	if given == nil {
		return nil, nil
	}
	return placeTargets(s, given)
}

func placeTargets(s string, given []givenTarget) ([]text.Token, error) {
	targets, offsets := make([]text.Token, len(given)), text.OffsetsOf(s)
	place := func(point *float64) (int, bool) {
		if point == nil || *point != float64(int(*point)) {
			return 0, false
		}
		return offsets.Byte(int(*point))
	}
	for i, g := range given {
		start, ok1 := place(g.Start)
		end, ok2 := place(g.End)
		if !ok1 || !ok2 || start >= end || strings.TrimSpace(blankControls(s[start:end])) == "" {
			return nil, fmt.Errorf(`target %d covers no word of the text, which has %d characters; "start" and "end" count code points from 0, and the end is exclusive`,
				i+1, offsets.Point(len(s)))
		}
		pos, ok := knownTag(strings.TrimSpace(g.POS))
		if !ok {
			return nil, fmt.Errorf(`target %d has "pos" %q; give a UPOS tag (NOUN, VERB, ADJ, ADV) or a CKIP tag (Na, VC), or leave it out`, i+1, g.POS)
		}
		targets[i] = text.Token{Start: start, End: end, Lemma: strings.TrimSpace(g.Lemma), POS: pos}
	}
	return targets, nil
}

// knownTag spells a UPOS or CKIP tag as usual. An unknown one would leave its
// word silently without a sense.
func knownTag(tag string) (string, bool) {
	if upper := strings.ToUpper(tag); tag == "" || english.IsUPOS(upper) {
		return upper, true
	}
	if i := slices.IndexFunc(sinica.Tags, func(known string) bool { return strings.EqualFold(known, tag) }); i >= 0 {
		return sinica.Tags[i], true
	}
	if tag == "nom" { // CWN's name for it
		return "Nv", true
	}
	return sinica.Simplify(tag)
}
