package fast

var K = struct {
	KinW, ExW, Decay, Drop, Skip, SkipT, Init, DropIn, DropOwn, TraitRate, OutRate, HidRate, RoleRate, Eps, ColRate, ColEps, SIF, Self, White, Prior, TraitMin float32
	Reach, Words, Cols, RoleMin, Roles, Traits, ColCand, Most                                                                                                 int
}{0.7, 0.7, 6, 0.2, 2, 2, 0.15, 0.1, 0.25, 0.3, 0.01, 0.02, 0.2, 1, 0.2, 0.5, 1e-3, 0.5, 0.25, 0.7, 2,
	8, 40000, 400000, 20, 10000, 50000, 4000000, 3000}
