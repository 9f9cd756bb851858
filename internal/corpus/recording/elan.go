package recording

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// eaf is the part of ELAN's schema that is read.
type eaf struct {
	XMLName xml.Name `xml:"ANNOTATION_DOCUMENT"`
	Header  struct {
		File  string `xml:"MEDIA_FILE,attr"`
		Units string `xml:"TIME_UNITS,attr"`
		Media []struct {
			URL      string `xml:"MEDIA_URL,attr"`
			Relative string `xml:"RELATIVE_MEDIA_URL,attr"`
			Origin   int64  `xml:"TIME_ORIGIN,attr"`
		} `xml:"MEDIA_DESCRIPTOR"`
	} `xml:"HEADER"`
	Slots []struct {
		ID    string `xml:"TIME_SLOT_ID,attr"`
		Value string `xml:"TIME_VALUE,attr"`
	} `xml:"TIME_ORDER>TIME_SLOT"`
	Tiers []eafTier `xml:"TIER"`
	Types []struct {
		ID          string `xml:"LINGUISTIC_TYPE_ID,attr"`
		Constraints string `xml:"CONSTRAINTS,attr"`
		Vocabulary  string `xml:"CONTROLLED_VOCABULARY_REF,attr"`
	} `xml:"LINGUISTIC_TYPE"`
}

type eafTier struct {
	ID          string          `xml:"TIER_ID,attr"`
	Type        string          `xml:"LINGUISTIC_TYPE_REF,attr"`
	Parent      string          `xml:"PARENT_REF,attr"`
	Participant string          `xml:"PARTICIPANT,attr"`
	Aligned     []eafAnnotation `xml:"ANNOTATION>ALIGNABLE_ANNOTATION"`
	Referring   []eafAnnotation `xml:"ANNOTATION>REF_ANNOTATION"`
}

type eafAnnotation struct {
	ID       string `xml:"ANNOTATION_ID,attr"`
	From     string `xml:"TIME_SLOT_REF1,attr"`
	To       string `xml:"TIME_SLOT_REF2,attr"`
	Ref      string `xml:"ANNOTATION_REF,attr"`
	Previous string `xml:"PREVIOUS_ANNOTATION,attr"`
	Value    string `xml:"ANNOTATION_VALUE"`
}

func readELAN(src text.Source) (*transcript, error) {
	r, err := src.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // src has decoded it
	var file eaf
	if err := decoder.Decode(&file); fault.KindOf(err) == fault.Invalid {
		return nil, err
	} else if err != nil {
		cause := err.Error()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			cause = syntax.Msg
		}
		line, _ := decoder.InputPos()
		return nil, src.Errorf(line, "this is not a whole ELAN file (%s); save it again from ELAN", cause)
	}
	t, err := file.transcript()
	if err != nil {
		return nil, fault.Invalidf("%s: %w; open it in ELAN and save it again", src.Name, err)
	}
	return t, nil
}

func (f *eaf) transcript() (*transcript, error) {
	if units := f.Header.Units; units != "" && units != "milliseconds" {
		return nil, fault.Invalidf("its times are in %s, not milliseconds", units)
	}
	t, origin := &transcript{media: []string{localPath(f.Header.File)}}, int64(0)
	if media := f.Header.Media; len(media) > 0 { // the first is ELAN's master
		t.media, origin = []string{localPath(media[0].URL), localPath(media[0].Relative)}, media[0].Origin
	}
	times, err := f.timeline(origin)
	if err != nil {
		return nil, err
	}
	parents := chains{}
	participants := map[string]string{}
	for _, from := range f.Tiers {
		if participants[from.ID] = strings.TrimSpace(from.Participant); participants[from.ID] == "" && from.Parent != "" {
			parents[from.ID] = link{from.Parent, 1}
		}
	}
	for _, from := range f.Tiers {
		to := &tier{name: from.ID, kind: from.Type, speaker: participants[parents.end(from.ID).id], symbolic: len(from.Referring) > 0}
		for _, kind := range f.Types {
			if kind.ID == from.Type {
				to.labels, to.associated = kind.Vocabulary != "", kind.Constraints == "Symbolic_Association"
			}
		}
		for _, a := range append(from.Aligned, from.Referring...) {
			in, err := times.interval(a)
			if err != nil {
				return nil, fault.Invalidf("annotation %s on tier %q %w", a.ID, from.ID, err)
			}
			to.intervals = append(to.intervals, in)
		}
		t.tiers = append(t.tiers, to)
	}
	return t, nil
}

