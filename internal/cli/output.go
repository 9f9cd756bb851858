package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/table"
)

// output is where a result goes, and in what form.
type output struct {
	io.Writer
	format table.Format
	style  table.Style
	told   func(string) // takes notices in place of standard error, if it is not nil
}

// notice tells something beside the result.
func (out *output) notice(message string) {
	if out.told != nil {
		out.told(message)
	} else {
		printError(message)
	}
}

// rows renders a list of structs.
func rows[T any](out *output, list []T) error {
	return table.Write(out, out.format, out.style, list)
}

// grid renders rows that are lists of cells.
func grid(out *output, list [][]any, columns ...string) error {
	t, err := table.NewWriter(out, out.format, out.style, columns...)
	for i := 0; i < len(list) && err == nil; i++ {
		err = t.Row(list[i]...)
	}
	if err == nil {
		err = t.Close()
	}
	return err
}

// oneRow renders one struct: an object in JSON, and else a row.
func oneRow[T any](out *output, value T) error {
	if out.isJSON() {
		return out.json(value)
	}
	return rows(out, []T{value})
}

func (out *output) isJSON() bool { return out.format == table.JSON || out.format == table.JSONL }

// json writes one value, indented unless the format is JSONL.
func (out *output) json(value any) error {
	data, err := table.Marshal(value)
	if err == nil && out.format != table.JSONL {
		var indented bytes.Buffer
		err = json.Indent(&indented, data, "", "  ")
		data = indented.Bytes()
	}
	if err == nil {
		_, err = out.Write(append(data, '\n'))
	}
	return err
}

// destination is the flags --format and --output.
type destination struct {
	formats      []string
	format, path string
}

func newDestination(cmd *cobra.Command, formats []table.Format) *destination {
	d := &destination{}
	for _, f := range formats {
		d.formats = append(d.formats, string(f))
	}
	cmd.Flags().StringVar(&d.format, "format", "", "`FORMAT` of the result: "+strings.Join(d.formats, ", "))
	complete(cmd, "format", d.formats)
	if cmd.Flags().Lookup("output") == nil { // a trainer's --output is its model
		cmd.Flags().StringVarP(&d.path, "output", "o", "", "write to `FILE`, in the format of its extension")
	}
	return d
}

func (d *destination) chooseFormat() (table.Format, error) {
	format := strings.ToLower(d.format)
	if format == "" {
		format = strings.ToLower(strings.TrimPrefix(filepath.Ext(d.path), "."))
		aliases := map[string]string{"": "table", "txt": "table", "ndjson": "jsonl", "vrt": "vertical", "vert": "vertical"}
		if slices.Contains(d.formats, "text") {
			aliases["txt"] = "text"
		}
		if alias, ok := aliases[format]; ok {
			format = alias
		}
	}
	switch {
	case slices.Contains(d.formats, format):
		return table.Format(format), nil
	case d.format == "":
		return "", fault.Invalidf("the extension of %s names no format of this command; add --format with one of %s",
			d.path, strings.Join(d.formats, ", "))
	}
	return "", fault.Invalidf("--format is %q; it must be one of %s", d.format, strings.Join(d.formats, ", "))
}

// write calls render with the chosen output. A file appears whole or not at all.
func (d *destination) write(render func(*output) error) error {
	format, err := d.chooseFormat()
	if err != nil {
		return err
	}
	to := func(w io.Writer) error { return render(&output{Writer: w, format: format}) }
	if d.path == "" || d.path == "-" {
		if !isTerminal(os.Stdout) {
			return to(os.Stdout)
		}
		if format == table.XLSX {
			return fault.Invalidf("a spreadsheet cannot be shown in a terminal; add --output FILE.xlsx")
		}
		width, _, _ := term.GetSize(int(os.Stdout.Fd()))
		return render(&output{Writer: os.Stdout, format: format, style: table.Style{Width: width, Bold: os.Getenv("NO_COLOR") == ""}})
	}
	toFile := func(w io.Writer) error {
		if _, err := io.WriteString(w, format.Mark()); err != nil {
			return err
		}
		return to(w)
	}
	existing, err := os.Stat(d.path)
	if err != nil {
		return pack.Replace(d.path, toFile)
	}
	if !existing.Mode().IsRegular() { // a device or a pipe must not be renamed over
		f, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(to(f), f.Close())
	}
	path, err := filepath.EvalSymlinks(d.path)
	if err != nil {
		return err
	}
	return pack.Replace(path, toFile)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
