package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/corpus/source"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/workbench"
)

// inputs fills a request from arguments, and turns paths into sources.
type inputs struct {
	positional []ops.Field
	files      []fileFlag
	sinks      []fileFlag
	extensions []string
	readsText  bool
	readsData  bool     // any list of files may hold folders
	takesPaths bool     // the operation opens its plain arguments itself
	literal    []string // --text
	encoding   *string
	read       []fs.FileInfo // every file that will be read
	folders    []string
	piped      bool // some input can be read only once
}

type fileFlag struct {
	field ops.Field
	paths *[]string
}

func newInputs(cmd *cobra.Command, fields []ops.Field, readsText bool) *inputs {
	in := &inputs{readsText: readsText, extensions: textExtensions, encoding: new(string)}
	if readsText {
		cmd.Flags().StringArrayVar(&in.literal, "text", nil, "read this `TEXT` instead of a file")
	}
	variadic := false
	for _, f := range fields {
		switch arg := f.Tag.Get("arg"); {
		case arg != "":
			in.positional = append(in.positional, f)
			if variadic = f.Value.Kind() == reflect.Slice; variadic {
				arg += "..."
			}
			if f.Tag.Get("required") != "true" {
				arg = "[" + arg + "]"
			}
			cmd.Use += " " + arg
			if f.Name == "text" {
				cmd.Flags().StringArrayVar(&in.literal, "text", nil, "the `TEXT`, if it is not the argument")
			}
		case f.IsSource():
			paths := cmd.Flags().StringArray(strings.TrimPrefix(f.Label(), "--"), nil, f.Tag.Get("doc"))
			in.files = append(in.files, fileFlag{f, paths})
		case f.Value.Type() == reflect.TypeFor[workbench.Sink]():
			paths := cmd.Flags().StringArray(strings.TrimPrefix(f.Label(), "--"), nil, f.Tag.Get("doc"))
			in.sinks = append(in.sinks, fileFlag{f, paths})
		case f.Name == "encoding": // of a file that the request names by its path
			in.encoding = f.Value.Addr().Interface().(*string)
		default:
			addFlag(cmd, f)
		}
	}
	if !variadic {
		cmd.Args = cobra.MaximumNArgs(len(in.positional))
	}
	if slices.ContainsFunc(fields, ops.Field.IsSource) {
		cmd.Flags().StringVar(in.encoding, "encoding", "", "`NAME` of the files' encoding, such as big5 (default utf-8)")
	}
	return in
}

