package cql

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/fault"
)

// scanner reads a query's smallest parts. It is always at the start of one,
// and reports errors by fault.Raise.
type scanner struct {
	top *Query
	at  int
}

func (s *scanner) rest() string { return s.top.source[s.at:] }

func (s *scanner) failAt(at int, format string, args ...any) {
	fault.Raise(s.top.Errorf(at, format, args...))
}

// wants reports that something else should stand here.
func (s *scanner) wants(what string) {
	found := "the query ends"
	if r, _ := utf8.DecodeRuneInString(s.rest()); s.peekName() != "" {
		found = "found " + s.peekName()
	} else if s.rest() != "" {
		found = fmt.Sprintf("found %c", r)
		if '！' <= r && r <= '～' {
			found += fmt.Sprintf(", the full-width form of %c,", r-'！'+'!')
		}
	}
	s.failAt(s.at, "%s where %s should be", found, what)
}

// advance passes n bytes, and the white space and comments after them.
func (s *scanner) advance(n int) {
	for s.at += n; ; {
		s.at = len(s.top.source) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
		if !s.sees("#") {
			return
		}
		comment, _, _ := strings.Cut(s.rest(), "\n")
		s.at += len(comment)
	}
}

func (s *scanner) sees(mark string) bool { return strings.HasPrefix(s.rest(), mark) }

func (s *scanner) take(mark string) bool {
	seen := s.sees(mark)
	if seen {
		s.advance(len(mark))
	}
	return seen
}

// takeAny takes the first of the marks that stands here, or returns "".
func (s *scanner) takeAny(marks ...string) string {
	for _, mark := range marks {
		if s.take(mark) {
			return mark
		}
	}
	return ""
}

func (s *scanner) need(mark string) {
	if !s.take(mark) {
		s.wants(mark)
	}
}

func (s *scanner) peekName() string {
	name := s.rest()
	for i, r := range name {
		if !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' && (r != '-' || i == 0) {
			return name[:i]
		}
	}
	return name
}

func (s *scanner) takeWord(word string) bool { return s.peekName() == word && s.take(word) }

func (s *scanner) name(what string) Name {
	name := Name{s.peekName(), s.at}
	if name.Text == "" {
		s.wants(what)
	}
	s.advance(len(name.Text))
	return name
}

// peekNumber returns the decimal number that stands here, or "". The label of 1.word is none.
func (s *scanner) peekNumber() string {
	rest := s.rest()
	after := strings.TrimLeft(strings.TrimPrefix(rest, "-"), "0123456789.")
	number := rest[:len(rest)-len(after)]
	next, _ := utf8.DecodeRuneInString(after)
	if _, err := strconv.ParseFloat(number, 64); err != nil || strings.HasSuffix(number, ".") || unicode.IsLetter(next) {
		return ""
	}
	return number
}

func (s *scanner) integer(least, most int) int {
	number := s.peekNumber()
	n, err := strconv.Atoi(number)
	if number == "" {
		s.wants("a number")
	} else if err != nil || n < least || n > most {
		s.failAt(s.at, "%s is no whole number from %d to %d", number, least, most)
	}
	s.advance(len(number))
	return n
}

// Word processors curl quotes.
const openers, closers = `"'“`, `"'”`

func (s *scanner) seesString() bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimPrefix(s.rest(), "l"))
	return strings.ContainsRune(openers, r)
}

// quoted returns what stands between quotes, with its backslashes.
func (s *scanner) quoted() Name {
	opener, size := utf8.DecodeRuneInString(s.rest())
	closer, _ := utf8.DecodeRuneInString(closers[strings.IndexRune(openers, opener):])
	body, escaped := s.rest()[size:], false
	for i, r := range body {
		if r == closer && !escaped {
			value := Name{body[:i], s.at}
			if end := size + i + utf8.RuneLen(r); strings.HasPrefix(s.rest()[end:], string(opener)) {
				s.failAt(s.at+end, `a quote follows a quote; put a space between two tokens, or write \%c for the mark itself`, opener)
			} else {
				s.advance(end)
			}
			return value
		}
		escaped = !escaped && r == '\\'
	}
	s.failAt(s.at, "this quote is never closed; add %c after the value", closer)
	return Name{}
}
