package transformer

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"yuyi/internal/fault"
)

// memoryLimit is the machine's memory in bytes, or a container's share of it.
func memoryLimit() float64 {
	limit := math.Inf(1)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil {
			limit = min(limit, float64(bytes))
		}
	}
	return limit
}

// memory estimates the bytes that a model's matrices take. The tables of
// embeddings stay in the file. It is a float, since a config may give any sizes.
func (c *config) memory(precision Precision) float64 {
	hidden, wide := float64(c.Hidden), 2.0
	if c.gated != "" {
		wide = 3
	}
	layer := hidden * (2*float64(c.Heads+c.KeyHeads)*float64(c.HeadWidth) + wide*float64(c.Intermediate))
	weights := float64(c.Layers) * layer
	if c.causal() {
		weights += float64(c.Vocabulary) * hidden
	}
	if precision == Int16 { // they are laid out as they are read
		return 2.1 * weights
	}
	// While a graph's matrices are laid out for the CPU they are there twice: an encoder's all at once.
	copies := map[Kind]float64{Causal: 1.15, Masked: 2}[c.kind()]
	return copies * weights * map[Precision]float64{FP32: 4, BF16: 2, Int8: 1.25}[precision]
}

func (p *pretrained) checkMemory(limit float64) error {
	need := p.memory(p.precision)
	if need <= limit {
		return nil
	}
	least, remedy := map[Kind]Precision{Causal: Int8, Masked: BF16}[p.kind()], "choose a smaller model"
	if p.kind() == Masked && Int16.Resolve() == Int16 {
		least = Int16
	}
	if p.memory(least) <= limit {
		remedy += fmt.Sprintf(", or --precision %s, which needs %.1f GB", least, p.memory(least)/1e9)
	}
	return fault.Errorf(fault.Unsupported, "model %s needs %.1f GB of memory in %s, and this machine has %.1f GB; %s",
		p.model.Name, need/1e9, p.precision, limit/1e9, remedy)
}

func (d *Decoder) checkCache(slots int) error {
	need := d.memory(d.precision) + float64(slots)*float64(d.Layers*2*d.KeyHeads*d.HeadWidth*4)
	if need <= d.limit {
		return nil
	}
	return fault.Invalidf("model %s would need %.1f GB of memory to keep so many tokens in mind, and this machine has %.1f GB; "+
		"use a shorter text or --window, or fewer beams or rollouts", d.model.Name, need/1e9, d.limit/1e9)
}
