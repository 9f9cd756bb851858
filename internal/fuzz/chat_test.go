package fuzz

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/assist/rosetta"
	"yuyi/internal/chat"
	"yuyi/internal/ops"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
	"yuyi/internal/workbench"
)

// chatServer answers with whatever handler was stored last.
func chatServer(f *testing.F) (url string, handler *atomic.Pointer[http.HandlerFunc]) {
	handler = new(atomic.Pointer[http.HandlerFunc])
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*handler.Load())(w, r) }))
	f.Cleanup(s.Close)
	return s.URL, handler
}

const (
	oneModel = `{"data": [{"id": "m", "max_model_len": 2048}]}`
	secret   = "key-of-the-test"
)

// A reply is streamed as it is returned, and neither it nor an error shows the key.
func FuzzChatServer(f *testing.F) {
	url, handler := chatServer(f)
	f.Add(uint8(0), oneModel, `{"choices": [{"message": {"content": "a `+secret+`", "tool_calls": [{"id": "c", "function": {"name": "f", "arguments": {"a": 1}}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 3}}`)
	f.Add(uint8(1), `{"data": [{"id": "x", "meta": {"n_params": 1, "size": 2, "n_ctx": 512}}], "chat_template_caps": {"supports_tools": true}}`,
		`data: {"choices": [{"delta": {"content": "貓 key-of"}}]}`+"\n\n: ping\n\n"+
			`data: {"choices": [{"delta": {"content": "-the-test", "tool_calls": [{"index": 0, "id": "c", "function": {"name": "f", "arguments": "{\"a\""}}]}}]}`+"\n\n"+
			`data: {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"arguments": ": 1}"}}]}, "finish_reason": "stop"}]}`)
	f.Add(uint8(2), oneModel, `{"error": {"message": "`+secret+` is wrong", "code": "unsupported_value", "param": "temperature", "type": "x"}}`)
	f.Fuzz(func(t *testing.T, how uint8, models, body string) {
		handler.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := body
			switch w.Header().Set("X-Should-Retry", "false"); {
			case r.Method == http.MethodGet:
				answer = models
			case how%3 == 2 || strings.Contains(strings.ToLower(body), `"error"`): // with status 200 it would be asked for again, after a wait
				w.WriteHeader(http.StatusBadRequest)
			case how%3 == 1: // and so would a stream that breaks off
				w.Header().Set("Content-Type", "text/event-stream")
				answer += "\n\ndata: [DONE]\n\n"
			}
			_, _ = io.WriteString(w, answer)
		})))
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		var reply chat.Reply
		var streamed strings.Builder
		model, err := chat.Connect(ctx, chat.Endpoint{URL: url, Model: "m", Key: secret})
		if err == nil {
			reply, err = model.Reply(ctx, chat.Request{Stream: func(piece string) { streamed.WriteString(piece) }})
		}
		shown, _ := json.Marshal([]any{reply.Content, reply.Calls, streamed.String()})
		switch {
		case strings.Contains(string(shown), secret) || err != nil && strings.Contains(err.Error(), secret):
			t.Fatalf("the key is shown: %s, %v", shown, err)
		case err == nil && streamed.String() != reply.Content:
			t.Fatalf("%q is streamed, and %q returned", &streamed, reply.Content)
		case ctx.Err() == nil:
			refuses(t, err)
		}
	})
}

// Whatever a model calls and then says, the question gets an answer.
func FuzzToolCalls(f *testing.F) {
	w, _ := store(f)
	url, handler := chatServer(f)
	f.Add("senses", `{"word": "bank"}`, `Bank has 2 senses [1]. One is "sloping land" [2, 3].`)
	f.Add("related", `{"word": "dog", "relation": "hypernym"}`, "- A dog is an animal [1]\n")
	f.Add("sense_in_sentence", `{"word": "bank", "sentence": "dog on a bank"}`, "這是「河岸」。[1]")
	f.Add("corpus_freq", `{"name": "story", "words": ["bank"], "limit": 2}`, "It occurs three times (12.5%) [2].")
	f.Add("search", `{"name": "story", "query": "bank", "context": "s"}`, `See "The bank lent money." [3]`)
	f.Fuzz(func(t *testing.T, tool, arguments, words string) {
		var replies atomic.Int32
		handler.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			type object = map[string]any
			message := object{"content": words}
			if r.Method == http.MethodGet {
				_, _ = io.WriteString(w, oneModel)
				return
			} else if replies.Add(1) == 1 {
				message = object{"tool_calls": []object{{"function": object{"name": tool, "arguments": arguments}}}}
			}
			_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": message}}})
		})))
		r := ops.Defaults[workbench.AskRequest]()
		r.Question, r.Corpus, r.Tools, r.LLM, r.LLMNoCache = "Why is a dog on a bank?", "story", "all", url, true
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		reply, err := workbench.Ask.Call(ctx, w, r)
		if err == nil {
			err = reply.WriteJSON(io.Discard)
		}
		if ctx.Err() == nil && (err != nil || replies.Load() < 2) {
			t.Fatalf("after %d replies: %v", replies.Load(), err)
		}
	})
}

