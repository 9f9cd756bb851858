// Suite times every operation through the command line and through HTTP, at
// three sizes and beside a peer. See docs/speed.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// suite holds the settings of a run. Its paths are absolute.
type suite struct {
	yuyi, python, bench string
	data, cwn, work     string
	cases               *regexp.Regexp
	sizes, peerSizes    []string
	results             string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "suite:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var s suite
	flag.StringVar(&s.yuyi, "yuyi", "bin/yuyi", "the `binary`")
	flag.StringVar(&s.python, "python", "python3", "the `interpreter` that has bench/requirements.txt")
	flag.StringVar(&s.bench, "bench", "bench", "the `folder` that holds peers/")
	flag.StringVar(&s.data, "data", "", "the `folder` of data that docs/speed.md lists")
	flag.StringVar(&s.cwn, "cwn", "", "the `folder` of the Chinese Wordnet's web export")
	flag.StringVar(&s.work, "work", ".tools/bench", "keep inputs, stores and caches in this `folder`")
	flag.StringVar(&s.results, "results", "", "add JSON lines to this `file`, and measure only what it lacks")
	pattern := flag.String("cases", "", "run the cases whose names match this `regexp`")
	sizes := flag.String("sizes", "small,usual,large", "the `sizes` to run")
	peerSizes := flag.String("peers", "small,large", "the `sizes` at which peers run too, or none")
	setUp := flag.Bool("set-up", false, "fill the work folder, and time nothing")
	flag.Parse()

	if s.cases, err = regexp.Compile(*pattern); err != nil {
		return err
	}
	s.sizes, s.peerSizes = strings.Split(*sizes, ","), strings.Split(*peerSizes, ",")
	for _, name := range slices.Concat(s.sizes, s.peerSizes) {
		if name != "none" && !slices.Contains(sizeNames, name) {
			return fmt.Errorf("there is no size %q; name some of %s", name, strings.Join(sizeNames, ","))
		}
	}
	for _, path := range []*string{&s.yuyi, &s.bench, &s.data, &s.cwn, &s.work} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	done, err := readResults(s.results)
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.data); err != nil {
		return errors.New("name the folder of data, as in: make bench DATA=/path/to/data")
	}
	if _, err := os.Stat(gnuTime); err != nil {
		return fmt.Errorf("peak memory is read by GNU time; install it as %s", gnuTime)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return s.runAll(ctx, done, *setUp)
}

func (s *suite) chosen() []benchmark {
	return slices.DeleteFunc(benchmarks(), func(b benchmark) bool { return !s.cases.MatchString(b.name()) })
}

func (s *suite) runAll(ctx context.Context, done results, onlySetUp bool) error {
	failed := 0
	printHeader(os.Stderr)
	for _, b := range s.chosen() {
		for _, size := range b.sizes() {
			if !slices.Contains(s.sizes, size.String()) {
				continue
			}
			r, known := done[key{b.name(), size.String()}]
			if !known || r.Failed != "" || r.Missing != "" {
				r = s.measure(ctx, b, size, onlySetUp)
				if ctx.Err() != nil {
					return errors.New("stopped; with -results, the same command goes on from here")
				}
				if !onlySetUp {
					if err := done.add(s.results, r); err != nil {
						return err
					}
				}
			}
			printRow(os.Stderr, b, r)
			if r.Failed != "" {
				failed++
			}
		}
	}
	if !onlySetUp {
		printMarkdown(os.Stdout, s.chosen(), done)
	}
	if failed > 0 {
		return fmt.Errorf("%d measurements failed", failed)
	}
	return nil
}