func (in *inputs) bind(ctx context.Context, args []string) (err error) {
	for _, flag := range slices.Concat(in.files, in.sinks) {
		if err := in.set(ctx, flag.field, *flag.paths); err != nil {
			return err
		}
	}
	for _, f := range in.positional {
		values := args
		if f.Value.Kind() != reflect.Slice {
			values = args[:min(1, len(args))]
		}
		args = args[len(values):]
		if sources, ok := reflect.TypeAssert[*[]text.Source](f.Value.Addr()); ok && in.readsText {
			*sources, err = in.runningText(ctx, values)
		} else if f.Name == "text" {
			err = in.set(ctx, f, slices.Concat(values, in.literal))
		} else {
			err = in.set(ctx, f, values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *inputs) set(ctx context.Context, f ops.Field, values []string) (err error) {
	if sources, ok := reflect.TypeAssert[*[]text.Source](f.Value.Addr()); ok && in.readsData {
		*sources, err = in.filesUnder(ctx, values)
		return err
	}
	if len(values) > 1 && f.Value.Kind() != reflect.Slice {
		return fault.Invalidf("%s is given %d times; give it once", f.Label(), len(values))
	}
	for _, value := range values {
		switch p := f.Value.Addr().Interface().(type) {
		case *text.Source:
			*p, err = in.source(value)
		case *[]text.Source:
			*p = append(*p, text.Source{})
			(*p)[len(*p)-1], err = in.source(value)
		case *workbench.Sink:
			*p = sinkTo(value, f.Tag.Get("format"))
		case *[]string:
			*p = append(*p, value)
		default:
			f.Value.SetString(value)
			if in.takesPaths {
				info, _ := os.Stat(value) // it may be an id
				in.protect(info)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *inputs) source(path string) (text.Source, error) {
	s := text.File(path)
	info, err := os.Stat(path)
	if path == "-" {
		info, _ = os.Stdin.Stat()
		s = text.Source{Name: "stdin", Live: true, Raw: func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil }}
	} else if err != nil {
		// Fail now, not after hours of work on the files before this one.
		if _, err = s.Raw(); err != nil && in.readsText {
			err = fmt.Errorf("%w, or give text itself with --text", err)
		}
		return s, err
	}
	s.Live = s.Live || !info.Mode().IsRegular()
	s.Encoding, in.piped = *in.encoding, in.piped || s.Live
	in.protect(info)
	return s, nil
}

// protect keeps a file, if there is one, from being the output.
func (in *inputs) protect(info fs.FileInfo) {
	if info != nil && info.Mode().IsRegular() {
		in.read = append(in.read, info)
	}
}

// checkOutputs checks the result's file, and those of the request's sinks.
func (in *inputs) checkOutputs(result string) error {
	for _, sink := range in.sinks {
		for _, path := range *sink.paths {
			if path == "" || filepath.Clean(path) == filepath.Clean(result) {
				return fault.Invalidf("%s needs a file of its own; name another", sink.field.Label())
			}
			if err := in.checkOutput(sink.field.Label(), path); err != nil {
				return err
			}
		}
	}
	return in.checkOutput("--output", result)
}

// checkOutput refuses an output that is an input, or that the next run would take for one.
func (in *inputs) checkOutput(flag, path string) error {
	existing, err := os.Stat(path)
	if path == "" || path == "-" {
		existing, err = os.Stdout.Stat()
		path = ""
	}
	if err == nil && slices.ContainsFunc(in.read, func(input fs.FileInfo) bool { return os.SameFile(input, existing) }) {
		return fault.Invalidf("the output would overwrite an input; write it elsewhere")
	}
	if path == "" || !slices.Contains(in.extensions, text.File(path).Ext()) {
		return nil
	}
	for _, folder := range in.folders {
		from, _ := filepath.Abs(folder)
		to, _ := filepath.Abs(path)
		if inside, err := filepath.Rel(from, to); err == nil && filepath.IsLocal(inside) {
			return fault.Invalidf("%s %s is in the folder %s, where a later run would read it as text; write it elsewhere", flag, path, folder)
		}
	}
	return nil
}

func (in *inputs) runningText(ctx context.Context, args []string) (sources []text.Source, err error) {
	for _, s := range in.literal {
		sources = append(sources, text.String("(text)", s))
	}
	if len(args)+len(sources) == 0 {
		if isTerminal(os.Stdin) {
			return nil, fault.Invalidf("there is no input; name a file or a folder, or give --text")
		}
		args = []string{"-"}
	}
	files, err := in.filesUnder(ctx, args)
	return append(sources, files...), err
}

// filesUnder takes files as they are, and searches folders.
func (in *inputs) filesUnder(ctx context.Context, args []string) (sources []text.Source, err error) {
	for _, arg := range args {
		paths := []string{arg}
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			in.folders = append(in.folders, arg)
			if paths, err = in.textFiles(ctx, arg); err != nil {
				return nil, err
			}
		}
		for _, path := range paths {
			s, err := in.source(path)
			if err != nil {
				return nil, err
			}
			sources = append(sources, s)
		}
	}
	return sources, nil
}

var textExtensions = []string{"", ".txt", ".text", ".md", ".jsonl", ".ndjson"}

// textFiles lists the text files under a folder, in order of name.
func (in *inputs) textFiles(ctx context.Context, dir string) (paths []string, err error) {
	var others []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case hidden && d.IsDir():
			return fs.SkipDir
		case hidden || d.IsDir():
		case slices.Contains(in.extensions, text.File(path).Ext()):
			paths = append(paths, path)
		default:
			others = append(others, path)
		}
		return nil
	})
	// A corpus often comes with its licence, which is none of its texts.
	if i := slices.IndexFunc(paths, source.DescribesFolder); i >= 0 && slices.Equal(in.extensions, source.Extensions) {
		progress.Noticef(ctx, "left out %s and any other README or licence; name a file to have it read", paths[i])
		paths = slices.DeleteFunc(paths, source.DescribesFolder)
	}
	if len(others) > 0 {
		progress.Noticef(ctx, "left out %d of the files in %s, such as %s, for their extension; name a file to have it read",
			len(others), dir, others[0])
	}
	if err == nil && len(paths) == 0 {
		err = fault.Invalidf("%s holds no text file; a folder is searched for %s and names with no extension",
			dir, strings.Join(in.extensions[1:], ", "))
		if in.readsData {
			err = fault.Invalidf("%s holds no file of the kinds %s; name the files themselves", dir, strings.Join(in.extensions, ", "))
		}
	}
	return paths, err
}
