package sense

// Quality names a point on the curve of accuracy against speed. "" is Balanced.
type Quality string

// The qualities.
const (
	Balanced Quality = "balanced"
	Best     Quality = "best"
)
