package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"yuyi/internal/sense"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// senseKeys choose among the senses of a page. Small letters are commands.
const senseKeys = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// view is how the item in hand is shown.
type view struct {
	bold, wide, examples bool
	typing               bool // into the filter
	filter               []rune
	page                 int
	message              string
	shown                []workbench.ReviewSense // on the page that was last drawn
}

// next prepares for another item.
func (v *view) next(message string) { *v = view{bold: v.bold, examples: v.examples, message: message} }

// draw returns the lines of a screen.
func (v *view) draw(q workbench.ReviewQueue, at, width, height int) []string {
	width, height = max(cmp.Or(width, 80)-1, 20), cmp.Or(height, 24)
	wrap := func(s string) []string { return table.Wrap(table.Printable(s), width) }
	if at == len(q.Items) {
		return slices.Concat(wrap(v.message), []string{"", "That was the last.", "u undo   q quit"})
	}
	item := q.Items[at]
	title, keys := fmt.Sprintf("%d of %d  %s  %s", q.Done+at+1, q.Done+len(q.Items), q.Who, item.Doc), ""
	if q.Blind {
		title = "blind  " + title
	}
	if item.Suggested != "" {
		keys = "Enter accept *, "
	}
	foot := wrap(keys + "n no listed sense, b wrong word boundary, s skip, u undo, w wider context, e examples, Space more senses, / find, q quit")
	head := slices.Concat([]string{runewidth.Truncate(table.Printable(title), width, "…"), ""}, v.passage(item, width, height), []string{""})
	if item.Note != "" {
		head = append(head, wrap(item.Note)...)
	}
	if item.Suggested == sense.NoListedSense {
		head = append(head, fmt.Sprintf("* no listed sense (%.0f%%)", 100*item.P))
	}
	senses, status := v.senses(item, width, height-len(head)-len(foot)-2)
	if v.typing || len(v.filter) > 0 {
		status += "  find: " + string(v.filter) + map[bool]string{true: "_  (Enter, then a key)", false: "  (Esc shows all)"}[v.typing]
	}
	status = runewidth.Truncate(table.Printable(strings.TrimSpace(status+"  "+v.message)), width, "…")
	return slices.Concat(head, senses, []string{"", status}, foot)
}

// passage shows the word in as much of its context as leaves room for senses.
func (v *view) passage(item workbench.ReviewItem, width, height int) []string {
	left, right, side := item.Left, item.Right, width*max(height/10, 1)
	if v.wide {
		left, right, side = item.Before+left, right+item.After, width*max(height/4, 1)
	}
	left, right = table.Printable(left), table.Printable(right)
	if over := runewidth.StringWidth(left) - side; over > 0 {
		left = runewidth.TruncateLeft(left, over, "…")
	}
	lines := table.Wrap(left+"⟦"+table.Printable(item.Hit)+"⟧"+runewidth.Truncate(right, side, "…"), width)
	for i := 0; v.bold && i < len(lines); i++ {
		lines[i] = strings.NewReplacer("⟦", "\x1b[7m[", "⟧", "]\x1b[0m").Replace(lines[i])
	}
	return lines
}

// senses gives the lines of the page in hand, of those senses that pass the filter.
func (v *view) senses(item workbench.ReviewItem, width, room int) (lines []string, status string) {
	type page struct {
		senses []workbench.ReviewSense
		lines  []string
	}
	pages, count := []page{{}}, 0
	for _, s := range item.Senses {
		if !strings.Contains(strings.ToLower(strings.Join([]string{s.ID, s.Lemma, s.POS, s.Definition, s.Example}, " ")), strings.ToLower(string(v.filter))) {
			continue
		}
		own, last := table.Wrap(table.Printable(v.describe(s, item)), width-4), &pages[len(pages)-1]
		if len(last.senses) == len(senseKeys) || len(last.senses) > 0 && len(last.lines)+len(own) > room {
			pages = append(pages, page{})
			last = &pages[len(pages)-1]
		}
		margin := fmt.Sprintf("  %c ", senseKeys[len(last.senses)])
		if s.ID == item.Suggested {
			margin = "*" + margin[1:]
		}
		for _, line := range own {
			last.lines, margin = append(last.lines, margin+line), "    "
		}
		last.senses, count = append(last.senses, s), count+1
	}
	v.page = (v.page%len(pages) + len(pages)) % len(pages)
	if v.shown = pages[v.page].senses; len(pages) > 1 || count == 0 {
		status = fmt.Sprintf("%d senses, page %d of %d", count, v.page+1, len(pages))
	}
	return pages[v.page].lines, status
}

func (v *view) describe(s workbench.ReviewSense, item workbench.ReviewItem) string {
	line := s.POS + " " + s.Definition
	if slices.ContainsFunc(item.Senses, func(other workbench.ReviewSense) bool { return !strings.EqualFold(other.Lemma, s.Lemma) }) {
		line = s.Lemma + ", " + line
	}
	if s.P >= 0.005 {
		line = fmt.Sprintf("%.0f%% %s", 100*s.P, line)
	}
	if v.examples && s.Example != "" {
		line += " “" + s.Example + "”"
	}
	if v.examples || item.Note != "" { // a note names senses by their ids
		line += " [" + s.ID + "]"
	}
	return line
}
