package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/shard"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// face is a command of any request and result.
type face interface {
	name() string
	cobra(*workbench.Workbench) *cobra.Command
}

// command shows an operation on the command line. Its flags and arguments come
// from the operation's request.
type command[Request, Result any] struct {
	op      workbench.Op[Request, Result]
	example string
	formats []table.Format // beyond table.Formats
	// readsText makes the positional sources running text: they may be folders,
	// standard input or --text.
	readsText bool
	// extensions are those of the files that a folder is searched for, if not plain text and JSONL.
	// Without readsText, they let every list of files hold folders.
	extensions []string
	render     func(*output, Result) error
	// verdict, if set, may fail the command once its result has been written.
	verdict func(Result) error
}

func (c command[Request, Result]) name() string { return c.op.Name }

func (c command[Request, Result]) cobra(w *workbench.Workbench) *cobra.Command {
	request := ops.Defaults[Request]()
	cmd := &cobra.Command{
		Use: c.op.Name, Short: c.op.Summary, Example: c.example,
		Long: strings.TrimSpace(c.op.Summary + ".\n\n" + c.op.Help),
	}
	cmd.Flags().SortFlags = false
	in := newInputs(cmd, ops.Fields(&request), c.readsText)
	in.takesPaths = c.op.Access == ops.LocalOnly
	if c.extensions != nil {
		in.extensions, in.readsData = c.extensions, !c.readsText
	}
	dest := newDestination(cmd, append(table.Formats(), c.formats...))
	many := newCluster(cmd)

	run := func(ctx context.Context, args []string) error {
		if err := many.check(dest); err != nil {
			return err
		}
		if err := in.bind(ctx, args); err != nil {
			return err
		}
		if err := in.checkOutputs(dest.path); err != nil {
			return err
		}
		if many.shards > 0 {
			return many.run(ctx, w, args, in, dest)
		}
		var verdict error
		err := dest.write(func(out *output) (err error) {
			defer fault.Recover(&err) // a long result is computed while it is rendered
			result, err := c.op.Call(ctx, w, request)
			if err != nil {
				return err
			} else if c.verdict != nil {
				verdict = c.verdict(result)
			}
			return c.render(out, result)
		})
		return cmp.Or(err, verdict)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := run(cmd.Context(), args); err != nil && !errors.Is(err, shard.ErrStored) {
			return runError{err}
		}
		return nil
	}
	return cmd
}

// addFlag adds the flag for a field that holds a plain value.
func addFlag(cmd *cobra.Command, f ops.Field) {
	flags, name, help := cmd.Flags(), strings.TrimPrefix(f.Label(), "--"), f.Tag.Get("doc")
	if choices := f.Choices(); len(choices) > 0 {
		help += ": " + strings.Join(choices, ", ")
		defer complete(cmd, name, choices)
	}
	if f.Value.Kind() == reflect.String { // also named types, such as text.Lang
		p := f.Value.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string)
		flags.StringVar(p, name, *p, help)
		return
	}
	switch p := f.Value.Addr().Interface().(type) {
	case *bool:
		flags.BoolVar(p, name, *p, help)
	case *int:
		flags.IntVar(p, name, *p, help)
	case *uint64:
		flags.Uint64Var(p, name, *p, help)
	case *float64:
		flags.Float64Var(p, name, *p, help)
	case *[]string:
		flags.StringArrayVar(p, name, *p, help)
	default:
		panic(fmt.Sprintf("%s: no flag for a %T", name, p))
	}
}

// complete offers a flag's choices to the shell. The flag must exist.
func complete(cmd *cobra.Command, flag string, choices []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
