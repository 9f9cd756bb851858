package subword

import (
	"slices"
	"strings"
	"testing"

	"yuyi/internal/fault"
)

func TestRefusals(t *testing.T) {
	with := func(part string) string { return vary("bpe", decode[component]("{"+part+"}")) }
	edited := func(base, from, to string) string { return strings.Replace(fixture(base), from, to, 1) }
	regex := func(source string) string {
		return with(`"normalizer": {"type": "Replace", "content": "", "pattern": {"Regex": "` + source + `"}}`)
	}
	for kind, files := range map[fault.Kind]map[string]string{
		fault.Unsupported: {
			`normaliser "Nmt"`:               with(`"normalizer": {"type": "Sequence", "normalizers": [{"type": "Nmt"}]}`),
			`pre-tokeniser "UnicodeScripts"`: with(`"pre_tokenizer": {"type": "UnicodeScripts"}`),
			`post-processor "Novel"`:         with(`"post_processor": {"type": "Novel"}`),
			`model "WordLevel"`:              with(`"model": {"vocab": {"a": 0}, "unk_token": "a"}`),
			`behaviour "Novel"`:              with(`"pre_tokenizer": {"type": "Punctuation", "behavior": "Novel"}`),
			"BPE with dropout":               edited("bpe", `"BPE"`, `"BPE", "dropout": 0.1`),
			"BPE with end_of_word_suffix":    edited("bpe", `"BPE"`, `"BPE", "end_of_word_suffix": "</w>"`),
			"Unigram with byte_fallback":     edited("unigram", `"Unigram"`, `"Unigram", "byte_fallback": true`),
			"Unigram without unk_id":         edited("unigram", `"unk_id": 2`, `"unk_id": null`),
			`prepend_scheme "last"`:          edited("unigram", `"always"`, `"last"`),
			"`a(?!b)`":                       regex(`a(?!b)`),
			"`\\w+`":                         regex(`\\w+`),
			"`a*`":                           regex(`a*`),
			"`[a[b]]`":                       regex(`[a[b]]`),
		},
		fault.Damaged: {
			"cut short after 0 bytes":     "",
			"not a tokeniser in JSON":     "version https://git-lfs.github.com/spec/v1\n",
			"no vocabulary":               `{"hidden_size": 384}`,
			`"lowercase" is missing`:      edited("wordpiece", `"lowercase"`, `"lower"`),
			`"lowercase" is malformed`:    edited("wordpiece", `"lowercase": true`, `"lowercase": "yes"`),
			`piece "[?]" is used`:         edited("wordpiece", `"unk_token": "[UNK]"`, `"unk_token": "[?]"`),
			"ids from 0 to 2000000000":    edited("wordpiece", `"the": 3`, `"the": 2000000000`),
			"found string, wanted number": edited("wordpiece", `"the": 3`, `"the": "3"`),
			"template's id 99":            edited("wordpiece", `"ids": [1]`, `"ids": [99]`),
			`piece "az" is used`:          edited("bpe", `"a n"`, `"a z"`),
			"needs two pieces":            edited("bpe", `"a n"`, `"an"`),
			"unk_id 99":                   edited("unigram", `"unk_id": 2`, `"unk_id": 99`),
			"precompiled_charsmap is cut": with(`"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAQAAAAAAAAA"}`),
		},
	} {
		for message, content := range files {
			if _, err := loadString(t, content); err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), message) {
				t.Errorf("got %v, want kind %d with %s", err, kind, message)
			}
		}
	}
	if _, err := Load("testdata/absent.json"); fault.KindOf(err) != fault.NotFound {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestCutShort(t *testing.T) {
	for _, name := range []string{"wordpiece", "bpe", "unigram"} {
		whole := strings.TrimSpace(fixture(name))
		for n := len(whole) - 1; n > 0; n -= 7 {
			if _, err := loadString(t, whole[:n]); fault.KindOf(err) != fault.Damaged || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%s, %d bytes: %v", name, n, err)
			}
		}
	}
}

func TestSameResultHoweverSaved(t *testing.T) {
	const s = "The banks, they're banking"
	for name, kind := range map[string]string{"wordpiece": "WordPiece", "bpe": "BPE", "unigram": "Unigram"} {
		content := fixture(name)
		want := must(loadString(t, content)).Encode(s)
		for form, saved := range map[string]string{
			"Windows": "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n"),
			"no type": strings.Replace(content, `"type": "`+kind+`", `, "", 1),
			"limits":  vary(name, decode[component](`{"truncation": {"max_length": 2}, "padding": {"strategy": {"Fixed": 128}}}`)),
		} {
			if got := must(loadString(t, saved)).Encode(s); !slices.Equal(got, want) {
				t.Errorf("%s, %s: got %v, want %v", name, form, got, want)
			}
		}
	}
}

// The first score is one that Hugging Face's library changes by loading and saving it.
func TestScoresRoundAsInRust(t *testing.T) {
	for s, want := range map[string]float64{"-9.671821594238281": -9.67182159423828, "-3": -3, "-2.5e-1": -0.25} {
		if got := must(parseScore(s)); got != want {
			t.Errorf("%s: got %v, want %v", s, got, want)
		}
	}
}
