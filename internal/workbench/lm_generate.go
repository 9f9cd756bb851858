package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/transformer/generate"
)

// GenerateRequest is a prompt, and how to go on from it.
type GenerateRequest struct {
	Files []text.Source `json:"files" arg:"FILE" doc:"the prompt"`
	LanguageModel
	Chat       bool     `json:"chat" doc:"answer the prompt as a user's message, through the model's chat template"`
	System     string   "json:\"system\" serve:\"text\" doc:\"a system `MESSAGE`; implies --chat\""
	StartToken bool     `json:"start_token" doc:"put the model's start token first, even if its tokeniser does not"`
	MaxTokens  int      "json:\"max_tokens\" default:\"64\" minimum:\"0\" doc:\"write at most `N` tokens; 0 for as many as the context holds\""
	Stop       []string "json:\"stop\" serve:\"text\" doc:\"end before this `TEXT`, in which \\\\n is a line break; may be repeated\""

	// It is a string, since 0 differs from none.
	Temperature string  "json:\"temperature\" serve:\"text\" doc:\"sample at temperature `T`; 0 is greedy (default 0, but 1 with --top-k, --top-p or --lookahead)\""
	TopK        int     "json:\"top_k\" minimum:\"0\" doc:\"sample among the `K` likeliest tokens\""
	TopP        float64 "json:\"top_p\" minimum:\"0\" maximum:\"1\" doc:\"sample among the fewest tokens whose probabilities add up to `P`; 0 for all\""
	Seed        uint64  "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample\""

	Beams         int     "json:\"beams\" default:\"1\" minimum:\"1\" maximum:\"100\" doc:\"search with `N` beams, and show the N best texts\""
	LengthPenalty float64 "json:\"length_penalty\" default:\"1\" minimum:\"-5\" maximum:\"5\" doc:\"rank beams by log-probability over length to this `POWER`\""

	Lookahead  bool    `json:"lookahead" doc:"choose each word by its value, and show the candidates"`
	Candidates int     "json:\"candidates\" default:\"5\" minimum:\"1\" maximum:\"20\" doc:\"with --lookahead, weigh `N` words at each step\""
	Rollouts   int     "json:\"rollouts\" default:\"8\" minimum:\"2\" maximum:\"100\" doc:\"with --lookahead, sample `N` futures of each\""
	Horizon    int     "json:\"horizon\" default:\"4\" minimum:\"1\" maximum:\"50\" doc:\"with --lookahead, a future has `N` tokens\""
	Discount   float64 "json:\"discount\" default:\"0.9\" minimum:\"0\" maximum:\"1\" doc:\"with --lookahead, each token further on counts `GAMMA` times as much\""
}

// Generation is a continuation, which is written as Steps is read. The fields
// from Text on are known after that. Log-probabilities are natural, and are the model's own whatever the temperature.
type Generation struct {
	LMProvenance
	Method       string                           `json:"method" doc:"greedy, sample, beam or lookahead"`
	Seed         *uint64                          `json:"seed,omitempty"`
	PromptTokens int                              `json:"prompt_tokens"`
	Prompt       string                           `json:"-"` // what the text follows, unless it is an answer
	Steps        iter.Seq2[GenerationStep, error] `json:"-"`
	GeneratedText
	Beams []GeneratedBeam `json:"beams,omitempty"`
}

// GeneratedText is a whole continuation.
type GeneratedText struct {
	Text    string          `json:"text"`
	Tokens  int             `json:"tokens"`
	LogProb float64         `json:"log_prob"`
	Finish  generate.Finish `json:"finish" doc:"end, stop, length or context"`
}

// GeneratedBeam is one of the best texts of a search.
type GeneratedBeam struct {
	Score float64 `json:"score"`
	GeneratedText
}

// GenerationStep is a token, or with lookahead a word.
type GenerationStep struct {
	Text       string          `json:"text" doc:"what can be shown now; the steps' texts add up to the whole"`
	IDs        []int32         `json:"ids"`
	LogProb    float64         `json:"log_prob"`
	Candidates []CandidateWord `json:"candidates,omitempty"`
}

// CandidateWord is a word that lookahead weighed.
type CandidateWord struct {
	Word          string  `json:"word"`
	LogProb       float64 `json:"log_prob"`
	Value         float64 `json:"value"`
	StandardError float64 `json:"standard_error"`
	Chosen        bool    `json:"chosen"`
}

