package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/fault"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

const svgFormat table.Format = "svg"

// plotted is a command with the flag --plot, which draws its result as well.
type plotted[Request, Result any] struct {
	command[Request, Result]
	draw func(Result) plot.Picture
}

func (p plotted[Request, Result]) cobra(w *workbench.Workbench) *cobra.Command {
	picture, render := &destination{formats: []string{string(svgFormat)}}, p.render
	p.render = func(out *output, result Result) error {
		if picture.path != "" {
			if err := picture.write(func(to *output) error { return p.draw(result).SVG(to) }); err != nil {
				return err
			}
		}
		return render(out, result)
	}
	cmd := p.command.cobra(w)
	cmd.Flags().StringVar(&picture.path, "plot", "", "also draw the result in `FILE.svg`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case !cmd.Flags().Changed("plot"):
		case !strings.EqualFold(filepath.Ext(picture.path), ".svg"):
			return runError{fault.Invalidf("--plot is %q; pictures are SVG, so name a file that ends in .svg", picture.path)}
		case filepath.Clean(picture.path) == filepath.Clean(cmd.Flag("output").Value.String()):
			return runError{fault.Invalidf("--plot and --output are both %s; give each its own file", picture.path)}
		}
		return nil
	}
	return cmd
}
