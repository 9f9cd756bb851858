package english

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// A "|" stands for a cut with no space.
func TestTokens(t *testing.T) {
	for _, want := range []string{
		"I do|n't|, ca|n’t and wo|n't|; she|'s sure they|’d|'ve been the boys|' and O'Neill|'s|.",
		"can|not gon|na do|nt I|m IM its",
		"a well|-|known e-mail to non-members|, co-op and|/|or 15|-|year|-|old|--|no",
		"(|see https://example.com/a_(b)?x=1&y=2|)|, www.example.org|. Or a.b-c@example.co.uk|!",
		"$|5,000.50|, 3|% at 10:30|pm on 1/2/2024 or 2024-01-31|, 1990|-|95|, 555-1234|, the '90s|, .5 and 1|,|2",
		"Mr. J. Wu of AT&T|, Inc. in the U.S.|'s No. 5|, etc|.",
		"I said no|. It ended|.|Then notes.txt|... what|?! :-) @bo #tag",
		"“|Hi|”|, '|she said|' 'em",
		"cafe\u0301 naïve co\u00ADop 👩‍👩‍👧|👍🏽|🇹🇼|🇺🇸|! 1️⃣ #️⃣ ok|❤️|中文字|x",
	} {
		in := strings.ReplaceAll(want, "|", "")
		var got strings.Builder
		end := 0
		for _, span := range Tokens(in) {
			if span.Start > end {
				got.WriteByte(' ')
			} else if end > 0 {
				got.WriteByte('|')
			}
			got.WriteString(span.Of(in))
			end = span.End
		}
		if got.String() != want {
			t.Errorf("got  %s\nwant %s", got.String(), want)
		}
	}
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	bits := rapid.SampledFrom([]string{
		"a", "n't", "’s", "'", "5", "km", " ", ".", "-", "@", "#", "://", "www.", "(", ")", ":", "/", "_", "U.S", "gave", "up", "New York",
		"\u0301", "\u200D", "\u200B", "\u00AD", "\u0600", "\uFE0F", "😀", "中", "İ", "\t", "men", "ies",
	})
	return strings.Join(rapid.SliceOf(rapid.OneOf(bits, bits, bits, rapid.StringN(1, 2, -1))).Draw(t, "bits"), "")
})

func TestTokensCoverTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, end := anyText.Draw(t, "text"), 0
		for _, span := range Tokens(s) {
			if span.Start < end || span.End <= span.Start || strings.TrimFunc(s[end:span.Start], isSpace) != "" ||
				!utf8.ValidString(span.Of(s)) || strings.ContainsFunc(span.Of(s), isSpace) {
				t.Fatalf("bad token %v after %d", span, end)
			}
			end = span.End
		}
		if strings.TrimFunc(s[end:], isSpace) != "" {
			t.Fatalf("%q is lost", s[end:])
		}
	})
}
