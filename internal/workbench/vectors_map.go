package workbench

import (
	"context"
	"math"
	"slices"

	"yuyi/internal/cluster"
	"yuyi/internal/embed"
	"yuyi/internal/embed/align"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
)

// mostMapped bounds work that grows with the square of the items.
const mostMapped = 1000

// VectorsPlotRequest is the request of VectorsPlot.
type VectorsPlotRequest struct {
	SpaceOptions
	ItemList
	Neighbours int    "json:\"neighbours\" minimum:\"0\" maximum:\"999\" doc:\"add each item's `N` nearest, in its colour (default 30 for one item, and else none)\""
	Top        int    "json:\"top\" default:\"100\" minimum:\"2\" maximum:\"1000\" doc:\"with no items, draw the `N` commonest\""
	Projection string `json:"projection" default:"pca" enum:"pca,tsne" doc:"pca keeps directions, as between man and woman; tsne keeps neighbours together"`
	Seed       uint64 `json:"seed" default:"1" doc:"the seed of tsne"`
}

// VectorMap is the result of VectorsPlot.
type VectorMap struct {
	SpaceUsed
	Projection string       `json:"projection"`
	Seed       *uint64      `json:"seed,omitempty"`
	Variance   []float64    `json:"variance,omitempty" doc:"the share of it along each axis of pca"`
	Points     []MappedItem `json:"points"`
}

