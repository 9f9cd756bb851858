package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

const rowFormat = "%-38s %-5s %8s %5s %8s %5s %8s %8s %5s %7s %7s %11s  %s\n"

func printHeader(w io.Writer) {
	fmt.Fprintf(w, rowFormat, "case", "size", "CLI s", "MB", "HTTP s", "MB", "peer s", "warm s", "MB", "CLI ×", "HTTP ×", "growth", "peer")
}

func printRow(w io.Writer, r result, all results) {
	fmt.Fprintf(w, rowFormat, r.Case, r.Size, figure(r.CLI.Seconds), figure(r.CLI.MB), r.served(), figure(r.HTTP.MB),
		figure(r.Peer.Seconds), figure(r.PeerWarm), figure(r.Peer.MB),
		ratio(r.Peer.Seconds, r.CLI.Seconds), ratio(r.PeerWarm, r.HTTP.Seconds), all.growth(r), r.remark())
}

// printMarkdown gives each case one row, with the ratios of the small size and all figures of the large one.
func printMarkdown(w io.Writer, cases []benchmark, all results) {
	row := func(cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }
	row("Case", "Peer", "Small: CLI s", "HTTP s", "CLI ×", "HTTP ×", "Large: CLI s", "HTTP s", "CLI ×", "HTTP ×", "MB: CLI", "HTTP", "peer", "Growth")
	fmt.Fprintln(w, "|---|---|"+strings.Repeat("--:|", 12))
	for _, b := range cases {
		first, last := all[key{b.name(), small.String()}], all[key{b.name(), large.String()}]
		most := first
		if last.Case != "" {
			most = last
		}
		if first.Failed != "" {
			most.Failed = first.Failed
		}
		cells := []string{b.name(), strings.ReplaceAll(most.remark(), "|", `\|`)}
		if most.Case == "" {
			cells[1] = "not run"
		}
		for _, r := range []result{first, last} {
			cells = append(cells, figure(r.CLI.Seconds), r.served(), ratio(r.Peer.Seconds, r.CLI.Seconds), ratio(r.PeerWarm, r.HTTP.Seconds))
		}
		row(append(cells, figure(most.CLI.MB), figure(most.HTTP.MB), figure(most.Peer.MB), all.growth(last))...)
	}
}

func (r result) served() string {
	if r.Once && r.HTTP.Seconds > 0 {
		return figure(r.HTTP.Seconds) + "†"
	}
	return figure(r.HTTP.Seconds)
}

func (r result) remark() string {
	switch {
	case r.Failed != "":
		return "FAILED: " + strings.Join(strings.Fields(r.Failed), " ")
	case r.Skipped != "":
		return cmp.Or(r.PeerName, "case") + " skipped: " + r.Skipped
	case r.Checked:
		return r.PeerName + " ="
	}
	return r.PeerName
}

// growth gives the command line's time and memory at the large size, over those at the usual one.
func (all results) growth(r result) string {
	before := all[key{r.Case, usual.String()}].CLI
	if r.Size != large.String() || before.Seconds == 0 || r.CLI.Seconds == 0 {
		return ""
	}
	return ratio(r.CLI.Seconds, before.Seconds) + ", " + ratio(r.CLI.MB, before.MB)
}

func ratio(a, b float64) string {
	if b == 0 {
		return ""
	}
	return figure(a / b)
}

// figure has at least two significant digits, and is empty for no measurement.
func figure(x float64) string {
	if x <= 0 {
		return ""
	}
	return strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(x)))), 64)
}
