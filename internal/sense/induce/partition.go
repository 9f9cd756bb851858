package induce

import (
	"cmp"
	"math"
	"slices"

	"yuyi/internal/cluster"
)

// partition cuts the uses' dendrogram where groups are as far apart as two uses
// are on average, which parts even those of a word with one sense. It then
// joins groups whose substitutes are alike, and so may end with one.
func partition(d cluster.Distances, substitutes []profile, alike float64, o Options) [][]int {
	tree, all := cluster.AverageLink(d), make([]int, len(d))
	for i := range all {
		all[i] = i
	}
	mean, k := 0.0, 1
	for i := range d {
		mean += d.Mean(i, all) / float64(len(d))
	}
	for _, m := range tree {
		// Copies of one sentence differ by rounding.
		if float64(m.Distance) > max(mean, 1e-3) {
			k++
		}
	}
	least := cmp.Or(o.MinSize, max((len(d)+99)/100, 2))
	cores := coresOf(tree, k, least, o.Clusters)
	for ; o.MinSize == 0 && len(cores) < o.Clusters; cores = coresOf(tree, k, least, o.Clusters) {
		least /= 2
	}
	if len(cores) == 0 {
		return [][]int{all}
	}
	var groups []group
	for _, members := range withStrays(d, cores) {
		groups = append(groups, newGroup(members, substitutes))
	}
	return join(groups, alike, o.Clusters)
}

// coresOf is those of k groups that are large enough. It cuts finer if it must find more.
func coresOf(tree cluster.Dendrogram, k, least, wanted int) (cores [][]int) {
	for ; k <= len(tree)+1; k++ {
		if cores = slices.DeleteFunc(tree.Groups(k), func(g []int) bool { return len(g) < least }); len(cores) >= wanted {
			break
		}
	}
	return cores
}

// withStrays gives each use that is in no core to the nearest.
func withStrays(d cluster.Distances, cores [][]int) [][]int {
	groups, placed := make([][]int, len(cores)), make([]bool, len(d))
	for c, core := range cores {
		groups[c] = slices.Clone(core)
		for _, i := range core {
			placed[i] = true
		}
	}
	distances := make([]float64, len(cores))
	for i := range d {
		if placed[i] {
			continue
		}
		for c, core := range cores {
			distances[c] = d.Mean(i, core)
		}
		nearest := slices.Index(distances, slices.Min(distances))
		groups[nearest] = append(groups[nearest], i)
	}
	return groups
}

// group is uses, and the sum of their profiles.
type group struct {
	members []int
	sum     []float64
	self    float64 // the sum of their squared lengths
}

func newGroup(members []int, substitutes []profile) group {
	g := group{members: members}
	for _, i := range members {
		for _, s := range substitutes[i] {
			g.add(s.ID, float64(s.Score))
			g.self += float64(s.Score) * float64(s.Score)
		}
	}
	return g
}

func (g *group) add(id int, weight float64) {
	g.sum = append(g.sum, make([]float64, max(id+1-len(g.sum), 0))...)
	g.sum[id] += weight
}

// overlap is the mean overlap in substitutes of a use from each group, or of two different ones from one group.
func overlap(a, b *group) (sum float64) {
	for id := range min(len(a.sum), len(b.sum)) {
		sum += a.sum[id] * b.sum[id]
	}
	n := float64(len(a.members))
	if a == b && n > 1 {
		return (sum - a.self) / (n * (n - 1))
	}
	return sum / (n * float64(len(b.members)))
}

// join merges the two groups that are most alike: down to the number wanted or, with none,
// while their overlap with each other is over a share of that within them.
func join(groups []group, alike float64, wanted int) (clusters [][]int) {
	overlaps := make([][]float64, len(groups)) // the lower triangle
	measure := func(i, j int) { overlaps[max(i, j)][min(i, j)] = overlap(&groups[i], &groups[j]) }
	var left []int
	for i := range groups {
		left, overlaps[i] = append(left, i), make([]float64, i+1)
		for _, j := range left {
			measure(i, j)
		}
	}
	for len(left) > max(wanted, 1) {
		a, b, best := 0, 0, math.Inf(-1)
		for n, i := range left {
			for _, j := range left[:n] {
				if share := overlaps[i][j] / math.Sqrt(max(overlaps[i][i]*overlaps[j][j], 1e-9)); share > best {
					a, b, best = j, i, share
				}
			}
		}
		if wanted == 0 && best < alike {
			break
		}
		groups[a].members, groups[a].self = append(groups[a].members, groups[b].members...), groups[a].self+groups[b].self
		for id, weight := range groups[b].sum {
			groups[a].add(id, weight)
		}
		left = slices.DeleteFunc(left, func(i int) bool { return i == b })
		for _, j := range left {
			measure(a, j)
		}
	}
	for _, i := range left {
		clusters = append(clusters, groups[i].members)
	}
	return clusters
}
