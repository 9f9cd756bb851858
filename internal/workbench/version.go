package workbench

import (
	"context"
	"runtime"

	"yuyi/internal/transformer"
)

// version is set by the Makefile.
var version = "devel"

// Build describes this binary on this machine.
type Build struct {
	Version   string `json:"version"`
	Go        string `json:"go"`
	Platform  string `json:"platform"`
	SIMD      bool   `json:"simd"`
	Precision string `json:"precision"`
}

// Version tells the version and the numeric path.
var Version = Op[struct{}, Build]{
	Name:    "version",
	Summary: "Show the version, and whether the fast path is built in",
	Run: func(*Workbench, context.Context, struct{}) (Build, error) {
		return Build{
			Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
			SIMD: transformer.SIMD, Precision: string(transformer.Auto.Resolve()),
		}, nil
	},
}
