package ops

import (
	"fmt"
	"io"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Command spells the request as the command line that reproduces it, for a
// POSIX shell. A file stands there by its name, and so does very long text. If
// the command has no --offset, it gives the pages before this one too.
func (r *Request) Command() string {
	var args, flags []string
	defaults := Fields(r.defaults())
	_, mayBeWhole := r.value.(whole) // then even the default limit says something
	for i, f := range Fields(r.complete()) {
		values, literals := f.strings(), []string(nil)
		if f.IsSource() {
			values, literals = f.spellFiles()
		}
		for _, s := range literals {
			flags = append(flags, "--text", s)
		}
		switch {
		case f.Use() == Withheld:
		case f.Tag.Get("arg") != "":
			args = append(args, values...)
		case f.IsSource() || !slices.Equal(values, defaults[i].strings()) || f.Name == "limit" && r.given[f.Name] && mayBeWhole:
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

// ReadCommand undoes Command for one of an assistant's tools, so that a citation can be opened. It ignores --format.
func ReadCommand(command string, tools []Operation) (op Operation, form url.Values, err error) {
	words := shellWords(command)
	i := slices.IndexFunc(tools, func(o Operation) bool { return strings.HasPrefix(command+" ", "yuyi "+o.Name+" ") })
	if i < 0 {
		return op, nil, fault.Invalidf("%.100q is no command that an answer cites; run it in a terminal", command)
	}
	op, form = tools[i], url.Values{}
	fields := op.Fields()
	positional := slices.DeleteFunc(op.Fields(), func(f Field) bool { return f.Tag.Get("arg") == "" })
	for flags, words := true, words[1+len(strings.Fields(op.Name)):]; len(words) > 0; words = words[1:] {
		name, value, valued := strings.Cut(strings.TrimPrefix(words[0], "--"), "=")
		name = strings.ReplaceAll(name, "-", "_")
		switch isFlag := flags && strings.HasPrefix(words[0], "--"); {
		case isFlag && name == "":
			flags = false
		case !isFlag && len(positional) == 0:
			return op, nil, fault.Invalidf("%s takes no argument %.80q; leave it out", op.Name, words[0])
		case !isFlag:
			if form.Add(positional[0].Name, words[0]); positional[0].Value.Kind() != reflect.Slice {
				positional = positional[1:]
			}
		case valued:
			form.Add(name, value)
		case len(words) == 1 || slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name && f.Value.Kind() == reflect.Bool }):
			form.Add(name, "true")
		default:
			words = words[1:]
			form.Add(name, words[0])
		}
	}
	form.Del("format")
	return op, form, nil
}

// shellWords undoes shellWord for each word of a line.
func shellWords(line string) (words []string) {
	var word strings.Builder
	quoted, escaped := false, false
	for _, r := range line + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\'':
			quoted = !quoted
		case !quoted && r == '\\':
			escaped = true
		case !quoted && r == ' ':
			words = append(words, word.String())
			word.Reset()
		default:
			word.WriteRune(r)
		}
	}
	return words
}

// strings spells the values of a field that holds no file.
func (f Field) strings() []string {
	switch list, ok := reflect.TypeAssert[[]string](f.Value); {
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
	for _, file := range f.Sources() {
		if file.Name != LiteralName {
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