// LMGenerate continues a text.
var LMGenerate = Op[GenerateRequest, *Generation]{
	Name:    "lm generate",
	Summary: "Continue a text, or answer it, with a causal model",
	Help: `The text is written as it is made. It is greedy unless you ask for sampling or --beams.
--lookahead treats writing as a decision process: it shows each candidate word's
log-probability beside its value, which adds the discounted log-probabilities of sampled
futures, and takes the word of the highest value. Log-probabilities are natural.
The model is ` + defaultCausal + `, or with --chat ` + defaultInstructed + `.`,
	Run: (*Workbench).generate,
}

const defaultInstructed = "HuggingFaceTB/SmolLM2-360M-Instruct"

func (r GenerateRequest) temperature() (float64, error) {
	if r.Temperature == "" && (r.TopK > 0 || r.TopP > 0 || r.Lookahead) {
		return 1, nil
	}
	t, err := strconv.ParseFloat(cmp.Or(r.Temperature, "0"), 64)
	if err != nil || !(0 <= t && t <= 100) {
		return 0, fault.Invalidf("--temperature is %.80q; it must be a number from 0 to 100, such as 0.7", r.Temperature)
	}
	return t, nil
}

func (r GenerateRequest) method(sampled bool) (string, error) {
	plain := ops.Defaults[GenerateRequest]()
	switch {
	case r.Beams == 1 && r.LengthPenalty != plain.LengthPenalty:
		return "", fault.Invalidf("--length-penalty ranks beams; add --beams N")
	case r.Beams > 1 && (sampled || r.Lookahead):
		return "", fault.Invalidf("--beams searches and does not sample; leave out --temperature, --top-k, --top-p and --lookahead")
	case r.StartToken && r.Chat:
		return "", fault.Invalidf("a chat template has its own start; leave out --start-token")
	case r.Lookahead:
		return "lookahead", nil
	case r.lookahead() != plain.lookahead():
		return "", fault.Invalidf("--candidates, --rollouts, --horizon and --discount are for --lookahead; add it")
	case r.Beams > 1:
		return "beam", nil
	case sampled:
		return "sample", nil
	}
	return "greedy", nil
}

func (r GenerateRequest) lookahead() generate.Lookahead {
	return generate.Lookahead{Candidates: r.Candidates, Rollouts: r.Rollouts, Horizon: r.Horizon, Discount: r.Discount}
}

func (w *Workbench) generate(ctx context.Context, r GenerateRequest) (*Generation, error) {
	fallback := defaultCausal
	if r.Chat = r.Chat || r.System != ""; r.Chat {
		fallback = defaultInstructed
	}
	temperature, err := r.temperature()
	if err != nil {
		return nil, err
	}
	method, err := r.method(temperature > 0)
	if err != nil {
		return nil, err
	}
	if r.Lookahead { // whose result is its figures
		r.Precision = forScoring(r.Precision)
	}
	prompt, err := readPrompt(r.Files)
	if err != nil {
		return nil, err
	}
	m, session, ids, err := w.prompted(ctx, r, fallback, prompt)
	if err != nil {
		return nil, err
	}
	g := &Generation{LMProvenance: lmProvenance(m), Method: method, PromptTokens: len(ids)}
	if !r.Chat {
		g.Prompt = prompt
	}
	o := generate.Options{MaxTokens: r.MaxTokens, Fresh: prompt == "" && m.Info().Sentences}
	for _, stop := range r.Stop {
		o.Stop = append(o.Stop, strings.ReplaceAll(stop, `\n`, "\n"))
	}
	if temperature > 0 {
		g.Seed, o.Seed, o.Temperature, o.TopK, o.TopP = &r.Seed, r.Seed, temperature, r.TopK, r.TopP
	}
	// So that a bad request fails before anything is written.
	if err := o.Check(session.Model(), ids); err != nil {
		return nil, err
	}
	g.Steps = func(yield func(GenerationStep, error) bool) {
		enough := errors.New("no more is wanted")
		result, err := g.run(ctx, r, session, ids, o, func(step GenerationStep) error {
			if !yield(step, nil) {
				return enough
			}
			return nil
		})
		if g.GeneratedText = generatedText(result); err != nil && !errors.Is(err, enough) {
			yield(GenerationStep{}, err)
		}
	}
	return g, nil
}

