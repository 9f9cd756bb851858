// Package recording reads transcripts that are aligned in time: ELAN, Praat's
// TextGrid, SRT, WebVTT and tables with times.
//
// Each becomes tiers of intervals. Every interval is kept as an annotation, and
// the tiers of speech also become the text of a document that has no tokens yet.
package recording

import (
	"context"
	"iter"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// The formats that Read takes. A table goes through NewTable.
const (
	ELAN     = "elan"
	TextGrid = "textgrid"
	SRT      = "srt"
	WebVTT   = "vtt"
)

// Options are the flags for recordings. Requests embed them.
type Options struct {
	Tier     []string "json:\"tier\" doc:\"in a recording, the speech is on `TIER`; repeat it for several, or use * as in '*@words'\""
	Media    string   "json:\"media\" doc:\"the audio or video `FILE` of a transcript that names none\""
	TimeUnit string   "json:\"time_unit\" enum:\"s,ms\" doc:\"`UNIT` of a timed table's plain numbers\""
}

// Extensions lists those of the formats, in lower case.
func Extensions() []string { return []string{".eaf", ".textgrid", ".srt", ".vtt"} }

// Detect returns the format that a file's extension, or else the start of its
// decoded text, points to. It is "" for any other file.
func Detect(ext, head string) string {
	head = strings.TrimSpace(head)
	number, rest, _ := strings.Cut(head, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	switch {
	case ext == ".eaf" || strings.HasPrefix(head, "<") && strings.Contains(head, "<ANNOTATION_DOCUMENT"):
		return ELAN
	case ext == ".textgrid" || strings.HasPrefix(head, `File type = "ooTextFile`):
		return TextGrid
	case ext == ".vtt" || strings.HasPrefix(head, "WEBVTT"):
		return WebVTT
	case ext == ".srt" || isDigits(strings.TrimSpace(number)) && strings.Contains(second, "-->"):
		return SRT
	}
	return ""
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// Read yields the one document of a transcript, without an id. An error ends the sequence.
func Read(ctx context.Context, src text.Source, format string, o Options) iter.Seq2[*corpus.Document, error] {
	return func(yield func(*corpus.Document, error) bool) {
		yield(nil, fault.Errorf(fault.Unsupported, "%s: %s cannot be read yet", src.Name, format))
	}
}
