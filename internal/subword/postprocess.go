package subword

import (
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/text"
)

type postProcessor struct {
	before, after   []int32
	trims           bool // spans leave out a piece's outer spaces
	keepsFirstSpace bool // the space before the first word was added, so is not in its span
}

func (l *loader) postProcessor(c component, p *postProcessor) {
	switch name := need[string](l, c, "type"); name {
	case "Sequence":
		for _, part := range need[[]component](l, c, "processors") {
			l.postProcessor(part, p)
		}
	case "TemplateProcessing":
		l.template(c, p)
	case "BertProcessing":
		l.clsAndSep(c, p)
	case "RobertaProcessing":
		l.clsAndSep(c, p)
		l.trimming(c, p)
	case "ByteLevel":
		l.trimming(c, p)
	default:
		l.unsupported("the post-processor %q", name)
	}
}

func (l *loader) frame(p *postProcessor, before, after []int32) {
	if len(p.before)+len(p.after) > 0 {
		l.unsupported("a second template")
	}
	p.before, p.after = before, after
}

func (l *loader) clsAndSep(c component, p *postProcessor) {
	id := func(key string) []int32 {
		pair := need[[2]any](l, c, key)
		id, ok := pair[1].(float64)
		if !ok {
			l.damaged("%q is not a piece and its id", key)
		}
		return []int32{int32(id)}
	}
	l.frame(p, id("cls"), id("sep"))
}

func (l *loader) template(c component, p *postProcessor) {
	specials := need[component](l, c, "special_tokens")
	var ids []int32
	var places []int
	for _, item := range need[[]component](l, c, "single") {
		if item["Sequence"] != nil {
			places = append(places, len(ids))
			continue
		}
		name := need[string](l, need[component](l, item, "SpecialToken"), "id")
		ids = append(ids, need[[]int32](l, need[component](l, specials, name), "ids")...)
	}
	if len(places) != 1 {
		l.unsupported("a template that holds the text %d times", len(places))
		return
	}
	l.frame(p, slices.Clip(ids[:places[0]]), ids[places[0]:])
}

func (l *loader) trimming(c component, p *postProcessor) {
	if !need[bool](l, c, "trim_offsets") {
		return
	}
	if p.trims {
		l.unsupported("a second trim_offsets")
	}
	p.trims, p.keepsFirstSpace = true, need[bool](l, c, "add_prefix_space")
}

// trim takes a character off the span for each space at either end of the piece.
func (p *postProcessor) trim(source string, span text.Span, piece string, first bool) text.Span {
	isSpace := func(r rune) bool { return r == byteLetter(' ') || classOf(r)&space != 0 }
	leading := utf8.RuneCountInString(piece[:len(piece)-len(strings.TrimLeftFunc(piece, isSpace))])
	trailing := utf8.RuneCountInString(piece[len(strings.TrimRightFunc(piece, isSpace)):])
	if leading == 1 && p.keepsFirstSpace && (first || span.Start == 0) {
		leading = 0
	}
	for range leading {
		_, size := utf8.DecodeRuneInString(span.Of(source))
		span.Start += size
	}
	end := span.End
	for range trailing {
		if end == 0 {
			return span // as Hugging Face does with more spaces than there is text
		}
		_, size := utf8.DecodeLastRuneInString(source[:end])
		end -= size
	}
	span.End = max(span.Start, end)
	return span
}
