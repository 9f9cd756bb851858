// Command subword is the Go side of bench/subword.py. It encodes the texts of
// a reference file, prints the first differences to stderr, and prints a
// summary as JSON.
//
//	subword TOKENIZER.json REFERENCE.jsonl
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"yuyi/internal/subword"
)

// reference is Hugging Face's answer for a text, with offsets in code points.
type reference struct {
	Text    string
	Plain   bool
	IDs     []int32
	Offsets [][2]int
}

type summary struct {
	Different   int
	Frame       []int32
	Size        int
	LoadSeconds float64
	Seconds     float64
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: subword TOKENIZER.json REFERENCE.jsonl")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(tokenizerPath, referencePath string) error {
	start := time.Now()
	t, err := subword.Load(tokenizerPath)
	if err != nil {
		return err
	}
	result := summary{LoadSeconds: time.Since(start).Seconds(), Frame: slices.Concat(t.Frame()), Size: t.Size()}
	f, err := os.Open(referencePath)
	if err != nil {
		return err
	}
	defer f.Close()
	for d := json.NewDecoder(f); d.More(); {
		var want reference
		if err := d.Decode(&want); err != nil {
			return err
		}
		encode := t.Encode
		if want.Plain {
			encode = t.EncodePlain
		}
		start := time.Now()
		tokens := encode(want.Text)
		result.Seconds += time.Since(start).Seconds()
		if ids, offsets := columns(want.Text, tokens); !slices.Equal(ids, want.IDs) || !slices.Equal(offsets, want.Offsets) {
			if result.Different++; result.Different <= 3 {
				fmt.Fprintf(os.Stderr, "%+q\n got %v %v\nwant %v %v\n", want.Text, ids, offsets, want.IDs, want.Offsets)
			}
		}
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func columns(s string, tokens []subword.Token) (ids []int32, offsets [][2]int) {
	// An offset inside a character stays -1, and so differs.
	points, count := slices.Repeat([]int{-1}, len(s)+1), 0
	for at := range s {
		points[at] = count
		count++
	}
	points[len(s)] = count
	for _, token := range tokens {
		ids, offsets = append(ids, token.ID), append(offsets, [2]int{points[token.Start], points[token.End]})
	}
	return ids, offsets
}
