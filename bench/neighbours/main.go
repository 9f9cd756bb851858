// Command neighbours builds and times a nearest-neighbour index for bench/neighbours.py.
//
//	neighbours FOLDER WIDTH METRIC
//
// FOLDER has vectors.f32 and queries.f32. It prints one line of JSON for each effort.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"yuyi/internal/pack"
	"yuyi/internal/vector"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// seconds is the least of three timings.
func seconds(work func()) float64 {
	var times []float64
	for range 3 {
		start := time.Now()
		work()
		times = append(times, time.Since(start).Seconds())
	}
	return slices.Min(times)
}

func main() {
	ctx, dir, width := context.Background(), os.Args[1], must(strconv.Atoi(os.Args[2]))
	read := func(name string) [][]float32 {
		return slices.Collect(slices.Chunk(pack.View[float32](must(pack.Map(filepath.Join(dir, name))).Data), width))
	}
	vectors, queries, path, start := read("vectors.f32"), read("queries.f32"), filepath.Join(dir, "index"), time.Now()
	check(vector.BuildIndex(ctx, path, vector.IndexOptions{Width: width, Metric: vector.Metric(os.Args[3])}, func(yield func([]float32, error) bool) {
		for _, v := range vectors {
			if !yield(v, nil) {
				return
			}
		}
	}))
	built, index := time.Since(start).Seconds(), must(vector.OpenIndex(path))
	for _, effort := range []float64{0.25, 0.35, 0.5, 0.7, 1, 2} {
		s := vector.Search{K: 10, Effort: effort}
		var found [][]vector.Neighbour
		batch := seconds(func() { found = must(index.Nearest(ctx, s, queries...)) })
		single := seconds(func() {
			for _, q := range queries {
				must(index.Nearest(ctx, s, q))
			}
		})
		check(json.NewEncoder(os.Stdout).Encode(map[string]any{"effort": effort, "build": built, "batch": batch, "single": single, "found": found}))
	}
}
