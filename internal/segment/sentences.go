package segment

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Piece is a sentence before analysis.
type Piece struct {
	Text           string // not empty, with no line end, and no space at either end
	Line           int    // where it begins, from 1
	ParagraphStart bool   // it is the first, or follows a blank line
}

// lookahead is the most bytes that sentenceEnd needs in order to decide.
const lookahead = 2 * MaxSentence * utf8.UTFMax

// Sentences yields the English and Chinese sentences of r, which is UTF-8 with
// "\n" line ends, as text.Source.Open gives. Only white space is dropped.
// Memory does not grow with the input. An error ends the sequence.
func Sentences(r io.Reader, ends LineEnds) iter.Seq2[Piece, error] {
	return func(yield func(Piece, error) bool) {
		s := splitter{ends: ends, yield: yield, paragraph: true}
		// A record of JSON Lines is short, and should not pay for a file's buffer.
		size := 2 * lookahead
		if short, ok := r.(*strings.Reader); ok {
			size = min(size, short.Len()+1)
		}
		in := bufio.NewReaderSize(r, size)
		for number := 1; !s.stopped; {
			part, err := in.ReadSlice('\n')
			if errors.Is(err, bufio.ErrBufferFull) {
				s.longLine(string(part), number)
				continue
			}
			if err != nil && !errors.Is(err, io.EOF) {
				if s.endParagraph(); !s.stopped {
					yield(Piece{}, err)
				}
				return
			}
			s.line(string(part), number)
			if err != nil {
				s.endParagraph()
				return
			}
			number++
		}
	}
}

// splitter passes lines through two stages. They are held until their ends
// can be judged; then they are pending until their sentences can be.
type splitter struct {
	ends    LineEnds
	yield   func(Piece, error) bool
	stopped bool

	held      []string // consecutive lines, trimmed
	firstHeld int      // the number of held[0]
	wrapping  wrapping
	inLong    bool // part of a line has gone straight to pending

	pending   []byte
	starts    []lineStart
	paragraph bool
}

type lineStart struct{ offset, number int }

func (s *splitter) line(line string, number int) {
	if s.inLong {
		s.inLong = false
		s.add(strings.TrimRightFunc(line, unicode.IsSpace), number)
		s.besideLongLine()
		return
	}
	if line = strings.TrimSpace(line); line == "" {
		s.endParagraph()
		return
	}
	if len(s.held) == 0 {
		s.firstHeld = number
	}
	if s.held = append(s.held, line); len(s.held) > judgedTogether {
		s.release()
	}
}

// longLine takes a part of a line that is too long to be wrapped prose.
func (s *splitter) longLine(part string, number int) {
	if !s.inLong {
		s.releaseAll()
		s.besideLongLine()
	}
	s.inLong = true
	s.add(part, number)
}

func (s *splitter) besideLongLine() {
	if s.ends == Join {
		s.pending = append(s.pending, ' ')
	} else {
		s.emit(0)
	}
}

// release moves on the held lines but the last, whose end cannot be judged yet.
func (s *splitter) release() {
	if len(s.held) < 2 {
		return
	}
	if s.ends != Break && s.ends != Join {
		s.wrapping = s.wrapping.judge(s.held)
	}
	for i, next := range s.held[1:] {
		line := s.held[i]
		s.add(line, s.firstHeld+i)
		if s.ends == Join || s.wrapping.joins(line, next) {
			s.pending = append(s.pending, joint(line, next)...)
		} else {
			s.emit(0)
		}
	}
	last := len(s.held) - 1
	s.held, s.firstHeld = append(s.held[:0], s.held[last]), s.firstHeld+last
}

func (s *splitter) releaseAll() {
	if s.release(); len(s.held) > 0 {
		s.add(s.held[0], s.firstHeld)
		s.held = s.held[:0]
	}
}

func (s *splitter) endParagraph() {
	s.releaseAll()
	s.emit(0)
	s.paragraph = true
}

func (s *splitter) add(part string, number int) {
	s.starts = append(s.starts, lineStart{len(s.pending), number})
	if s.pending = append(s.pending, part...); len(s.pending) > 2*lookahead {
		s.emit(lookahead)
	}
}

// emit yields sentences until at most keep bytes are pending.
func (s *splitter) emit(keep int) {
	all := string(s.pending)
	rest, line := all, 0
	for {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		for line+1 < len(s.starts) && s.starts[line+1].offset <= len(all)-len(rest) {
			line++
		}
		if len(rest) <= keep || s.stopped {
			break
		}
		end := sentenceEnd(rest)
		s.stopped = !s.yield(Piece{strings.TrimRightFunc(rest[:end], unicode.IsSpace), s.starts[line].number, s.paragraph}, nil)
		rest, s.paragraph = rest[end:], false
	}
	if rest == "" {
		line = len(s.starts)
	}
	s.pending, s.starts = append(s.pending[:0], rest...), append(s.starts[:0], s.starts[line:]...)
	for i := range s.starts {
		s.starts[i].offset -= len(all) - len(rest)
	}
}
