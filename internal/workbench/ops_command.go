package workbench

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/text"
)

// Command spells the request as the command line that reproduces it, for a
// POSIX shell. A file stands there by its name, and so does very long text. If
// the command has no --offset, it gives the pages before this one too.
func (r *Request) Command() string {
	var args, flags []string
	defaults := Fields(r.defaults())
	for i, f := range Fields(r.complete()) {
		values, literals := f.strings(), []string(nil)
		if f.IsSource() {
			values, literals = f.spellFiles()
		}
		for _, s := range literals {
			flags = append(flags, "--text", s)
		}
		switch {
		case f.use() == withheld:
		case f.Tag.Get("arg") != "":
			args = append(args, values...)
		case f.IsSource() || !slices.Equal(values, defaults[i].strings()) || f.Name == "limit" && r.given[f.Name] && r.Name == Search.Name:
			flags = append(flags, f.flags(values)...)
		}
	}
	if r.extras.Encoding != "" {
		flags = append(flags, "--encoding", r.extras.Encoding)
	}
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	words := slices.Concat(args, flags)
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = slices.Concat(flags, []string{"--"}, args)
	}
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(append([]string{"yuyi", r.Name}, words...), " ")
}

// strings spells the values of a field that holds no file.
func (f Field) strings() []string {
	switch list, ok := f.Value.Interface().([]string); {
	case ok:
		return list
	case f.Value.Kind() == reflect.String:
		return []string{f.Value.String()}
	case f.IsSource():
		return nil
	}
	return []string{fmt.Sprint(f.Value.Interface())}
}

func (f Field) flags(values []string) (words []string) {
	for _, value := range values {
		switch {
		case f.Value.Kind() != reflect.Bool:
			words = append(words, f.Label(), value)
		case f.Value.Bool():
			words = append(words, f.Label())
		default:
			words = append(words, f.Label()+"=false")
		}
	}
	return words
}

// spellFiles gives the names of a field's files, and the texts that --text can give.
func (f Field) spellFiles() (names, literals []string) {
	const longest = 2000
	for _, file := range f.sources() {
		if file.Name != literalName {
			names = append(names, file.Name)
		} else if s := opening(*file, longest+1); f.isRunningText() && len(s) <= longest {
			literals = append(literals, s)
		} else {
			names = append(names, f.Name+".txt")
		}
	}
	return names, literals
}

func opening(file text.Source, n int64) string {
	r, err := file.Raw()
	if err != nil {
		return ""
	}
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, n))
	return string(data)
}

func shellWord(s string) string {
	special := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("_%+,./:=@-", r)
	}
	if s != "" && s[0] != '=' && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
