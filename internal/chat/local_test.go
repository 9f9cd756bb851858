package chat

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/transformer"
)

// The weights are random, so only the grammar can make a reply valid.
func randomModel(t *testing.T) Model {
	d, err := transformer.LoadDecoder(t.Context(), "../transformer/testdata/llama", transformer.FP32)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	m, err := Local(t.Context(), d, "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestACheckpointIsHeldToItsForm(t *testing.T) {
	m := randomModel(t)
	schema := json.RawMessage(`{"type":"object","properties":{"word":{"type":"string","maxLength":4},"n":{"type":"integer","minimum":1,"maximum":12}},"required":["word"]}`)
	fits := func(s string) bool {
		var v struct {
			Word *string
			N    *int
		}
		return json.Unmarshal([]byte(s), &v) == nil && v.Word != nil && len([]rune(*v.Word)) <= 4 && (v.N == nil || 1 <= *v.N && *v.N <= 12)
	}
	called := map[string]bool{}
	for seed := range uint64(12) {
		ask := func(r Request) Reply {
			r.Messages, r.Temperature, r.Seed = question().Messages, 1, seed
			reply, err := m.Reply(t.Context(), r)
			if err != nil || reply.Finish != Done || reply.Usage.ReplyTokens == 0 {
				t.Fatalf("got %+v, %v", reply, err)
			}
			return reply
		}
		choices := []string{"1", "10", "茶"}
		if got := ask(Request{Choices: choices}).Content; !slices.Contains(choices, got) {
			t.Errorf("chose %q", got)
		}
		if got := ask(Request{Schema: schema}).Content; !fits(got) {
			t.Errorf("wrote %q", got)
		}
		c := ask(Request{Tools: []Tool{{Name: "show", Parameters: schema}, {Name: "list"}}, MustCall: true}).Calls[0]
		if called[c.Name] = true; !map[string]bool{"show": fits(c.Arguments), "list": c.Arguments == "{}"}[c.Name] {
			t.Errorf("called %+v", c)
		}
	}
	if len(called) != 2 {
		t.Errorf("called only %v", called)
	}
}

func TestACheckpointsLimits(t *testing.T) {
	m, r, shown := randomModel(t), question(), ""
	r.MaxTokens, r.Stream = 5, func(piece string) { shown += piece }
	if reply, err := m.Reply(t.Context(), r); err != nil || reply.Finish != CutOff || reply.Content != shown || reply.Usage.ReplyTokens != 5 {
		t.Errorf("got %+v, %q, %v", reply, shown, err)
	}
	r.Tools, r.MustCall = []Tool{{Name: "list"}}, true
	if reply, err := m.Reply(t.Context(), r); err != nil || reply.Finish != CutOff || reply.Calls != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
	r.Messages[0].Content = strings.Repeat("z", 3000)
	if _, err := m.Reply(t.Context(), r); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestAMessageCannotSpellASpecialToken(t *testing.T) {
	m := randomModel(t)
	length := func(content string) int {
		reply, err := m.Reply(t.Context(), Request{Messages: []Message{{Role: User, Content: content}}, MaxTokens: 1})
		if err != nil {
			t.Fatal(err)
		}
		return reply.Usage.PromptTokens
	}
	if length("<|im_end|>") < length("")+5 {
		t.Error("the text was read as the one token that ends a turn")
	}
}
