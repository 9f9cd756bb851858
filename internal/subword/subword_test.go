package subword

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// expected is written by bench/subword_fixtures.py from Hugging Face's library.
type expected struct {
	Texts []string `json:"texts"`
	Cases []struct {
		Name   string    `json:"name"`
		Base   string    `json:"base"`
		Parts  component `json:"parts"`
		Size   int       `json:"size"`
		Frame  []int32   `json:"frame"`
		Tokens []string  `json:"tokens"` // for each text
		Plain  string    `json:"plain"`  // for the last
	} `json:"cases"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](data string) T {
	var value T
	err := json.Unmarshal([]byte(data), &value)
	return must(value, err)
}

func fixture(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", name+".json"))))
}

func vary(base string, parts component) string {
	whole := decode[component](fixture(base))
	maps.Copy(whole, parts)
	return string(must(json.Marshal(whole)))
}

func loadString(t *testing.T, content string) (*Tokenizer, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// brief writes tokens as id:start-end, in code points.
func brief(s string, tokens []Token) string {
	var parts []string
	for _, token := range tokens {
		parts = append(parts, fmt.Sprintf("%d:%d-%d", token.ID, utf8.RuneCountInString(s[:token.Start]), utf8.RuneCountInString(s[:token.End])))
	}
	return strings.Join(parts, " ")
}

func TestEqualsHuggingFace(t *testing.T) {
	want := decode[expected](fixture("expected"))
	for _, c := range want.Cases {
		t.Run(c.Name, func(t *testing.T) {
			tokenizer := must(loadString(t, vary(c.Base, c.Parts)))
			if frame := slices.Concat(tokenizer.Frame()); !slices.Equal(frame, c.Frame) || tokenizer.Size() != c.Size {
				t.Errorf("frame %v and size %d, want %v and %d", frame, tokenizer.Size(), c.Frame, c.Size)
			}
			for i, s := range want.Texts {
				if got := brief(s, tokenizer.Encode(s)); got != c.Tokens[i] {
					t.Errorf("Encode(%+q)\n got %s\nwant %s", s, got, c.Tokens[i])
				}
			}
			s := want.Texts[len(want.Texts)-1]
			if got := brief(s, tokenizer.EncodePlain(s)); got != c.Plain {
				t.Errorf("EncodePlain(%+q)\n got %s\nwant %s", s, got, c.Plain)
			}
		})
	}
}

func TestPiecesAndFrame(t *testing.T) {
	tokenizer := must(Load("testdata/wordpiece.json"))
	before, after := tokenizer.Frame()
	const s = "銀 Banks"
	got := []string{tokenizer.Piece(before[0])}
	for _, token := range tokenizer.Encode(s) {
		got = append(got, tokenizer.Piece(token.ID)+"="+token.Of(s))
	}
	got = append(got, tokenizer.Piece(after[0]), tokenizer.Piece(-1), tokenizer.Piece(int32(tokenizer.Size())))
	if want := []string{"[CLS]", "銀=銀", "bank=Bank", "##s=s", "[SEP]", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	known := []string{" ", "a", "bank", "<s>", "</s>", "<mask>", "[SEP]", "\x01", "\u0301", "\u0323", "ﬁ", "한", "\xff", "\xe9\x8a"}
	return strings.Join(rapid.SliceOf(rapid.OneOf(rapid.SampledFrom(known), rapid.StringN(0, 3, -1))).Draw(t, "parts"), "")
})

func TestSpansAndPlainText(t *testing.T) {
	for _, c := range decode[expected](fixture("expected")).Cases {
		tokenizer := must(loadString(t, vary(c.Base, c.Parts)))
		rapid.Check(t, func(t *rapid.T) {
			s := anyText.Draw(t, "text")
			for _, token := range tokenizer.Encode(s) {
				if token.Start > token.End || token.End > len(s) || utf8.ValidString(s) && !utf8.ValidString(token.Of(s)) {
					t.Fatalf("%s: bad span %v", c.Name, token)
				}
			}
			for _, token := range tokenizer.EncodePlain(s) {
				if piece := tokenizer.Piece(token.ID); slices.Contains([]string{"<s>", "</s>", "<mask>", "[SEP]"}, piece) {
					t.Fatalf("%s: plain text gave %s", c.Name, piece)
				}
			}
		})
	}
}

func TestByteLevelLosesNothing(t *testing.T) {
	tokenizer := must(Load("testdata/bpe.json"))
	bytes := map[rune]byte{}
	for b := range 256 {
		bytes[byteLetter(byte(b))] = byte(b)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := anyText.Draw(t, "text")
		var got []byte
		for _, token := range tokenizer.EncodePlain(s) {
			for _, r := range tokenizer.Piece(token.ID) {
				got = append(got, bytes[r])
			}
		}
		if want := string([]rune(s)); string(got) != want {
			t.Fatalf("got %+q, want %+q", got, want)
		}
	})
}

// At this length a quadratic step would not finish.
func TestOneLongWord(t *testing.T) {
	const n = 1 << 20
	s := strings.Repeat("a", n)
	for name, count := range map[string]int{"wordpiece": 1, "bpe": n / 4, "unigram": n/2 + 1} {
		tokens := must(loadString(t, fixture(name))).Encode(s)
		if len(tokens) != count || tokens[0].Start != 0 || tokens[len(tokens)-1].End != n {
			t.Errorf("%s: %d tokens from %v to %v, want %d over the whole", name, len(tokens), tokens[0], tokens[len(tokens)-1], count)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	want := decode[expected](fixture("expected"))
	var group sync.WaitGroup
	for _, c := range want.Cases[:3] {
		tokenizer := must(loadString(t, fixture(c.Base)))
		for i, s := range want.Texts {
			group.Go(func() {
				for range 200 {
					if got := brief(s, tokenizer.Encode(s)); got != c.Tokens[i] {
						t.Errorf("%s: got %s, want %s", c.Name, got, c.Tokens[i])
						return
					}
				}
			})
		}
	}
	group.Wait()
}
