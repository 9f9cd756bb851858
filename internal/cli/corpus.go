package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func corpusCommands() []face {
	return []face{
		command[workbench.CorpusAddRequest, workbench.Added]{
			op: workbench.CorpusAdd, readsText: true, extensions: source.Extensions, render: renderAdded,
			example: `  yuyi corpus add essays essays/
  yuyi corpus add ptt posts.jsonl.gz --text-column content --clean ptt --dedupe --bad-rows bad.csv
  yuyi corpus add wiki wiki.vrt --columns word,pos
  yuyi corpus add 小說 novel.txt --encoding big5 --tag`,
		},
		command[workbench.CorpusAppendRequest, workbench.Added]{
			op: workbench.CorpusAppend, readsText: true, extensions: source.Extensions, render: renderAdded,
			example: "  yuyi corpus append ptt today.jsonl --clean ptt --dedupe",
		},
		command[workbench.CorpusMergeRequest, workbench.CorpusSummary]{
			op: workbench.CorpusMerge, render: oneRow[workbench.CorpusSummary],
			example: "  yuyi corpus merge all news blogs\n  yuyi corpus merge ptt",
		},
		previewCommand(),
		command[struct{}, []workbench.CorpusSummary]{op: workbench.CorpusList, render: rows[workbench.CorpusSummary]},
		command[workbench.CorpusInfoRequest, workbench.CorpusDetails]{op: workbench.CorpusInfo, render: renderCorpusDetails},
		command[workbench.CorpusName, workbench.RemovedCorpus]{op: workbench.CorpusRemove, render: oneRow[workbench.RemovedCorpus]},
	}
}

// A fact is a row of a report that has one value for each name.
type fact struct {
	Name  string `json:"item"`
	Value string `json:"value"`
}

type facts []fact

func (f *facts) add(name, format string, args ...any) {
	*f = append(*f, fact{name, fmt.Sprintf(format, args...)})
}

func renderAdded(out *output, a workbench.Added) error {
	if out.isJSON() {
		return out.json(a)
	}
	var f facts
	f.add("corpus", "%s", a.Name)
	f.add("documents added", "%d", a.Documents)
	f.add("tokens added", "%d", a.Tokens)
	counts := map[string]int{"duplicates dropped": a.Duplicates, "bad rows": a.BadRows, "documents cut into parts": a.Cut}
	for kind, n := range a.LeftOut {
		counts["left out: "+kind] = n
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] > 0 {
			f.add(name, "%d", counts[name])
		}
	}
	if a.Corpus.Documents > a.Documents {
		f.add("documents in all", "%d", a.Corpus.Documents)
		f.add("tokens in all", "%d", a.Corpus.Tokens)
	}
	f.add("attributes", "%s", strings.Join(a.Corpus.Attributes, ", "))
	f.add("bytes", "%d", a.Corpus.Bytes)
	f.add("digest", "%s", a.Corpus.Digest)
	return rows(out, f)
}

func renderCorpusDetails(out *output, d workbench.CorpusDetails) error {
	if out.isJSON() {
		return out.json(d)
	}
	var f facts
	f.add("corpus", "%s", d.Name)
	f.add("tokens", "%d", d.Tokens)
	f.add("types", "%d", d.Types)
	f.add("documents", "%d", d.Documents)
	f.add("sentences", "%d", d.Sentences)
	for _, v := range d.Columns {
		f.add("attribute "+v.Name, "%s", valuesLine(v))
	}
	var structures []string
	for _, s := range d.Structures {
		structures = append(structures, fmt.Sprintf("%s (%d)", s.Name, s.Regions))
	}
	f.add("structures", "%s", strings.Join(structures, ", "))
	for _, v := range d.Metadata {
		f.add("metadata "+v.Name, "%s", valuesLine(v))
	}
	if len(d.Tiers) > 0 {
		f.add("tiers", "%s", strings.Join(d.Tiers, ", "))
	}
	f.addSettings(d.Settings)
	f.addSources(d.Sources)
	f.add("segments", "%d", d.Segments)
	f.add("bytes", "%d", d.Bytes)
	f.add("digest", "%s", d.Digest)
	if d.Verified {
		f.add("checksums", "all are right")
	}
	return rows(out, f)
}

func valuesLine(v workbench.ValueSummary) string {
	line := fmt.Sprintf("%d distinct", v.Distinct)
	if v.Filled < v.Of {
		line += fmt.Sprintf(", on %d of %d", v.Filled, v.Of)
	}
	if v.From != "" {
		return line + ": " + v.From + " to " + v.To
	}
	var samples []string
	for _, s := range v.Samples {
		if short := fmt.Sprintf("%.30s", s); short != s {
			s = short + "…"
		}
		samples = append(samples, s)
	}
	if len(samples) < v.Distinct {
		samples = append(samples, "…")
	}
	return strings.TrimSuffix(line+": "+strings.Join(samples, " | "), ": ")
}

func (f *facts) addSettings(s store.Settings) {
	f.add("language", "%s", cmp.Or(string(s.Lang), "by each sentence's script"))
	f.add("line ends", "%s", s.Lines)
	for _, wn := range s.Wordnets {
		f.add("wordnet "+string(wn.Lang), "%s", cmp.Or(strings.TrimPrefix(fmt.Sprintf("%s@%.12s", wn.ID, wn.Digest), "@"), "none"))
	}
	for _, file := range s.Files {
		f.add(strings.ReplaceAll(file.Flag, "_", " "), "%s@%s", file.Name, file.Digest)
	}
	for _, t := range s.Taggers {
		f.add("tagger "+string(t.Lang), "%s", t)
	}
}

// addSources shows the last few. JSON has them all.
func (f *facts) addSources(history []store.Addition) {
	const shown = 10
	if n := len(history) - shown; n > 0 {
		f.add("added earlier", "%d times, since %s", n, history[0].Time.Local().Format(time.DateOnly))
		history = history[n:]
	}
	for _, a := range history {
		files := a.Inputs[0].Name
		if len(a.Inputs) > 1 {
			files += fmt.Sprintf(" and %d more", len(a.Inputs)-1)
		}
		f.add("added "+a.Time.Local().Format(time.DateOnly), "%s: %d documents, %d tokens, by yuyi %s", files, a.Documents, a.Tokens, a.Version)
	}
}

// sinkTo writes a table to a file, whole or not at all. It is TSV unless its extension, or fixedFormat, names another format.
func sinkTo(path, fixedFormat string) workbench.Sink {
	d := destination{path: path, formats: []string{"csv", "tsv", "json", "jsonl", "xlsx"}}
	if fixedFormat != "" {
		d.format, d.formats = fixedFormat, []string{fixedFormat}
	} else if _, err := d.chooseFormat(); err != nil {
		d.format = "tsv"
	}
	return func(write func(io.Writer, table.Format) error) error {
		return d.write(func(out *output) error { return write(out, out.format) })
	}
}
