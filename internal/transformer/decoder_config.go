package transformer

import (
	"cmp"
	"encoding/json"
	"math"
)

func decoderFamilies() map[string]family {
	gpt2 := family{
		prefix: "transformer.", layer: "h.", transposed: true,
		wordTable: "wte.weight", positionTable: "wpe.weight", finalNorm: "ln_f",
		query: "attn.c_attn", attentionOutput: "attn.c_proj", attentionNorm: "ln_1",
		expand: "mlp.c_fc", contract: "mlp.c_proj", outputNorm: "ln_2",
	}
	llama := family{
		prefix: "model.", layer: "layers.", rms: true,
		wordTable: "embed_tokens.weight", finalNorm: "norm",
		query: "self_attn.q_proj", key: "self_attn.k_proj", value: "self_attn.v_proj",
		attentionOutput: "self_attn.o_proj", attentionNorm: "input_layernorm",
		expand: "mlp.gate_proj", gated: "mlp.up_proj", contract: "mlp.down_proj", outputNorm: "post_attention_layernorm",
	}
	qwen3 := llama
	qwen3.queryNorm, qwen3.keyNorm = "self_attn.q_norm", "self_attn.k_norm"
	return map[string]family{"gpt2": gpt2, "llama": llama, "mistral": llama, "qwen2": llama, "qwen3": qwen3}
}

// decoderConfig is what only a decoder's config.json has.
type decoderConfig struct {
	Tied  *bool    `json:"tie_word_embeddings"`
	Begin tokenIDs `json:"bos_token_id"`
	End   tokenIDs `json:"eos_token_id"`

	RMSEpsilon      float64 `json:"rms_norm_eps"`
	AttentionBias   bool    `json:"attention_bias"`
	FeedForwardBias bool    `json:"mlp_bias"`
	Window          int     `json:"sliding_window"`
	UseWindow       bool    `json:"use_sliding_window"`
	rope                    // rope_theta stood here before transformers 5
	Scaling         rope    `json:"rope_scaling"`
	Rope            rope    `json:"rope_parameters"`

	// GPT-2's names.
	NEmbd          int     `json:"n_embd"`
	NLayer         int     `json:"n_layer"`
	NHead          int     `json:"n_head"`
	NInner         int     `json:"n_inner"`
	NPositions     int     `json:"n_positions"`
	GPTEpsilon     float64 `json:"layer_norm_epsilon"`
	GPTActivation  string  `json:"activation_function"`
	ScaleByWidth   *bool   `json:"scale_attn_weights"`
	ScaleByLayer   bool    `json:"scale_attn_by_inverse_layer_idx"`
	CrossAttention bool    `json:"add_cross_attention"`
}

// tokenIDs is one id, or a list.
type tokenIDs []int32

func (t *tokenIDs) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && data[0] != 'n' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]int32)(t))
}

// settleDecoder fills in the common fields from a family's own, with the defaults of transformers.
func (c *config) settleDecoder() {
	if !c.rotary() {
		c.Hidden, c.Layers, c.Heads = cmp.Or(c.NEmbd, 768), cmp.Or(c.NLayer, 12), cmp.Or(c.NHead, 12)
		c.Vocabulary, c.Intermediate, c.Positions = cmp.Or(c.Vocabulary, 50257), cmp.Or(c.NInner, 4*c.Hidden), cmp.Or(c.NPositions, 1024)
		c.Epsilon, c.Activation, c.Tied = cmp.Or(c.GPTEpsilon, 1e-5), cmp.Or(c.GPTActivation, "gelu_new"), cmp.Or(c.Tied, new(true))
		c.KeyHeads, c.HeadWidth = 0, 0
		return
	}
	c.Epsilon, c.Activation, c.Tied = cmp.Or(c.RMSEpsilon, 1e-6), cmp.Or(c.Activation, "silu"), cmp.Or(c.Tied, new(false))
	c.Positions = cmp.Or(c.Positions, 2048)
	c.unbiased.heads = !c.AttentionBias && c.Type != "qwen2"
	c.unbiased.output, c.unbiased.feedForward = !c.AttentionBias, !c.FeedForwardBias
	r := cmp.Or(c.Scaling, c.Rope)
	r.Theta, r.RopeType, r.Share = cmp.Or(r.Theta, c.Theta, 10000), cmp.Or(r.RopeType, r.OldType, "default"), cmp.Or(r.Share, c.Share, 1)
	r.Trained = cmp.Or(r.Trained, c.Trained, float64(c.Positions))
	r.Factor = cmp.Or(r.Factor, float64(c.Positions)/r.Trained)
	c.rope = r
	// Within its window, sliding attention is the plain kind.
	if c.Window > 0 && (c.UseWindow || c.Type == "mistral") {
		c.Positions = min(c.Positions, c.Window)
	}
}

func (f *family) causal() bool { return f.finalNorm != "" }
func (f *family) rotary() bool { return f.causal() && f.positionTable == "" }

// outputTable names the matrix that turns states into logits.
func (c *config) outputTable() string {
	if *c.Tied {
		return c.wordTable
	}
	return "lm_head.weight"
}

func (c *config) attentionScale(layer int) float64 {
	scale := 1.0
	if c.ScaleByWidth == nil || *c.ScaleByWidth {
		scale /= math.Sqrt(float64(c.HeadWidth))
	}
	if c.ScaleByLayer {
		scale /= float64(layer + 1)
	}
	return scale
}
