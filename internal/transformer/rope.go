package transformer

import (
	"cmp"
	"math"
)

// rope is the settings of rotary position embeddings.
type rope struct {
	Theta    float64 `json:"rope_theta"`
	RopeType string  `json:"rope_type"`
	OldType  string  `json:"type"`
	Share    float64 `json:"partial_rotary_factor"`
	Factor   float64 `json:"factor"`                           // by which the context was stretched
	Trained  float64 `json:"original_max_position_embeddings"` // the context before that

	// Of llama3:
	Low  float64 `json:"low_freq_factor"`
	High float64 `json:"high_freq_factor"`
	// Of yarn:
	Fast      float64 `json:"beta_fast"`
	Slow      float64 `json:"beta_slow"`
	Amplitude float64 `json:"attention_factor"`
	MScale    float64 `json:"mscale"`
	MScaleAll float64 `json:"mscale_all_dim"`
	Truncate  *bool   `json:"truncate"`
}

// ropeKinds are those that are run. The dynamic kind departs from the default only beyond the context.
var ropeKinds = []string{"default", "dynamic", "linear", "llama3", "yarn"}

// rotation turns pair i of a head's dimensions by frequencies[i] for each position.
type rotation struct {
	frequencies []float32
	amplitude   float64
}

func (r rope) rotation(width int) rotation {
	turn := rotation{make([]float32, width/2), 1}
	for i := range turn.frequencies {
		frequency := math.Pow(r.Theta, -2*float64(i)/float64(width))
		slowed := 0.0 // the share of the frequency that is divided by Factor
		switch r.RopeType {
		case "linear":
			slowed = 1
		case "llama3":
			turns := r.Trained * frequency / (2 * math.Pi)
			slowed = (r.High - turns) / max(r.High-r.Low, 1e-9)
		case "yarn":
			low, high := r.yarnRamp(width)
			slowed, turn.amplitude = (float64(i)-low)/max(high-low, 0.001), r.yarnAmplitude()
		}
		slowed = min(max(slowed, 0), 1)
		turn.frequencies[i] = float32(frequency * (1 - slowed + slowed/r.Factor))
	}
	return turn
}

// yarnRamp returns the pairs between which slowing goes from none to all (Peng et al. 2023).
func (r rope) yarnRamp(width int) (low, high float64) {
	pair := func(turns float64) float64 {
		return float64(width) * math.Log(r.Trained/(2*math.Pi*turns)) / (2 * math.Log(r.Theta))
	}
	low, high = pair(cmp.Or(r.Fast, 32)), pair(cmp.Or(r.Slow, 1))
	if r.Truncate == nil || *r.Truncate {
		low, high = math.Floor(low), math.Ceil(high)
	}
	return max(low, 0), min(high, float64(width-1))
}

func (r rope) yarnAmplitude() float64 {
	gain := func(scale float64) float64 { return 1 + 0.1*scale*math.Log(max(r.Factor, 1)) }
	if r.MScale != 0 && r.MScaleAll != 0 {
		return cmp.Or(r.Amplitude, gain(r.MScale)/gain(r.MScaleAll))
	}
	return cmp.Or(r.Amplitude, gain(1))
}

// at fills in one position's row of each table. The angle is rounded to float32, as in transformers.
func (r rotation) at(position int, cos, sin []float32) {
	for i, frequency := range r.frequencies {
		s, c := math.Sincos(float64(frequency * float32(position)))
		cos[i], sin[i] = float32(c*r.amplitude), float32(s*r.amplitude)
	}
}
