//go:build !(goexperiment.simd && amd64)

package kernel

func wideDots(*[4]float32, []float32, *Four) int      { return 0 }
func wideDistances(*[4]float32, []float32, *Four) int { return 0 }
func widePanel(*line, []float32, []line, bool) bool   { return false }
func wideBelow([]float32, float32) int                { return 0 }
func wideHighest([]float32) (float32, int)            { return lowest, 0 }
