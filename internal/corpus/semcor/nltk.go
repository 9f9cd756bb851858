package semcor

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Read reads SemCor from a tar archive, compressed or not, a folder, or one of
// its XML files. Documents come in the order of their IDs.
func Read(src text.Source) ([]Document, error) {
	if isFolder(src) {
		return ReadFolder(src.Name, os.DirFS(src.Name))
	}
	if src.Ext() != ".tar" {
		return ReadFile(src)
	}
	var docs []Document
	for file, err := range Files(src) {
		if err == nil {
			docs, err = appendDocuments(docs, file)
		}
		if err != nil {
			return nil, err
		}
	}
	return ordered(src.Name, docs)
}

// Files yields the XML files of a tar archive. An error ends the sequence.
func Files(src text.Source) iter.Seq2[text.Source, error] {
	return func(yield func(text.Source, error) bool) {
		r, err := src.Bytes()
		if err != nil {
			yield(src, err)
			return
		}
		defer r.Close()
		for archive := tar.NewReader(r); ; {
			header, err := archive.Next()
			var content []byte
			if err == nil && isTagFile(header.Name) {
				content, err = io.ReadAll(io.LimitReader(archive, maxFile))
			}
			if errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = fault.Invalidf("%s is cut short or is not a tar archive; copy or download it again", src.Name)
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(src, err)
			}
			if err != nil {
				return
			}
			member := text.String(src.Name+"/"+header.Name, string(content))
			if member.Encoding = src.Encoding; content != nil && !yield(member, nil) {
				return
			}
		}
	}
}

// maxFile is far above any of SemCor's files. A longer one is refused as cut short.
const maxFile = 256 << 20

// ReadFile reads one of SemCor's XML files.
func ReadFile(src text.Source) ([]Document, error) { return readFiles(src.Name, []text.Source{src}) }

// Recognises reports whether src is of a kind that Read takes.
func Recognises(src text.Source) bool {
	return src.Ext() == ".tar" || src.Ext() == ".xml" || isFolder(src)
}

// isFolder asks the opened source, since a source's name need not be a path.
func isFolder(src text.Source) bool {
	r, err := src.Raw()
	if err != nil {
		return false
	}
	defer r.Close()
	f, ok := r.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.IsDir()
}

// ReadFolder reads SemCor from the XML files anywhere in a folder. The name is for messages.
func ReadFolder(name string, folder fs.FS) ([]Document, error) {
	var files []text.Source
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isTagFile(file) {
			files = append(files, text.Source{Name: path.Join(name, file),
				Raw: func() (io.ReadCloser, error) { return folder.Open(file) }})
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return readFiles(name, files)
}

func readFiles(name string, files []text.Source) (docs []Document, err error) {
	for _, file := range files {
		if docs, err = appendDocuments(docs, file); err != nil {
			return nil, err
		}
	}
	return ordered(name, docs)
}

// macOS adds a "._" file beside each file that it archives.
func isTagFile(name string) bool {
	return strings.EqualFold(path.Ext(name), ".xml") && !strings.HasPrefix(path.Base(name), ".")
}

func ordered(name string, docs []Document) ([]Document, error) {
	if len(docs) == 0 {
		return nil, fault.Invalidf("%s holds no SemCor documents; name NLTK's XML edition, which has files such as brown1/tagfiles/br-a01.xml", name)
	}
	slices.SortStableFunc(docs, func(a, b Document) int { return cmp.Compare(a.ID, b.ID) })
	return docs, nil
}

func appendDocuments(docs []Document, src text.Source) ([]Document, error) {
	var (
		doc       Document
		words     []string
		tokens    []Token
		paragraph bool
		untagged  int // words that still wait for a sense
		tagged    int
	)
	err := walk(src, "contextfile", "SemCor in NLTK's XML", func(e element) error {
		switch {
		case !e.end:
			paragraph = paragraph || e.name == "p" || e.name == "context"
			if e.name == "context" {
				doc, untagged, tagged = Document{ID: e.attr("filename"), Brown: isBrown(e.attr("filename"))}, 0, 0
			}
		case (e.name == "wf" || e.name == "punc") && e.text != "":
			t := annotation(e)
			if len(t.Senses) > 0 {
				t.ID = fmt.Sprintf("%s.s%d.t%d", doc.ID, len(doc.Sentences)+1, len(tokens))
				tagged++
			} else if e.attr("cmd") == "tag" {
				untagged++
			}
			words, tokens = append(words, e.text), append(tokens, t)
		case e.name == "s" && len(words) > 0:
			s := spell(words, tokens)
			setUPOS(s)
			s.ParagraphStart = paragraph
			doc.Sentences, words, tokens, paragraph = append(doc.Sentences, s), words[:0], nil, false
		case e.name == "context":
			doc.VerbsOnly = untagged > tagged
			docs = append(docs, doc)
		}
		return nil
	})
	return docs, err
}

// positions drops the marks of an adjective's position, which 3.0's keys lack.
var positions = strings.NewReplacer("(a)", "", "(p)", "", "(ip)", "")

func annotation(e element) Token {
	if e.name == "punc" {
		return Token{Tag: cmp.Or(pennMarks[e.text], "SYM")}
	}
	lemma := e.attr("lemma")
	tag, _, _ := strings.Cut(e.attr("pos"), "|")
	t := Token{Lemma: spaced(lemma), Tag: tag, Placeholder: e.attr("pn") != ""}
	if id := e.attr("sense"); id != "" {
		t.Senses = []string{id}
	}
	for sense := range strings.SplitSeq(e.attr("lexsn"), ";") {
		if sense != "" && lemma != "" {
			t.Senses = append(t.Senses, strings.ToLower(lemma+"%"+positions.Replace(sense)))
		}
	}
	return t
}
