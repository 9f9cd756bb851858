package triples

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Read adds the facts of a table of head, relation and tail, or of DocRED's JSON.
func (g *Graph) Read(ctx context.Context, source text.Source) error {
	g.AddSource(source.Name)
	if source.Ext() == ".json" {
		_, err := g.ReadDocRED(source)
		return err
	}
	rows, err := input.Table(ctx, source,
		input.Column{Headings: []string{"head", "subject", "source", "from", "h", "主詞", "頭實體"}},
		input.Column{Headings: []string{"relation", "predicate", "property", "type", "r", "關係"}},
		input.Column{Headings: []string{"tail", "object", "target", "to", "t", "受詞", "尾實體"}})
	for _, row := range rows {
		if i := slices.Index(row.Cells, ""); i >= 0 {
			return source.Errorf(row.Line, "the %s is empty; a row needs a head, a relation and a tail", [...]string{"head", "relation", "tail"}[i])
		}
		g.State(row.Cells[0], row.Cells[1], row.Cells[2])
	}
	input.NoticeAlike(ctx, source, rows, 0, 1, 2)
	return err
}

// ReadEntities adds the entities of a table, before any facts about them. It
// has an id, and perhaps a name, aliases, a type, a description and a count.
// Aliases are separated by "|"; the count is that of each name in the row. An
// id may have several rows, so that each alias can have its own count.
func (g *Graph) ReadEntities(ctx context.Context, source text.Source) error {
	g.AddSource(source.Name)
	rows, err := input.Table(ctx, source,
		input.Column{Headings: []string{"id", "entity", "title", "name", "實體", "編號", "名稱"}},
		input.Column{Headings: []string{"name", "title", "label", "名稱"}, Optional: true},
		input.Column{Headings: []string{"type", "class", "類型", "類別"}, Optional: true},
		input.Column{Headings: []string{"description", "definition", "gloss", "text", "描述", "說明", "釋義"}, Optional: true},
		input.Column{Headings: []string{"aliases", "alias", "別名"}, Optional: true, Repeats: true},
		input.Column{Headings: []string{"count", "frequency", "次數"}, Optional: true, Number: true})
	for _, row := range rows {
		id, aliases, counted := row.Cells[0], row.Cells[4], row.Cells[5]
		count, err := strconv.Atoi(strings.TrimSuffix(counted, ".0")) // as pandas writes a column that has blanks
		switch {
		case id == "":
			return source.Errorf(row.Line, "the id is empty; give each entity one")
		case counted != "" && (err != nil || count < 0):
			return source.Errorf(row.Line, "the count is %q; it must be a whole number, with no separators", counted)
		}
		_, again := g.Entity(id)
		n := g.AddEntity(Entity{ID: id, Name: row.Cells[1], Type: row.Cells[2], Description: row.Cells[3]})
		e := &g.Entities[n]
		if e.Description == "" {
			e.Description = row.Cells[3]
		} else if row.Cells[3] != "" && row.Cells[3] != e.Description {
			progress.Noticef(ctx, "%s gives some ids several descriptions, and the first is kept", source.Name)
		}
		if !again {
			e.AddAlias(e.Name, count)
		}
		for alias := range strings.FieldsFuncSeq(aliases, func(r rune) bool { return r == '|' || r == '｜' || r == '\n' }) {
			if alias = strings.TrimSpace(alias); alias != "" && (again || alias != e.Name) {
				e.AddAlias(alias, count)
			}
		}
	}
	return err
}
