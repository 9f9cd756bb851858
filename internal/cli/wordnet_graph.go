package cli

import (
	"fmt"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func graphCommands() []face {
	return []face{
		command[workbench.WordnetRelationsRequest, workbench.WordRelations]{
			op: workbench.WordnetRelations, render: renderRelations,
			example: `  yuyi wordnet relations dog.n.01
  yuyi wordnet relations dog.n.01 --type hypernym --closure
  yuyi wordnet relations 茶 --type hyponym --depth 2 --output 茶.csv`,
		},
		command[workbench.WordnetPathRequest, workbench.SynsetPath]{
			op: workbench.WordnetPath, render: renderPath,
			example: `  yuyi wordnet path dog.n.01 cat.n.01
  yuyi wordnet path wheel car --type mero_part
  yuyi wordnet path teach school --type all`,
		},
		command[workbench.WordnetSimilarityRequest, workbench.Similarity]{
			op: workbench.WordnetSimilarity, render: renderSimilarity,
			example: `  yuyi wordnet similarity dog.n.01 cat.n.01 --measure wup
  yuyi wordnet similarity coast shore --measure lin --ic ic-brown.dat
  yuyi wordnet similarity --pairs ratings.csv --measure lch --output scored.csv`,
		},
	}
}

func synsetHeading(s workbench.GraphSynset) table.Heading {
	depth := fmt.Sprint(s.MinDepth)
	if s.MaxDepth != s.MinDepth {
		depth += fmt.Sprint(" to ", s.MaxDepth)
	}
	return table.Heading(fmt.Sprintf("%s (%s; depth %s) %s", s.Name, strings.Join(s.Words, ", "), depth, s.Definition))
}

// stepTable writes steps: under headings for people, and in full rows for programs.
type stepTable struct {
	table.Writer
	aligned bool
	err     error
}

func newStepTable(out *output) (*stepTable, error) {
	t := &stepTable{aligned: out.format == table.Aligned}
	columns := []string{"start", "depth", "source", "type", "target", "origin", "lifted", "id", "words", "definition"}
	if t.aligned {
		columns = []string{"depth", "source", "type", "target", "origin", "words"}
	}
	t.Writer, t.err = table.NewWriter(out, out.format, out.style, columns...)
	return t, t.err
}

func (t *stepTable) row(cells ...any) {
	if t.err == nil {
		t.err = t.Row(cells...)
	}
}

func (t *stepTable) steps(start workbench.GraphSynset, steps []workbench.GraphStep) {
	if t.aligned {
		t.row(synsetHeading(start))
	}
	for _, s := range steps {
		switch to := s.Target; {
		case !t.aligned:
			t.row(start.Name, s.Depth, s.Source, s.Type, to.Name, s.Origin, s.Lifted, to.ID, to.Words, to.Definition)
		case s.Lifted:
			t.row(s.Depth, s.Source, s.Type, to.Name, s.Origin+", of senses", to.Words)
		default:
			t.row(s.Depth, s.Source, s.Type, to.Name, s.Origin, to.Words)
		}
	}
}

func (t *stepTable) close() error {
	if t.err != nil {
		return t.err
	}
	return t.Close()
}

func renderRelations(out *output, result workbench.WordRelations) error {
	if out.isJSON() {
		return out.json(result)
	}
	t, err := newStepTable(out)
	if err != nil {
		return err
	}
	for _, synset := range result.Synsets {
		t.steps(synset.GraphSynset, synset.Relations)
	}
	return t.close()
}

func renderPath(out *output, path workbench.SynsetPath) error {
	if out.isJSON() {
		return out.json(path)
	}
	if out.format == table.Aligned && path.Start == nil {
		_, err := fmt.Fprintln(out, "no path")
		return err
	}
	t, err := newStepTable(out)
	if err != nil {
		return err
	}
	if path.Start != nil {
		t.steps(*path.Start, path.Steps)
	}
	for _, s := range path.Lowest {
		if t.aligned {
			t.row("lowest common hypernym: " + synsetHeading(s))
		} else {
			t.row(path.Start.Name, nil, nil, "lowest_common_hypernym", s.Name, nil, nil, s.ID, s.Words, s.Definition)
		}
	}
	return t.close()
}

func renderSimilarity(out *output, result workbench.Similarity) error {
	if result.Pairs == nil {
		return oneRow(out, result)
	}
	return result.Pairs.Write(out, out.format, out.style)
}
