package workbench

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"yuyi/internal/fault"
	"yuyi/internal/shard"
	"yuyi/internal/table"
)

// ShardOption gives a process one part of the input. Requests embed it.
type ShardOption struct {
	Shard string "json:\"shard\" serve:\"no\" doc:\"do only part `I/N` of the work, with I from 1\""
}

// Sharding is for a job whose shards store their parts, and have no result of their own. Requests embed it.
type Sharding struct {
	ShardOption
	Merge int "json:\"merge\" serve:\"no\" minimum:\"0\" maximum:\"1000\" doc:\"compute nothing, and give the result of the `N` shards that have run\""
}

// parts takes all that decides the pieces, as plain values.
func (w *Workbench) parts(s Sharding, job ...any) (p shard.Parts, err error) {
	if s == (Sharding{}) {
		return p, nil
	} else if s.Shard != "" && s.Merge != 0 {
		return p, fault.Invalidf("--shard and --merge are two steps; run each shard, and then --merge alone")
	}
	if p.Shard, err = shard.Parse(s.Shard); err != nil {
		return p, err
	}
	data, err := table.Marshal(append(job, version))
	p.Merge, p.Dir = s.Merge, filepath.Join(w.cacheDir(), "shards", fmt.Sprintf("%.8x", sha256.Sum256(data)))
	return p, err
}

// modelState tells a model from another that had its name before. The name of one from the hub has its revision.
func (w *Workbench) modelState(name string) string { return folderStamp(w.storedModel(name)) }

// JobDir is the folder of a job on a cluster, which is known by all that decides it.
func (w *Workbench) JobDir(job ...any) (string, error) {
	return filepath.Abs(filepath.Join(w.cacheDir(), "slurm", fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendln(nil, version, job)))))
}