// parrot gives one reply to everything.
type parrot string

func (parrot) Info() chat.Info { return chat.Info{Model: "parrot"} }

func (p parrot) Reply(context.Context, chat.Request) (chat.Reply, error) {
	return chat.Reply{Role: chat.Assistant, Content: string(p), Finish: chat.Done}, nil
}

func FuzzPromptReplies(f *testing.F) {
	templates, err := prompt.ReadTemplates(text.Source{})
	if err != nil {
		f.Fatal(err)
	}
	items := []prompt.Item{
		{Task: prompt.WSD, Lang: "en", Word: "bank", Text: "a bank", Options: []string{"sloping land", "a house for money"}, Right: []string{"sloping land"}},
		{Task: prompt.QA, Lang: "zh", Text: "貓是什麼？", Options: []string{"動物", "1,200"}, Right: []string{"動物"}},
		{Task: prompt.QA, Lang: "en", Text: "How many?", Right: []string{"1200"}, Wrong: "3"},
		{Task: prompt.WSI, Lang: "en", Word: "bank", Text: "a bank\nthe bank", Groups: []string{"a", "b"}},
	}
	f.Add("<think>2?</think>**Answer:** (1) sloping land")
	f.Add("答案是：A。 1,200.0")
	f.Add(`1: A, 2 -> group B`)
	f.Add(`Here: {"pos": "noun", "definition": "a row", "genus": "noun", "examples": ["a bank of keys"], "hypernym": 2, "similar": 1, "antonym": 0}`)
	f.Fuzz(func(t *testing.T, reply string) {
		a := prompt.Asker{Model: parrot(strings.ToValidUTF8(reply, "?")), Templates: templates, Votes: 2}
		for _, item := range items {
			for _, strategy := range []prompt.Strategy{"zero-shot", "constrained", "self-consistency+push-back"} {
				o, err := a.Ask(t.Context(), strategy, &item, nil)
				if err != nil || !(0 <= o.Score && o.Score <= 1) || item.Options != nil && o.Answer != "" && !slices.Contains(item.Options, o.Answer) {
					t.Fatalf("%s reads %+v, %v", strategy, o, err)
				}
			}
		}
		brief, entries := prompt.Brief{Word: "bank", Lang: "en"}, []string{"row", "line"}
		if e, err := a.Draft(t.Context(), brief); err == nil && strings.TrimSpace(e.Definition) == "" {
			t.Fatalf("the draft is %+v", e)
		}
		relations, _ := a.Relate(t.Context(), brief, "a row", entries)
		if slices.ContainsFunc(relations, func(r prompt.Relation) bool { return r.Entry < 0 || r.Entry >= len(entries) }) {
			t.Fatalf("the relations are %+v", relations)
		}
	})
}

func FuzzPuzzleReplies(f *testing.F) {
	puzzle, err := rosetta.Read(text.String("a.txt", string(matching(f, `readers.txtar/puzzle\.txt$`)[0].Data)))
	if err != nil {
		f.Fatal(err)
	}
	tagger, err := english.Shipped()
	if err != nil {
		f.Fatal(err)
	}
	evidence, err := rosetta.Prepare(puzzle, english.New(tagger, nil))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`{"morphemes": [{"form": "mika", "gloss": "dog"}, {"form": "-t", "gloss": "SUBJECT"}], "order": ["subject", "object", "verb"]}`)
	f.Add("</think>So:\n**Final answer:** ronat dor = The bird sleeps.")
	f.Fuzz(func(t *testing.T, reply string) {
		a := rosetta.Asker{Model: parrot(strings.ToValidUTF8(reply, "?"))}
		answer, err := a.Translate(t.Context(), puzzle, puzzle.Questions[0], true)
		if err != nil || strings.Contains(answer, "\n") {
			t.Fatalf("the answer is %q, %v", answer, err)
		}
		if _, _, err := a.Search(t.Context(), evidence, rosetta.Tree{Depth: 1, Beam: 1, Branches: 1}); err != nil {
			t.Fatal(err)
		}
	})
}
