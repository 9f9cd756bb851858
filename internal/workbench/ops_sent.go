package workbench

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/catalogue"
)

// sent is the form of a LocalOnly operation that clients may call. The files
// that come with a request are put in an empty folder, so that nothing else is
// beside them. Then local makes the operation's own request.
func sent[Sent, Request, Result any](op Op[Request, Result], access ops.Access, local func(*Workbench, Sent) (Request, error)) Op[Sent, Result] {
	run := func(w *Workbench, ctx context.Context, r Sent) (result Result, err error) {
		dir, err := w.TempDir()
		if err != nil {
			return result, err
		}
		defer os.RemoveAll(dir)
		for _, f := range ops.Fields(&r) {
			if f.Value.Kind() == reflect.Slice { // it is shared with the caller's request
				f.Value.Set(reflect.AppendSlice(reflect.Zero(f.Value.Type()), f.Value))
			}
			for _, file := range f.Sources() {
				if *file, err = copyInto(dir, f.Name, *file); err != nil {
					return result, err
				}
			}
		}
		hidden := hiding{ctx, dir + string(filepath.Separator)}
		request, err := local(w, r)
		if err == nil {
			result, err = op.Call(progress.With(ctx, hidden), w, request)
		}
		if v, ok := any(&result).(*Validation); ok {
			v.Wordnet = hidden.in(v.Wordnet)
		}
		if err != nil && strings.Contains(err.Error(), dir) {
			err = fault.Errorf(fault.KindOf(err), "%s", hidden.in(err.Error()))
		}
		return result, err
	}
	return Op[Sent, Result]{Name: op.Name, Summary: op.Summary, Help: op.Help, Access: access, Run: run}
}

// hiding passes notices on without the folder in their files' names.
type hiding struct {
	ctx    context.Context
	folder string
}

func (h hiding) in(s string) string { return strings.ReplaceAll(s, h.folder, "") }

func (h hiding) Notice(message string) { progress.Noticef(h.ctx, "%s", h.in(message)) }

func (h hiding) Start(label string, total int64, unit progress.Unit) progress.Task {
	return progress.Start(h.ctx, h.in(label), total, unit)
}

func copyInto(dir, field string, file text.Source) (text.Source, error) {
	name := file.Name
	if name == ops.LiteralName {
		name = field + ".txt"
	}
	copied := text.File(filepath.Join(dir, name))
	copied.Encoding, copied.Sent = file.Encoding, true
	from, err := file.Raw()
	if err != nil {
		return copied, err
	}
	defer from.Close()
	to, err := os.OpenFile(copied.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return copied, fault.Invalidf("two files are named %s; give each its own name", name)
	} else if err != nil {
		return copied, err
	}
	_, err = io.Copy(to, from)
	return copied, errors.Join(err, to.Close())
}

// sentWordnet is a wordnet's file, or else its id.
type sentWordnet struct {
	File   text.Source `json:"file" arg:"FILE" doc:"a wordnet in one file: WN-LMF, an archive, an OMW tab file or a glossary"`
	Source string      `json:"source" arg:"SOURCE" serve:"name" doc:"in place of file, an id: pwn30, cwn, oewn, one such as omw-cmn, or that of an installed wordnet"`
}

// source refuses an id that the operation would take for a path.
func (s sentWordnet) source(w *Workbench) (string, error) {
	if (s.File.Raw == nil) == (s.Source == "") {
		return "", fault.Invalidf("give either a file, or as source an id such as pwn30")
	} else if s.Source == "" {
		return s.File.Name, nil
	}
	if _, known := catalogue.Lookup(strings.ToLower(s.Source)); !known {
		if _, err := w.wordnetInfo(s.Source); err != nil {
			return "", fault.Errorf(fault.NotFound, "wordnet %s is neither installed nor in the catalogue; send its file, or name pwn30, cwn, oewn or one such as omw-cmn", s.Source)
		}
	}
	if exists(s.Source) {
		return "", fault.Invalidf("%s is also the name of a file beside the server, so it cannot be named here; send the wordnet's file", s.Source)
	}
	return s.Source, nil
}

type sentWordnetAddRequest struct {
	sentWordnet
	WordnetAddOptions
}

func sentWordnetAdd() Op[sentWordnetAddRequest, InstalledWordnet] {
	return sent(WordnetAdd, ops.Write, func(w *Workbench, s sentWordnetAddRequest) (r WordnetAddRequest, err error) {
		r.WordnetAddOptions = s.WordnetAddOptions
		r.Source, err = s.source(w)
		r.Counts.Encoding, r.Facets.Encoding = r.Encoding, r.Encoding
		if _, known := catalogue.Lookup(strings.ToLower(s.Source)); err == nil && s.Source != "" && !known && !w.amends(r) {
			err = fault.Invalidf("%s cannot be added by its id here; send its file, or counts or facets to add to it", s.Source)
		}
		return r, err
	})
}

type sentWordnetValidateRequest struct {
	sentWordnet
	WordnetValidateOptions
}

func sentWordnetValidate() Op[sentWordnetValidateRequest, Validation] {
	return sent(WordnetValidate, ops.Read, func(w *Workbench, s sentWordnetValidateRequest) (r WordnetValidateRequest, err error) {
		r.WordnetValidateOptions = s.WordnetValidateOptions
		r.Source, err = s.source(w)
		return r, err
	})
}

// withoutKeys leaves the keys of Raganato's format to be found beside their data.
func withoutKeys(files []text.Source) []text.Source {
	return slices.DeleteFunc(files, func(f text.Source) bool { return strings.Contains(filepath.Base(f.Name), ".gold.key.txt") })
}

func sentEvalWSD() Op[EvalWSDRequest, []WSDScore] {
	return sent(EvalWSD, ops.Read, func(_ *Workbench, r EvalWSDRequest) (EvalWSDRequest, error) {
		r.Files = withoutKeys(r.Files)
		return r, nil
	})
}

func sentEvalWSI() Op[EvalWSIRequest, WSIScores] {
	return sent(EvalWSI, ops.Read, func(_ *Workbench, r EvalWSIRequest) (EvalWSIRequest, error) { return r, nil })
}

func sentTrainWSD() Op[TrainWSDRequest, sense.Trained] {
	return sent(TrainWSD, ops.Write, func(_ *Workbench, r TrainWSDRequest) (TrainWSDRequest, error) {
		if r.Files = withoutKeys(r.Files); !r.Install {
			return r, fault.Invalidf("a server can only install the head that it trains; set install, or train on the command line")
		}
		return r, nil
	})
}
