package subword

import (
	"slices"
	"unicode/utf8"
)

// A sink takes a stretch of text, which is never empty. It must neither change
// nor keep it.
type sink func(chars []char)

// A preTokenizer returns a sink that splits what it takes and passes the parts
// to next. Each encoder has sinks of its own, so they may own buffers.
type preTokenizer func(next sink) sink

func (l *loader) preTokenizers(c component) []preTokenizer {
	switch name := need[string](l, c, "type"); name {
	case "Sequence":
		return sequence(l, c, "pretokenizers", l.preTokenizers)
	case "BertPreTokenizer":
		return []preTokenizer{bertWords}
	case "WhitespaceSplit":
		return []preTokenizer{runs(letter | number | other)}
	case "Whitespace":
		return []preTokenizer{runs(wordChar, nonWordChar)}
	case "Punctuation":
		return []preTokenizer{l.splitAt(each(punctuation), optional(l, c, "behavior", "Isolated"), false)}
	case "Digits":
		behavior := "Contiguous"
		if need[bool](l, c, "individual_digits") {
			behavior = "Isolated"
		}
		return []preTokenizer{l.splitAt(each(numeric), behavior, false)}
	case "Split":
		return []preTokenizer{l.splitAt(l.pattern(c), need[string](l, c, "behavior"), need[bool](l, c, "invert"))}
	case "Metaspace":
		return []preTokenizer{l.metaspace(c)}
	case "ByteLevel":
		return l.byteLevel(c)
	default:
		l.unsupported("the pre-tokeniser %q", name)
		return nil
	}
}

// bertWords drops spaces and makes a word of each punctuation mark.
func bertWords(next sink) sink {
	return func(chars []char) {
		start := 0
		for i, c := range chars {
			class := classOf(c.r)
			if class&(space|punctuation) == 0 {
				continue
			}
			if start < i {
				next(chars[start:i])
			}
			if class&punctuation != 0 {
				next(chars[i : i+1])
			}
			start = i + 1
		}
		if start < len(chars) {
			next(chars[start:])
		}
	}
}

// runs makes a word of each run of one of the classes, and drops the rest.
func runs(kinds ...class) preTokenizer {
	return func(next sink) sink {
		return func(chars []char) {
			for start := 0; start < len(chars); {
				end := start
				for _, kind := range kinds {
					end = max(end, runEnd(chars, start, kind))
				}
				if start < end {
					next(chars[start:end])
				}
				start = max(end, start+1)
			}
		}
	}
}

// splitAt cuts text into delimiters and the stretches between them. The
// behaviour says which neighbours are joined again.
func (l *loader) splitAt(delimiters pattern, behavior string, invert bool) preTokenizer {
	joins := func(_, _ bool) bool { return false }
	switch behavior {
	case "Removed", "Isolated":
	case "MergedWithPrevious":
		joins = func(left, right bool) bool { return !left && right }
	case "MergedWithNext":
		joins = func(left, right bool) bool { return left && !right }
	case "Contiguous":
		joins = func(left, right bool) bool { return left == right }
	default:
		l.unsupported("the split behaviour %q", behavior)
	}
	removes := behavior == "Removed"
	return func(next sink) sink {
		return func(chars []char) {
			start, end, wasDelimiter := 0, 0, false
			flush := func() {
				if start < end && (!removes || !wasDelimiter) {
					next(chars[start:end])
				}
				start = end
			}
			advance := func(to int, isDelimiter bool) {
				if to == end {
					return
				}
				if !joins(wasDelimiter, isDelimiter) {
					flush()
				}
				end, wasDelimiter = to, isDelimiter
			}
			for from, to := range delimiters(chars) {
				advance(from, invert)
				advance(to, !invert)
			}
			advance(len(chars), invert)
			flush()
		}
	}
}

// metaspace writes spaces as a visible marker, which begins each word.
func (l *loader) metaspace(c component) preTokenizer {
	replacement := need[string](l, c, "replacement")
	marker, _ := utf8.DecodeRuneInString(replacement)
	if string(marker) != replacement {
		l.damaged("Metaspace's replacement %q is not one character", replacement)
	}
	scheme, splits := optional(l, c, "prepend_scheme", "always"), optional(l, c, "split", true)
	if !optional(l, c, "add_prefix_space", true) {
		scheme = "never"
	}
	if !slices.Contains([]string{"always", "first", "never"}, scheme) {
		l.unsupported("the prepend_scheme %q", scheme)
	}
	return func(next sink) sink {
		var word []char
		return func(chars []char) {
			word = slices.Grow(word[:0], len(chars)+1)
			if first := chars[0]; first.r != ' ' && first.r != marker && (scheme == "always" || scheme == "first" && first.at == 0) {
				word = append(word, char{marker, first.at})
			}
			for _, c := range chars {
				if c.r == ' ' {
					c.r = marker
				}
				if c.r == marker && splits && len(word) > 0 {
					next(word)
					word = word[:0]
				}
				word = append(word, c)
			}
			next(word)
		}
	}
}
