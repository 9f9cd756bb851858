package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/segment/english"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// Parse reads a line of JSONL.
func Parse(line string) (Record, error) {
	r := Record{Structured: true}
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
		r.Fields = appendField(r.Fields, name, value)
		return nil
	})
	switch {
	case err != nil:
		return r, err
	case !hasText:
		return r, errors.New(`the record has no "text"; put its text in a field of that name`)
	case targets != nil:
		r.Targets, err = parseTargets(r.Text, targets)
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

// GivenTarget is a target as a user writes it, in code points.
type GivenTarget struct {
	Start, End *float64 // offsets that went through a data frame come back as 15.0
	Lemma, POS string
}

func parseTargets(s string, value jsontext.Value) ([]text.Token, error) {
	var given []GivenTarget
	if json.Unmarshal(value, &given) != nil {
		return nil, errors.New(`"targets" has another shape than [{"start": 4, "end": 8, "lemma": "bank", "pos": "NOUN"}]; correct it`)
	}
	if given == nil {
		return nil, nil
	}
	return PlaceTargets(s, given)
}

// PlaceTargets checks targets, and counts them in bytes of s.
func PlaceTargets(s string, given []GivenTarget) ([]text.Token, error) {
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
		if !ok1 || !ok2 || start >= end || strings.TrimSpace(BlankControls(s[start:end])) == "" {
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

// FieldsWithout drops some members from a record's Fields.
func FieldsWithout(fields []byte, unwanted ...string) (rest []byte) {
	if !slices.ContainsFunc(unwanted, func(name string) bool { return bytes.Contains(fields, []byte(name)) }) {
		return fields
	}
	_ = eachMember("{"+string(fields[:len(fields)-1])+"}", func(name string, value jsontext.Value) error { // they were parsed once before
		if !slices.Contains(unwanted, name) {
			rest = appendField(rest, name, value)
		}
		return nil
	})
	return rest
}

func appendField(fields []byte, name string, value jsontext.Value) []byte {
	return append(append(append(table.AppendString(fields, name), ':'), value...), ',')
}
