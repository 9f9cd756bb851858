// Encoder runs yuyi's encoder over the lines of a file for bench/encoder.py.
// It writes each word's vector in the last layer as float32, and prints the
// seconds that a pass took once the model was loaded.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"time"

	"yuyi/internal/pack"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: encoder MODEL PRECISION LINES VECTORS")
	}
	if err := run(os.Args[1], transformer.Precision(os.Args[2]), os.Args[3], os.Args[4]); err != nil {
		log.Fatal(err)
	}
}

func run(model string, precision transformer.Precision, input, output string) error {
	ctx := context.Background()
	data, err := os.ReadFile(input)
	if err != nil {
		return err
	}
	var passages []transformer.Passage
	word := regexp.MustCompile(`[^ \n]+`)
	for line := range strings.Lines(string(data)) {
		p := transformer.Passage{Text: strings.TrimSuffix(line, "\n")}
		for _, m := range word.FindAllStringIndex(line, -1) {
			p.Spans = append(p.Spans, text.Span{Start: m[0], End: m[1]})
		}
		passages = append(passages, p)
	}
	encoder, err := transformer.Load(ctx, model, precision)
	if err != nil {
		return err
	}
	defer encoder.Close()
	last := []int{encoder.Depth()}
	if _, err := encoder.Pool(ctx, passages[:min(8, len(passages))], last); err != nil {
		return err
	}
	began := time.Now()
	vectors, err := encoder.Pool(ctx, passages, last)
	if err != nil {
		return err
	}
	fmt.Println(time.Since(began).Seconds())
	var flat []float32
	for _, words := range vectors {
		for _, v := range words {
			flat = append(flat, v...)
		}
	}
	return os.WriteFile(output, pack.Raw(flat), 0o666)
}