// prompted opens the model, and gives a session of it with the prompt's ids.
func (w *Workbench) prompted(ctx context.Context, r GenerateRequest, fallback, prompt string) (lm.Model, generate.Session, []int32, error) {
	m, err := w.storedLM(ctx, r.LanguageModel)
	switch {
	case err != nil:
		return nil, nil, nil, err
	case m != nil && r.Chat:
		return nil, nil, nil, fault.Invalidf("model %s has no chat template; leave out --chat and --system", r.Model)
	case m != nil:
		session, ids, err := lm.NewSession(ctx, m, prompt, r.StartToken)
		return m, session, ids, err
	}
	d, err := w.decoder(ctx, cmp.Or(r.Model, fallback), r.Precision.ForGenerating())
	if err != nil {
		return nil, nil, nil, err
	}
	ids, err := r.promptIDs(ctx, d, prompt)
	return lm.FromDecoder(d), d.NewSession(), ids, err
}

func generatedText(r generate.Result) GeneratedText {
	return GeneratedText{r.Text, len(r.IDs), r.LogProb, r.Finish}
}

func (g *Generation) run(ctx context.Context, r GenerateRequest, s generate.Session, ids []int32, o generate.Options, each func(GenerationStep) error) (generate.Result, error) {
	if cached, ok := s.(*transformer.Session); ok {
		defer cached.Close()
	}
	switch g.Method {
	case "beam":
		beam := generate.Beam{Width: r.Beams, LengthPenalty: r.LengthPenalty}
		best, err := beam.Search(ctx, s, ids, o)
		if err != nil || len(best) == 0 {
			return generate.Result{Finish: generate.End}, err
		}
		for _, result := range best {
			g.Beams = append(g.Beams, GeneratedBeam{beam.Score(result), generatedText(result)})
		}
		return best[0], each(GenerationStep{Text: best[0].Text, IDs: best[0].IDs, LogProb: best[0].LogProb})
	case "lookahead":
		return r.lookahead().Text(ctx, s, ids, o, func(d generate.Decision) error {
			step := GenerationStep{Text: d.Text, IDs: d.IDs, LogProb: d.LogProb}
			for i, c := range d.Candidates {
				step.Candidates = append(step.Candidates, CandidateWord{c.Word, c.LogProb, c.Value, c.StandardError, i == d.Chosen})
			}
			return each(step)
		})
	}
	return generate.Text(ctx, s, ids, o, func(t generate.Token) error {
		return each(GenerationStep{Text: t.Text, IDs: []int32{t.ID}, LogProb: t.LogProb})
	})
}

// longestPrompt is in bytes, and is more than any model reads.
const longestPrompt = 16 << 20

func readPrompt(files []text.Source) (string, error) {
	if len(files) > 1 {
		return "", fault.Invalidf("there are %d prompts; give one file, or one --text", len(files))
	} else if len(files) == 0 {
		return "", nil
	}
	r, err := files[0].Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, longestPrompt))
	if len(data) == longestPrompt {
		return "", fault.Invalidf("%s is too long for a prompt; shorten it", files[0].Name)
	}
	return asTyped(files[0], string(data)), err
}

func (r GenerateRequest) promptIDs(ctx context.Context, d *transformer.Decoder, prompt string) ([]int32, error) {
	if r.Chat {
		var chat transformer.Chat
		if r.System != "" {
			chat.Messages = append(chat.Messages, map[string]string{"role": "system", "content": r.System})
		}
		chat.Messages = append(chat.Messages, map[string]string{"role": "user", "content": prompt})
		return d.ChatPrompt(ctx, chat)
	}
	if strings.HasSuffix(prompt, " ") {
		progress.Noticef(ctx, "the prompt ends in a space, which most models expect to come with the next word; leave it out for better text")
	}
	before, _ := d.Tokenizer().Frame()
	ids := d.Subwords(prompt)
	if len(before) == 0 && (r.StartToken || len(ids) == 0) {
		start, ok := d.Start()
		if !ok {
			return nil, fault.Invalidf("model %s has no start token; give a prompt, and leave out --start-token", d.Name())
		}
		before = []int32{start}
	}
	return slices.Concat(before, ids), nil
}

// WriteJSON puts the steps first, as they come, since the rest is known only after them.
func (g *Generation) WriteJSON(out io.Writer) error {
	if _, err := io.WriteString(out, `{"steps": `); err != nil {
		return err
	}
	if err := ops.WriteJSON(out, g.Steps); err != nil {
		return err
	}
	rest, err := table.Marshal(g)
	if err == nil {
		_, err = fmt.Fprintf(out, ",%s\n", rest[len("{"):])
	}
	return err
}
