// Decode serves bench/decode.py: given a model and a precision, it reads
// sequences of ids as JSON and writes the log-probability of every token but each first.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"yuyi/internal/transformer"
)

func main() {
	if err := run(context.Background(), os.Args[1], transformer.Precision(os.Args[2])); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, model string, precision transformer.Precision) error {
	var texts [][]int32
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		return err
	}
	d, err := transformer.LoadDecoder(ctx, model, precision)
	if err != nil {
		return err
	}
	var sequences []transformer.Sequence
	for _, ids := range texts {
		sequences = append(sequences, transformer.Sequence{IDs: ids})
	}
	scores, err := d.Score(ctx, sequences)
	if err != nil {
		return err
	}
	var all []float32
	for _, s := range scores {
		all = append(all, s.LogProbs...)
	}
	return json.NewEncoder(os.Stdout).Encode(all)
}
