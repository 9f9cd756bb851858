package httpapi

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// call is a request that has been read.
type call struct {
	*ops.Request
	format table.Format
	job    bool
	size   int64  // of the body
	dir    string // holds its uploads and a job's result, if it has any
}

func (c *call) close() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir) // or else Maintain does
	}
}

// newFile makes a file in the call's folder.
func (s *Server) newFile(c *call, name string) (f *os.File, err error) {
	if c.dir == "" {
		if c.dir, err = s.w.TempDir(); err != nil {
			return nil, err
		}
	}
	return os.Create(filepath.Join(c.dir, name))
}

// formats lists those of an operation's result, the default first.
func (s *Server) formats(op ops.Operation) []table.Format {
	own := s.Renderers[op.Name].Formats
	if op.Exports() {
		return own
	}
	return slices.Concat([]table.Format{table.JSON}, slices.DeleteFunc(slices.Clone(own), func(f table.Format) bool { return f == table.JSON }), []table.Format{events})
}

// read takes the request from the query or the body, and how to answer from the query.
func (s *Server) read(w http.ResponseWriter, r *http.Request, op ops.Operation, c *call) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.Invalidf("the URL's query cannot be read (%v); percent-encode its values", err)
	}
	if err := c.readOptions(query, s.formats(op)); err != nil {
		return err
	}
	if r.Method != http.MethodPost {
		if c.job {
			return fault.Invalidf("a job is started by POST")
		}
		c.Request, err = op.DecodeForm(query)
		return err
	}
	if len(query) > 0 {
		return fault.Invalidf("the query of a POST takes only format and job; put the other fields in the body")
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		r.Body = http.MaxBytesReader(w, r.Body, s.Upload)
		err = s.readForm(r, op, c)
	} else {
		err = c.readJSON(http.MaxBytesReader(w, r.Body, mostBody), op)
	}
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return newProblem(http.StatusRequestEntityTooLarge, "over-limit", "the body is over "+strconv.FormatInt(over.Limit>>20, 10)+
			" MB; send text as a file in multipart/form-data, compressed if it is large, or use the command line")
	}
	return err
}

func (c *call) readOptions(query url.Values, formats []table.Format) (err error) {
	if c.format = formats[0]; query.Has("format") {
		c.format = table.Format(strings.ToLower(query.Get("format")))
	}
	if query.Has("job") {
		if c.job, err = strconv.ParseBool(query.Get("job")); err != nil {
			return fault.Invalidf("job is %.80q; it must be true or false", query.Get("job"))
		}
	}
	query.Del("format")
	query.Del("job")
	switch {
	case !slices.Contains(formats, c.format):
		return fault.Invalidf("format is %.80q; it must be one of %s", c.format, formats)
	case c.job && c.format == events:
		return fault.Invalidf("a job has no events; ask its URL how far it is")
	}
	return nil
}

// readJSON does not go by the Content-Type, which curl -d gets wrong.
func (c *call) readJSON(body io.Reader, op ops.Operation) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return badBody(err)
	}
	c.size = int64(len(data))
	c.Request, err = op.Decode(data)
	return err
}

func badBody(err error) error {
	return fault.Invalidf("the body cannot be read (%w); send it again", err)
}

// readForm writes files to disk as they come.
func (s *Server) readForm(r *http.Request, op ops.Operation, c *call) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return badBody(err)
	}
	values, room := url.Values{}, int64(mostBody)
	var fields []string
	var files []text.Source
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a body that is cut short gives a wrapped one
			break
		} else if err != nil {
			return badBody(err)
		}
		if part.FileName() == "" {
			value, err := io.ReadAll(io.LimitReader(part, room))
			if room -= int64(len(value) + len(part.FormName()) + 64); err != nil {
				return badBody(err)
			} else if room <= 0 {
				return &http.MaxBytesError{Limit: mostBody}
			}
			values.Add(part.FormName(), string(value))
			continue
		}
		if len(files) == mostFiles {
			return newProblem(http.StatusRequestEntityTooLarge, "over-limit", "a request takes at most "+strconv.Itoa(mostFiles)+" files; send the rest with corpus append")
		}
		file, err := s.spool(c, part, len(files))
		if file.Name = part.FileName(); err != nil {
			return err
		}
		fields, files = append(fields, part.FormName()), append(files, file)
	}
	c.size += mostBody - room
	c.Request, err = op.DecodeForm(values)
	for i := 0; i < len(files) && err == nil; i++ {
		err = c.Attach(fields[i], files[i])
	}
	return err
}

func (s *Server) spool(c *call, part io.Reader, number int) (text.Source, error) {
	f, err := s.newFile(c, strconv.Itoa(number))
	if err != nil {
		return text.Source{}, err
	}
	n, err := io.Copy(f, bodyReader{part})
	c.size += n
	return text.File(f.Name()), errors.Join(err, f.Close())
}

// bodyReader tells the client's faults from the disk's.
type bodyReader struct{ io.Reader }

func (b bodyReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // as io.Copy tests it
		err = badBody(err)
	}
	return n, err
}