// MappedItem is an item's place.
type MappedItem struct {
	Item  string  `json:"item"`
	Group string  `json:"group" doc:"from the list's second column, or the item whose neighbour it is"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Label string  `json:"label"`
}

// VectorsPlot maps items.
var VectorsPlot = Op[VectorsPlotRequest, VectorMap]{
	Name: "vectors plot", Summary: "Place items on a labelled map", Access: ops.Read, Run: (*Workbench).mapVectors,
	Help: `The result is the coordinates, and --plot FILE.svg or --output FILE.svg draws them. The vectors
are scaled to length 1. A second column in --list names groups, which get colours.`,
}

func (w *Workbench) mapVectors(ctx context.Context, r VectorsPlotRequest) (VectorMap, error) {
	s, err := w.openSpace(ctx, r.SpaceOptions)
	if err != nil {
		return VectorMap{}, err
	}
	points, units, err := s.toMap(ctx, r)
	if err != nil {
		return VectorMap{}, err
	}
	distances, err := cluster.CosineDistances(ctx, units)
	if err != nil {
		return VectorMap{}, err
	}
	result := VectorMap{SpaceUsed: s.SpaceUsed, Projection: r.Projection, Points: points}
	var places [][2]float64
	if r.Projection == "tsne" {
		places, err = cluster.Map(ctx, distances, r.Seed)
		result.Seed = &r.Seed
	} else {
		places, result.Variance = cluster.Project(distances)
	}
	for i, place := range places {
		points[i].X, points[i].Y = place[0], place[1]
	}
	return result, err
}

// toMap chooses the items, each once, and gives their vectors at length 1.
func (s *openSpace) toMap(ctx context.Context, r VectorsPlotRequest) (points []MappedItem, units [][]float32, err error) {
	terms, groups, err := s.listed(ctx, r.ItemList)
	switch {
	case err != nil:
		return nil, nil, err
	case len(terms) == 0:
		terms, groups = s.first(r.Top), make([]string, min(r.Top, s.Len()))
	case len(terms) == 1 && r.Neighbours == 0:
		r.Neighbours = 30
	}
	if n := len(terms) * (1 + r.Neighbours); n > mostMapped {
		return nil, nil, fault.Invalidf("the map would have %d items, and can hold %d; give fewer, or lower --neighbours", n, mostMapped)
	}
	if r.Neighbours > 0 {
		found, err := s.Near(ctx, embed.Search{K: r.Neighbours}, eachAlone(terms, nil)...)
		if err != nil {
			return nil, nil, err
		}
		for i, neighbours := range found {
			if groups[i] == "" {
				groups[i] = terms[i].Item
			}
			for _, n := range neighbours {
				terms, groups = append(terms, s.TermOf(n.ID)), append(groups, groups[i])
			}
		}
	}
	for i, t := range terms {
		if !slices.ContainsFunc(points, func(p MappedItem) bool { return p.Item == t.Item }) {
			points, units = append(points, MappedItem{Item: t.Item, Group: groups[i], Label: s.label(t.ID)}), append(units, embed.Unit(t.Vector))
		}
	}
	return points, units, nil
}

// VectorsAlignRequest is the request of VectorsAlign.
type VectorsAlignRequest struct {
	Old        string   `json:"old" arg:"OLD" required:"true" serve:"name" doc:"the name of the earlier period's space"`
	New        string   `json:"new" arg:"NEW" required:"true" serve:"name" doc:"the name of the later period's space"`
	Words      []string `json:"words" arg:"ITEM" doc:"items to report, in place of those that moved most"`
	MinCount   int      "json:\"min_count\" default:\"20\" minimum:\"0\" doc:\"compare only the items that occur `N` times in each\""
	Among      int      "json:\"among\" default:\"30000\" minimum:\"0\" doc:\"and of those only the `N` commonest; 0 for all\""
	Sort       string   `json:"sort" default:"excess" enum:"excess,distance" doc:"what ranks the items"`
	Neighbours int      "json:\"neighbours\" default:\"5\" minimum:\"1\" maximum:\"1000\" doc:\"show `N` neighbours in each space\""
	Limit      int      "json:\"limit\" default:\"20\" minimum:\"0\" doc:\"give `N` items; 0 for all\""
}

// Alignment is the result of VectorsAlign.
type Alignment struct {
	Old            SpaceUsed   `json:"old"`
	New            SpaceUsed   `json:"new"`
	Compared       int         `json:"compared" doc:"items, on which the rotation is fitted"`
	MedianDistance float64     `json:"median_distance"`
	DistanceRarity *float64    `json:"distance_rarity" doc:"Spearman's correlation of distance with rarity"`
	ExcessRarity   *float64    `json:"excess_rarity" doc:"and that of excess"`
	Items          []MovedItem `json:"items"`
}

// MovedItem is an item in two spaces.
type MovedItem struct {
	Rank     int      `json:"rank"`
	Item     string   `json:"item"`
	Distance float64  `json:"distance" doc:"1 minus the cosine of its aligned vectors"`
	Excess   float64  `json:"excess" doc:"standard deviations by which that exceeds the distance of items as frequent"`
	OldCount uint64   `json:"old_count"`
	NewCount uint64   `json:"new_count"`
	OldNear  []string `json:"old_near"`
	NewNear  []string `json:"new_near"`
}

// VectorsAlign compares two spaces.
var VectorsAlign = Op[VectorsAlignRequest, Alignment]{
	Name: "vectors align", Summary: "Show which words moved between two periods' spaces", Access: ops.Read, Run: (*Workbench).alignVectors,
	Help: `The old space is rotated onto the new (orthogonal Procrustes). How far a vector then lies from its
counterpart depends on the word's frequency even where nothing has changed, so words are ranked by
their excess over the 200 next to them in frequency. Read the neighbours before you believe a move,
and compare two halves of one period to see what chance gives.`,
}

func (w *Workbench) alignVectors(ctx context.Context, r VectorsAlignRequest) (result Alignment, err error) {
	var spaces [2]*openSpace
	for i, name := range []string{r.Old, r.New} {
		if spaces[i], err = w.openSpace(ctx, SpaceOptions{Name: name}); err != nil {
			return result, err
		} else if spaces[i].IsSparse() {
			return result, fault.Invalidf("%s is a sparse matrix of counts, which is too wide to rotate; make both spaces with --method lsa or sgns", name)
		}
	}
	before, after := spaces[0], spaces[1]
	words, summary, err := align.Compare(before.Stored, after.Stored, uint64(r.MinCount), r.Among)
	if err != nil {
		return result, err
	}
	known := func(x float64) *float64 { return map[bool]*float64{false: &x}[math.IsNaN(x)] }
	result = Alignment{before.SpaceUsed, after.SpaceUsed, len(words), summary.MedianDistance, known(summary.DistanceRarity), known(summary.ExcessRarity), nil}
	align.Sort(words, r.Sort == "distance")
	places, err := r.reported(words, before)
	if err != nil {
		return result, err
	}
	oldNear, err := before.neighboursAmong(ctx, words, places, r.Neighbours, func(w align.Word) int { return w.Old })
	if err != nil {
		return result, err
	}
	newNear, err := after.neighboursAmong(ctx, words, places, r.Neighbours, func(w align.Word) int { return w.New })
	for i := range newNear {
		word := words[places[i]]
		result.Items = append(result.Items, MovedItem{
			places[i] + 1, before.Item(word.Old), word.Distance, word.Excess, before.Count(word.Old), after.Count(word.New), oldNear[i], newNear[i],
		})
	}
	return result, err
}

// reported picks places in the ranking.
func (r VectorsAlignRequest) reported(words []align.Word, before *openSpace) (places []int, err error) {
	terms, err := before.terms(r.Words...)
	for _, t := range terms {
		place := slices.IndexFunc(words, func(w align.Word) bool { return w.Old == t.ID })
		if place < 0 {
			return nil, fault.Errorf(fault.NotFound, "%q is not among the %d items compared; if both spaces have it, lower --min-count or give --among 0", t.Item, len(words))
		}
		places = append(places, place)
	}
	for i := 0; len(terms) == 0 && i < len(words) && (r.Limit == 0 || i < r.Limit); i++ {
		places = append(places, i)
	}
	return places, err
}

// neighboursAmong looks no further than the rarest word compared, since rarer neighbours are mostly noise.
func (s *openSpace) neighboursAmong(ctx context.Context, words []align.Word, places []int, k int, id func(align.Word) int) ([][]string, error) {
	search, terms := embed.Search{K: k}, make([]embed.Term, len(places))
	for _, word := range words {
		search.Among = max(search.Among, id(word)+1)
	}
	for i, place := range places {
		terms[i] = s.TermOf(id(words[place]))
	}
	found, err := s.Near(ctx, search, eachAlone(terms, nil)...)
	items := make([][]string, len(found))
	for i, neighbours := range found {
		for _, n := range neighbours {
			items[i] = append(items[i], s.Item(n.ID))
		}
	}
	return items, err
}
