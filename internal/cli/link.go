package cli

import (
	"errors"
	"fmt"

	"yuyi/internal/corpus/source"
	"yuyi/internal/metric"
	"yuyi/internal/record"
	"yuyi/internal/table"
	"yuyi/internal/text"
	"yuyi/internal/workbench"
)

func entityCommands() []face {
	return []face{
		command[workbench.LinkRequest, workbench.Records]{
			op: workbench.Link, readsText: true, render: renderLinks,
			example: `  yuyi link --text "Mercury is the planet nearest to the Sun." --top 3
  yuyi link news.jsonl --output linked.jsonl`,
		},
		command[workbench.WordnetBuildRequest, workbench.InstalledWordnet]{
			op: workbench.WordnetBuild, extensions: source.Extensions, render: oneRow[workbench.InstalledWordnet],
			example: "  yuyi wordnet build wiki extracted/\n  yuyi wordnet build people --entities people.csv --triples facts.csv",
		},
		command[workbench.LinkingGoldRequest, workbench.LinkingScores]{
			op: workbench.EvalLinking, example: "  yuyi eval linking wiki-fair-v2.benchmark.jsonl --wordnet wiki",
			render: func(out *output, s workbench.LinkingScores) error {
				return rowsAndNotes(out, s, s.Tasks,
					fmt.Sprintf("%d texts with %d mentions, and %d labels that need not be found", s.Texts, s.Mentions, s.Optional),
					fmt.Sprintf("coverage: the knowledge base has the entity of %.1f%%, and it is a candidate for %.1f%% of those", 100*s.Coverage, 100*s.Proposed),
					fmt.Sprintf("spans found: precision %.3f, recall %.3f", s.MentionPrecision, s.MentionRecall),
					"scores are accuracy, or F1 from end to end; p is from a sign test over texts", s.String())
			},
		},
		command[workbench.LinkingGoldRequest, workbench.LinkerWeights]{
			op: workbench.TrainLinker, example: "  yuyi train linker corrected.jsonl --output weights.json",
			render: func(out *output, w workbench.LinkerWeights) error { return out.json(w) },
		},
		command[workbench.EvalTriplesRequest, workbench.TripleScores]{
			op: workbench.EvalTriples, example: "  yuyi eval triples wn18rr test.txt --known valid.txt",
			render: func(out *output, s workbench.TripleScores) error {
				return rowsAndNotes(out, s, s.Parts, fmt.Sprintf("%s; ranked among %d entities, less the answers of %d known facts", s.SpaceUsed, s.Entities, s.Known))
			},
		},
		command[workbench.SpaceOptions, workbench.SpaceRelations]{
			op: workbench.VectorsRelations, example: "  yuyi vectors relations wn",
			render: func(out *output, s workbench.SpaceRelations) error {
				if out.isJSON() {
					return rowsAndNotes(out, s, s.Relations)
				}
				var rows []workbench.RelationSummary
				for _, r := range s.Relations {
					rows = append(rows, r.RelationSummary)
				}
				return rowsAndNotes(out, s, rows, s.String())
			},
		},
		command[workbench.VectorsPredictRequest, workbench.PredictedFacts]{
			op: workbench.VectorsPredict, example: "  yuyi vectors predict wn hypernym dog.n.01 --all\n  yuyi vectors predict wn holo_part --lacking --limit 100",
			render: func(out *output, p workbench.PredictedFacts) error {
				return rowsAndNotes(out, p, p.Facts, p.String())
			},
		},
	}
}

func renderLinks(out *output, records workbench.Records) error {
	if out.isJSON() {
		return renderRecords(out, records)
	}
	reading := out.format == table.Aligned
	columns := []string{"source", "line", "start", "end", "rank", "mention", "entity", "p", "description"}
	from := 0
	if reading {
		from = 5
	}
	return streamed(out, records.Batches, columns[from:], func(t table.Writer, batch []record.Record) (err error) {
		for _, r := range batch {
			if reading {
				err = errors.Join(err, t.Row(table.Heading(r.Text)))
			}
			offsets := text.OffsetsOf(r.Text)
			for _, m := range r.Mentions {
				for i, c := range m.Choices[:min(records.Top, len(m.Choices))] {
					cells := []any{r.Source, r.Line, offsets.Point(m.Start), offsets.Point(m.End), i + 1, m.Of(r.Text), c.Entity, metric.Rounded(c.P), c.Description}
					if c.Entity == "" {
						cells[6] = "none"
					}
					if reading && i > 0 {
						cells[5] = ""
					}
					if reading && len([]rune(c.Description)) > 70 {
						cells[8] = fmt.Sprintf("%.69s…", c.Description)
					}
					err = errors.Join(err, t.Row(cells[from:]...))
				}
			}
		}
		return err
	})
}
