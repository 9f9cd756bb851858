package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"yuyi/internal/ops"
)

const rowFormat = "%-32s %-5s %7s %7s %5s %8s %7s %5s %7s %7s %8s %5s %6s %6s  %s\n"

func printHeader(w io.Writer) {
	fmt.Fprintf(w, rowFormat, "case", "size", "CLI s", "CPU s", "MB", "HTTP s", "CPU s", "MB", "peer s", "CPU s", "warm s", "MB", "CLI ×", "HTTP ×", "peer")
}

func printRow(w io.Writer, b benchmark, r result) {
	fmt.Fprintf(w, rowFormat, r.Case, r.Size, figure(r.CLI.Seconds), figure(r.CLI.CPU), figure(r.CLI.MB), b.served(r), figure(r.HTTP.CPU), figure(r.HTTP.MB),
		figure(r.Peer.Seconds), figure(r.Peer.CPU), figure(r.PeerWarm), figure(r.Peer.MB),
		ratio(r.Peer.Seconds, r.CLI.Seconds), ratio(r.PeerWarm, r.HTTP.Seconds), b.remark(r))
}

// printMarkdown gives each case one row, with the peak memory of its largest size.
func printMarkdown(w io.Writer, cases []benchmark, all results) {
	row := func(cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }
	row("Case", "Peer", "Small: CLI s", "HTTP s", "CLI ×", "HTTP ×", "Large: CLI s", "HTTP s", "CLI ×", "HTTP ×", "MB: CLI", "HTTP", "peer", "Growth")
	fmt.Fprintln(w, "|---|---|"+strings.Repeat("--:|", 12))
	for _, b := range cases {
		var at [large + 1]result
		var most, worst result
		for _, z := range b.sizes() {
			at[z] = all[key{b.name(), z.String()}]
			most = at[z]
			worst.Failed, worst.Missing = cmp.Or(worst.Failed, most.Failed), cmp.Or(worst.Missing, most.Missing)
			worst.Peer, worst.CLI = cmp.Or(worst.Peer, most.Peer), cmp.Or(worst.CLI, most.CLI)
		}
		cells := []string{b.name(), strings.ReplaceAll(b.remark(worst), "|", `\|`)}
		for _, r := range []result{at[small], at[large]} {
			cells = append(cells, figure(r.CLI.Seconds), b.served(r), marked(r.Peer.Seconds, r.CLI.Seconds), marked(r.PeerWarm, r.HTTP.Seconds))
		}
		row(append(cells, figure(most.CLI.MB), figure(most.HTTP.MB), figure(most.Peer.MB), ratio(at[large].CLI.Seconds, at[usual].CLI.Seconds))...)
	}
}

func (b benchmark) served(r result) string {
	switch {
	case r.CLI.Seconds > 0 && operation(b.run).Access == ops.LocalOnly:
		return "–"
	case r.HTTP.Seconds > 0 && b.state&once != 0:
		return figure(r.HTTP.Seconds) + "†"
	}
	return figure(r.HTTP.Seconds)
}

func (b benchmark) remark(r result) string {
	name := cmp.Or(b.peer.name, "none")
	switch {
	case r.Failed != "":
		return name + "; FAILED: " + strings.Join(strings.Fields(r.Failed), " ")
	case r.Missing != "":
		return name + "; MISSING: " + r.Missing
	case r.CLI.Seconds == 0:
		return name + "; not run"
	case r.Peer.Seconds > 0 && b.checksPeer():
		return name + "; same " + b.compared()
	}
	return name
}

// marked is a ratio, in bold where yuyi is less than twice as fast.
func marked(theirs, ours float64) string {
	if theirs > 0 && theirs < 2*ours {
		return "**" + ratio(theirs, ours) + "**"
	}
	return ratio(theirs, ours)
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
