package workbench

import "yuyi/internal/fault"

// NextOffset is known once the lines have been read.
func (r *SearchResult) NextOffset(limit int) int {
	total := 0
	if r.Groups != nil {
		total = r.Groups.Total
	} else if total = r.Total; r.Sample > 0 {
		total = min(total, r.Sample)
	}
	if limit == 0 || r.Offset+limit >= total || r.Lines == nil && r.Groups == nil {
		return 0
	}
	return r.Offset + limit
}

// Without drops the first rows, and counts the rest.
func (f FoundSenses) Without(n int) (any, int, error) {
	f.Senses = f.Senses[min(n, len(f.Senses)):]
	return f, len(f.Senses), nil
}

// Without drops the first rows, and counts the rest.
func (s SimilarPassages) Without(n int) (any, int, error) {
	s.Passages = s.Passages[min(n, len(s.Passages)):]
	return s, len(s.Passages), nil
}

// Without drops the first rows, and counts the rest.
func (k Keywords) Without(n int) (any, int, error) {
	k.Rows = k.Rows.From(n)
	return k, k.Rows.Len, nil
}

// Without drops the first rows, and counts the rest.
func (f Frequencies) Without(n int) (any, int, error) {
	if f.By != nil && n > 0 {
		return nil, 0, fault.Invalidf("counts by group have no pages; raise the limit in place of giving an offset")
	} else if f.By != nil {
		return f, 0, nil
	}
	f.Rows = f.Rows.From(n)
	return f, f.Rows.Len, nil
}

// NextOffset is 0 on the last page.
func (c Collocates) NextOffset(limit int) int {
	if limit == 0 || c.Offset+limit >= c.Total {
		return 0
	}
	return c.Offset + limit
}