// localPath turns a file URL into a path. ELAN escapes some URLs and not others.
func localPath(address string) string {
	path, isFile := strings.CutPrefix(address, "file:")
	if !isFile && strings.Contains(address, "://") {
		return address
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	if strings.HasPrefix(path, "///") {
		path = path[2:]
	}
	if len(path) > 2 && path[0] == '/' && path[2] == ':' { // a drive of Windows
		path = path[1:]
	}
	return path
}

// chains leads from each id to another.
type chains map[string]link

type link struct {
	id    string
	steps int
}

// end follows a chain, and shortens it for the next time. A cycle ends where it closes.
func (c chains) end(id string) link {
	next, ok := c[id]
	if !ok {
		return link{id: id}
	}
	delete(c, id)
	last := c.end(next.id)
	c[id] = link{last.id, last.steps + next.steps}
	return c[id]
}

// timeline gives annotations their times. None is made up: where a slot has no
// time, an annotation takes the least stretch that is known to hold it.
type timeline struct {
	slots             map[string]corpus.Clip // the earliest and the latest that each can be
	earlier, later    chains                 // from a slot with no time, along its tier
	aligned           map[string]eafAnnotation
	parents, previous chains
}

func (f *eaf) timeline(origin int64) (*timeline, error) {
	t := &timeline{slots: map[string]corpus.Clip{}, earlier: chains{}, later: chains{}, aligned: map[string]eafAnnotation{}, parents: chains{}, previous: chains{}}
	last, waiting := float64(origin)/1000, []string{}
	for _, slot := range f.Slots {
		if slot.Value == "" {
			t.slots[slot.ID], waiting = corpus.Clip{Start: last, End: last}, append(waiting, slot.ID)
			continue
		}
		ms, err := strconv.ParseUint(strings.TrimSpace(slot.Value), 10, 53)
		if err != nil {
			return nil, fault.Invalidf("time slot %s has the value %q, which is no number of milliseconds", slot.ID, slot.Value)
		}
		last = (float64(ms) + float64(origin)) / 1000
		for _, id := range waiting {
			t.slots[id] = corpus.Clip{Start: min(t.slots[id].Start, last), End: max(t.slots[id].End, last)}
		}
		t.slots[slot.ID], waiting = corpus.Clip{Start: last, End: last}, waiting[:0]
	}
	untimed := map[string]bool{}
	for _, slot := range f.Slots {
		untimed[slot.ID] = slot.Value == ""
	}
	for _, tier := range f.Tiers {
		for _, a := range tier.Aligned {
			t.aligned[a.ID] = a
			if untimed[a.To] {
				t.earlier[a.To] = cmp.Or(t.earlier[a.To], link{a.From, 1})
			}
			if untimed[a.From] {
				t.later[a.From] = cmp.Or(t.later[a.From], link{a.To, 1})
			}
		}
		for _, a := range tier.Referring {
			t.parents[a.ID] = link{a.Ref, 1}
			if a.Previous != "" {
				t.previous[a.ID] = link{a.Previous, 1}
			}
		}
	}
	return t, nil
}

func (t *timeline) interval(a eafAnnotation) (interval, error) {
	in, timed := interval{value: a.Value}, a
	if a.Ref != "" {
		var ok bool
		if timed, ok = t.aligned[t.parents.end(a.ID).id]; !ok {
			return in, fault.Invalidf("refers to %s, which leads to no annotation that has times", a.Ref)
		}
		in.parent = timed.ID
	}
	from := t.earlier.end(timed.From)
	start, hasStart := t.slots[from.id]
	end, hasEnd := t.slots[t.later.end(timed.To).id]
	switch in.Clip, in.order = (corpus.Clip{Start: start.Start, End: end.End}), from.steps; {
	case !hasStart || !hasEnd:
		return in, fault.Invalidf("names a time slot that the file lacks")
	case in.End < in.Start:
		return in, fault.Invalidf("ends before it starts")
	}
	// Parts of parts follow the order of the file, and parts of one whole their own.
	if a.Ref == timed.ID {
		in.order = in.order<<20 + t.previous.end(a.ID).steps
	}
	return in, nil
}
