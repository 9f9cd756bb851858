package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/ops"
	"yuyi/internal/workbench"
)

// benchmark is one case. Its command lines have single quotes as in a shell, and these placeholders:
//
//	{5/50}         5 at the small size, 50 at the usual one, and 500 at the large one
//	{en.txt:5/50}  the input or stored thing of that name and size: see makers
//	{pwn30}        one that has only one size
//	{data}, {cwn}  the folders that the user named
//	{tmp}          an empty folder
//	{ticket}       that of an item for review
//	{try}          the number of the repetition
//
// In a peer's command, $1, $2 and so on are the values of the placeholders in run.
type benchmark struct {
	run     string   // yuyi's arguments, from which the HTTP request is derived
	variant string   // tells apart the cases of one operation
	needs   string   // placeholders that run relies on and does not name
	before  []string // commands that precede each repetition, untimed
	state   state
	chat    bool    // it needs a chat model
	answer  string  // what must agree on all sides: see extract
	within  float64 // the share by which numbers may differ
	peer    peer
}

// state says what a repetition may find left by an earlier run.
type state int

const (
	cached state = 1 << iota // an untimed run first fills the cache
	once                     // a second run would find the work done, so there is none, and the server is not warmed
)

// peer is a function of bench/peers with its arguments, or else a shell script.
type peer struct {
	name, python, shell string
	programs            []string // that the script needs
	unlike              bool     // it does only part of the work, or has other answers by right
}

func python(name, call string) peer { return peer{name: name, python: call} }

func (p peer) unchecked() peer {
	p.unlike = true
	return p
}

func benchmarks() []benchmark {
	return slices.Concat(wordnetCases, textCases, corpusCases, senseCases, vectorCases, lmCases, trainingCases, otherCases)
}

func (b benchmark) checksPeer() bool { return b.answer != "" && !b.peer.unlike }

func (b benchmark) name() string {
	name := operation(b.run).Name
	if b.variant != "" {
		name += ", " + b.variant
	}
	return name
}

// operation finds the one that a command line names, in its served form if it has one.
func operation(line string) (found ops.Operation) {
	for _, op := range slices.Concat(workbench.Served(), workbench.Operations()) {
		if strings.HasPrefix(line+" ", op.Name+" ") && len(op.Name) > len(found.Name) {
			found = op
		}
	}
	return found
}

type size int

const (
	small size = iota
	usual
	large
)

var sizeNames = []string{"small", "usual", "large"}

func (z size) String() string { return sizeNames[z] }

var placeholder = regexp.MustCompile(`\{([a-z][a-z0-9.-]*)?:?(?:(\d+)/(\d+))?\}`)

// of picks this size's number from a match of placeholder.
func (z size) of(match []string) int {
	least, _ := strconv.Atoi(match[2])
	n, _ := strconv.Atoi(match[3])
	return []int{least, n, 10 * n}[z]
}

// sizes has only the small one if nothing in the case grows.
func (b benchmark) sizes() []size {
	for _, match := range placeholder.FindAllStringSubmatch(b.run+b.needs+strings.Join(b.before, " "), -1) {
		if match[2] != "" {
			return []size{small, usual, large}
		}
	}
	return []size{small}
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

func words(line string) []string {
	list := word.FindAllString(line, -1)
	for i := range list {
		list[i] = strings.Trim(list[i], "'")
	}
	return list
}

// arguments asks for JSON unless the case names another format.
func (b benchmark) arguments() []string {
	if strings.Contains(b.run, "--format ") {
		return words(b.run)
	}
	return words(b.run + " --format json")
}
