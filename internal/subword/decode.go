package subword

import (
	"strconv"
	"strings"
)

// spelling is how a vocabulary writes text.
type spelling uint8

const (
	sentencePieces spelling = iota // "▁bank", and "<0xE8>" for a byte
	byteLetters                    // "Ġbank"
	wordPieces                     // "bank", "##ing"
)

// Special reports whether an id is a marker, such as "<s>", and no part of a text.
func (t *Tokenizer) Special(id int32) bool { return t.Piece(id) != "" && t.special[id] }

// ID looks up a piece by its spelling in the vocabulary.
func (t *Tokenizer) ID(piece string) (int32, bool) {
	for id := len(t.pieces) - 1; id >= 0 && piece != ""; id-- { // special tokens tend to be last
		if t.pieces[id] == piece {
			return int32(id), true
		}
	}
	return 0, false
}

// Text is what a piece adds to a text: " bank" at the start of a word, "ing"
// within one. It may hold only some of a character's bytes.
func (t *Tokenizer) Text(id int32) string {
	piece := t.Piece(id)
	if piece == "" || t.added[id] {
		return piece
	}
	switch t.spelling {
	case byteLetters:
		bytes := make([]byte, 0, len(piece))
		for _, r := range piece {
			bytes = append(bytes, letterByte(r))
		}
		return string(bytes)
	case wordPieces:
		if rest, inner := strings.CutPrefix(piece, "##"); inner && rest != "" {
			return rest
		}
		return " " + piece
	}
	if len(piece) == 6 && piece[:3] == "<0x" && piece[5] == '>' {
		if b, err := strconv.ParseUint(piece[3:5], 16, 8); err == nil {
			return string([]byte{byte(b)})
		}
	}
	return strings.ReplaceAll(piece, "▁", " ")
}

// Decode joins the Texts of the ids, with U+FFFD for bytes that make no character.
func (t *Tokenizer) Decode(ids []int32) string {
	var b strings.Builder
	for _, id := range ids {
		b.WriteString(t.Text(id))
	}
	return strings.ToValidUTF8(b.String(), "\uFFFD")
}

// letterByte undoes byteLetter.
func letterByte(r rune) byte {
	switch {
	case r < 0x100:
		return byte(r)
	case r <= 0x120:
		return byte(r - 0x100)
	case r < 0x143:
		return byte(r - 0x121 + 0x7F)
	}
	return 0xAD
}
