package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/chat/grammar"
	"yuyi/internal/fault"
	"yuyi/internal/transformer"
	"yuyi/internal/transformer/generate"
)

// local answers one request at a time, in one session, so that a prompt which
// begins as the last one did is read only from where they part.
type local struct {
	decoder *transformer.Decoder
	idle    chan *transformer.Session
	texts   []string // of each token; "" for a special one
	// defuse breaks up the special tokens that a message spells out, or a quoted passage could end its turn and forge another.
	defuse *strings.Replacer
	info   Info
}

// Local is a checkpoint as a chat model. The revision tells a folder's weights from those that it held before.
func Local(ctx context.Context, d *transformer.Decoder, revision string) (Model, error) {
	if _, err := d.ChatTemplate(ctx); err != nil {
		return nil, err
	}
	l := &local{decoder: d, idle: make(chan *transformer.Session, 1), texts: make([]string, d.Tokenizer().Size())}
	l.info = Info{Model: d.Name(), Precision: string(d.Precision()), Revision: revision, Context: d.Context()}
	var broken []string
	for id := range l.texts {
		if text := d.Tokenizer().Text(int32(id)); d.Tokenizer().Special(int32(id)) {
			_, first := utf8.DecodeRuneInString(text)
			broken = append(broken, text, text[:first]+" "+text[first:])
		} else {
			l.texts[id] = text
		}
	}
	l.defuse = strings.NewReplacer(broken...)
	l.idle <- d.NewSession()
	return l, nil
}

func (l *local) Info() Info { return l.info }

// form is the grammar of a request's content or, if it has tools, of a call. It is nil for free text.
func form(r Request) (*grammar.State, error) {
	switch {
	case len(r.Tools) > 0:
		schemas := map[string]json.RawMessage{}
		for _, t := range r.Tools {
			schemas[t.Name] = t.declared().Parameters
		}
		return grammar.Call(schemas)
	case r.Schema != nil:
		return grammar.Schema(r.Schema)
	}
	return grammar.OneOf(r.Choices), nil
}

func (l *local) Reply(ctx context.Context, r Request) (Reply, error) {
	state, err := form(r)
	if err != nil {
		return Reply{}, err
	}
	chat := transformer.Chat{Variables: map[string]any{"enable_thinking": false}}
	for _, m := range plainTurns(r) {
		m.Content = l.defuse.Replace(m.Content)
		chat.Messages = append(chat.Messages, m)
	}
	prompt, err := l.decoder.ChatPrompt(ctx, chat)
	if err != nil {
		return Reply{}, err
	}
	if len(prompt) >= l.decoder.Context() {
		return Reply{}, fault.Invalidf("%w: it has %d tokens, and %s reads %d; shorten it", ErrTooLong, len(prompt), l.info.Model, l.decoder.Context())
	}
	w := &writing{local: l, Request: r, ids: prompt, left: cmp.Or(r.MaxTokens, DefaultMaxTokens)}
	select {
	case w.session = <-l.idle:
		defer func() { l.idle <- w.session }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	began := time.Now()
	reply, err := w.reply(ctx, state)
	reply.Role, reply.Usage = Assistant, Usage{len(prompt), w.written, time.Since(began).Seconds()}
	return reply, err
}

// writing is one reply in the making.
type writing struct {
	*local
	Request
	session       *transformer.Session
	ids           []int32 // the prompt
	written, left int
}

func (w *writing) show(piece string) {
	if w.Stream != nil && piece != "" {
		w.Stream(piece)
	}
}

func (w *writing) reply(ctx context.Context, state *grammar.State) (reply Reply, err error) {
	if len(w.Tools) == 0 && state != nil {
		reply.Content, reply.Finish, err = w.constrained(ctx, state)
		w.show(reply.Content)
		return reply, err
	}
	if !w.MustCall || len(w.Tools) == 0 {
		var o generate.Options
		if len(w.Tools) > 0 {
			o.Stop = []string{callOpen}
		}
		result, err := w.generate(ctx, o, func(t generate.Token) { w.show(t.Text) })
		if reply.Content, reply.Finish = result.Text, CutOff; result.Finish == generate.End {
			reply.Finish = Done
		}
		if err != nil || result.Finish != generate.Stopped {
			return reply, err
		}
	}
	opening := `{"name":`
	w.ids = slices.Concat(w.ids, w.decoder.Subwords(reply.Content+callOpen+"\n"+opening))
	if reply.Finish = CutOff; w.left <= 0 || len(w.ids) >= w.decoder.Context() {
		return reply, nil
	}
	var rest string
	if rest, reply.Finish, err = w.constrained(ctx, state.After(opening)); err != nil || reply.Finish != Done {
		return reply, err
	}
	reply.Calls = writtenCall(w.Request, opening+rest)
	return reply, nil
}

func (w *writing) generate(ctx context.Context, o generate.Options, each func(generate.Token)) (generate.Result, error) {
	o.MaxTokens, o.Temperature, o.Seed = w.left, w.Temperature, w.Seed
	result, err := generate.Text(ctx, w.session, w.ids, o, func(t generate.Token) error {
		each(t)
		return nil
	})
	w.written, w.left = w.written+len(result.IDs), w.left-len(result.IDs)
	return result, err
}

// constrained writes a text of a grammar. Where that is complete, a mark or a space ends it as the
// end token does. Else a model that means "1." would have to go on to the choice "10".
func (w *writing) constrained(ctx context.Context, state *grammar.State) (string, Finish, error) {
	var text strings.Builder
	over := false
	after := func(id int32) *grammar.State {
		if int(id) >= len(w.texts) || w.texts[id] == "" {
			return nil
		}
		return state.After(w.texts[id])
	}
	allow := func(id int32) bool {
		if over || int(id) >= len(w.texts) {
			return false
		}
		first, _ := utf8.DecodeRuneInString(w.texts[id])
		return after(id) != nil || state.Complete() && (slices.Contains(w.decoder.Ends(), id) || unicode.IsSpace(first) || unicode.IsPunct(first))
	}
	_, err := w.generate(ctx, generate.Options{Allow: allow}, func(t generate.Token) {
		if next := after(t.ID); next != nil && !over {
			text.WriteString(w.texts[t.ID])
			state, over = next, next.Ended()
		} else {
			over = true
		}
	})
	if !state.Complete() {
		return strings.ToValidUTF8(text.String(), ""), CutOff, err
	}
	return text.String(), Done, err
}
