package workbench

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"yuyi/internal/embed"
	"yuyi/internal/embed/formats"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// VectorsImportRequest is the request of VectorsImport.
type VectorsImportRequest struct {
	NewModel
	File  text.Source `json:"file" arg:"FILE" required:"true" doc:"a file of word2vec, GloVe or NumPy"`
	Words text.Source "json:\"words\" serve:\"text\" doc:\"for .npy, a `FILE` with the word of each row on a line\""
	Top   int         "json:\"top\" minimum:\"0\" doc:\"read only the first `N` entries, which are usually the commonest\""
}

// VectorsImport stores another program's vectors.
var VectorsImport = Op[VectorsImportRequest, SpaceInfo]{
	Name: "vectors import", Summary: "Store vectors from a file of word2vec, fastText (.vec), GloVe or NumPy", Access: ops.Write,
	Help: `The format is told by the content. An entry is named and left out if its word is cut in the middle
of a character or has come before, or if a value is no number.`,
	Run: func(w *Workbench, ctx context.Context, r VectorsImportRequest) (SpaceInfo, error) {
		return w.makeSpace(ctx, r.NewModel, func() (*embed.Space, error) { return formats.Read(ctx, r.File, r.Words, r.Top) })
	},
}

// VectorsExportRequest is the request of VectorsExport.
type VectorsExportRequest struct {
	Name string `json:"name" arg:"NAME" required:"true" doc:"a space's name, as 'yuyi model list' shows it"`
	Top  int    "json:\"top\" minimum:\"0\" doc:\"write only the `N` commonest items\""
}

// ExportedSpace is a space, in whichever form is asked of it.
type ExportedSpace struct {
	Write func(io.Writer, formats.Format) error
	Table func() (SpaceRows, error)
}

// VectorsExport gives all of a space's items and vectors.
var VectorsExport = Op[VectorsExportRequest, ExportedSpace]{
	Name: "vectors export", Summary: "Write vectors for gensim, NumPy and other programs", Access: ops.Read,
	Help: `The file's extension, or --format, chooses among
  text, vec  word2vec's text, for .txt and by default
  bin        word2vec's binary
  glove      text with no first line of sizes
  npy        a matrix of float32; for FILE.npy, FILE.words.txt is written too
  npz        a sparse space, for scipy.sparse.load_npz, with the names of its rows and columns
  words      the items, one on each line
and the tables. The first three write a space in an item as "_". None holds n-grams or relations.`,
	Run: func(w *Workbench, ctx context.Context, r VectorsExportRequest) (ExportedSpace, error) {
		s, err := w.openSpace(ctx, SpaceOptions{Name: r.Name})
		if err != nil {
			return ExportedSpace{}, err
		}
		n := min(cmp.Or(r.Top, s.Len()), s.Len())
		return ExportedSpace{
			func(out io.Writer, format formats.Format) error { return formats.Write(ctx, out, format, s.Stored, n) },
			func() (SpaceRows, error) {
				return w.showVectors(ctx, VectorsShowRequest{Name: r.Name, Top: n})
			},
		}, nil
	},
}

// VectorsShowRequest is the request of VectorsShow.
type VectorsShowRequest struct {
	SpaceOptions
	ItemList
	Top        int "json:\"top\" default:\"20\" minimum:\"0\" doc:\"with no items, show the `N` commonest; 0 for all\""
	Dimensions int "json:\"dimensions\" default:\"12\" minimum:\"0\" doc:\"show `N` dimensions: the first or, if they have names, those with the largest values; 0 for all\""
}

// SpaceRows is the result of VectorsShow.
type SpaceRows struct {
	SpaceInfo
	Dimensions []string   `json:"dimensions" doc:"the names, or the numbers from 1, of those shown"`
	Rows       []SpaceRow `json:"rows"`
}

// SpaceRow is an item and its vector.
type SpaceRow struct {
	Item   string    `json:"item"`
	Count  uint64    `json:"count"`
	Label  string    `json:"label"`
	Vector []float32 `json:"vector"`
}

// VectorsShow shows a part of a space.
var VectorsShow = Op[VectorsShowRequest, SpaceRows]{
	Name: "vectors show", Summary: "Show some of a space's vectors, and what made it", Access: ops.Read, Run: (*Workbench).showVectors,
}

func (w *Workbench) showVectors(ctx context.Context, r VectorsShowRequest) (SpaceRows, error) {
	const mostCells = 1 << 27
	s, err := w.openSpace(ctx, r.SpaceOptions)
	if err != nil {
		return SpaceRows{}, err
	}
	terms, _, err := s.listed(ctx, r.ItemList)
	if err != nil {
		return SpaceRows{}, err
	} else if n := min(cmp.Or(r.Top, s.Len()), s.Len()); len(terms) == 0 && n*s.Dim > mostCells {
		return SpaceRows{}, fault.Invalidf("%d rows of %d numbers are too many for a table; lower --top", n, s.Dim)
	} else if len(terms) == 0 {
		terms = s.first(n)
	}
	result, shown := SpaceRows{Name: s.name, Items: s.Len(), Info: s.Info}, s.shownDimensions(terms, r.Dimensions)
	for _, d := range shown {
		result.Dimensions = append(result.Dimensions, cmp.Or(s.Feature(d), strconv.Itoa(d+1)))
	}
	for _, t := range terms {
		row := SpaceRow{t.Item, s.Count(t.ID), s.label(t.ID), make([]float32, len(shown))}
		for i, d := range shown {
			row.Vector[i] = t.Vector[d]
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}

func (s *openSpace) shownDimensions(terms []embed.Term, n int) []int {
	shown, weights := make([]int, s.Dim), make([]float32, s.Dim)
	for d := range shown {
		shown[d] = d
	}
	if n == 0 || n >= s.Dim {
		return shown
	}
	if s.Feature(0) != "" {
		for _, t := range terms {
			for d, x := range t.Vector {
				weights[d] += x * x
			}
		}
		slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	}
	return shown[:n]
}
