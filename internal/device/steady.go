package device

import (
	"cmp"
	"os"
)

// Steady readies the CPU's back end for a process that runs for days, by turning off
// the arena that grows with each new shape of batch. It must come before any graph is built.
func Steady() {
	const arena = "GOMLX_GO_ACTIVATION_ARENA"
	_ = os.Setenv(arena, cmp.Or(os.Getenv(arena), "false"))
}
