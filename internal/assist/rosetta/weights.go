package rosetta

// These were set on the development puzzles that docs/puzzles.md names.

// Smoothing: how many observations an estimate from less detail is worth.
const (
	orderSmoothing  = 2.0
	joinSmoothing   = 1.5
	spokenSmoothing = 1.0
	affixSmoothing  = 0.7 // for a new form of a gloss
	stemSmoothing   = 0.3
	affixSharing    = 1.0 // for a gloss's forms in other slots
	stemSharing     = 20.0
)

// Costs of a form, in nats.
const (
	spaceCost         = 5.0 // inside it
	affixCost         = 0.5
	affixLetterCost   = 0.4
	shortStemCost     = 4.0 // divided by its length
	unmarkedCost      = 2.0 // for what languages seldom mark, such as the singular
	unrelatedCost     = 1.0 // if it is unlike the gloss's other forms
	newSlotCost       = 0.5 // if those are in other slots
	variantCost       = 1.5 // if it is like one of them
	stemVariantCost   = 1.0
	addedLetterCost   = 0.5
	droppedLetterCost = 1.0
)

// Costs of a way to cut a sentence.
const (
	unexplainedCost   = 8.0 // of a letter that speaks nothing
	strandedCost      = 5.0 // of an affix whose word is not spoken
	strayCost         = 3.0 // of one that is written on another word
	lostPersonCost    = 3.0
	returnCost        = 3.0 // of going back to a phrase
	orderWithinWeight = 0.8 // of two parts of one phrase
	orderAcrossWeight = 0.4
	englishOrderBias  = 0.05
)

// The symbolic search.
const (
	hunchesKept          = 12 // for each gloss
	hunchRecallWeight    = 1.0
	hunchPrecisionWeight = 2.0
	hunchNoise           = 1.0
	hunchBonus           = 3.0
	searchSteps          = 400
	firstHeat            = 1.0
	beamMargin           = 9.0
)

// Rules, and the choice among grammars.
const (
	mostRuleLoss        = 3.0 // by which a condition may cost more than it explains
	commonConditionCost = 0.3
	longDefaultCost     = 0.7
	rederivedBits       = 2.0 // what a pair that is re-derived is worth
	caseBits            = 2.0
)

// The search for a meaning, in about the cost of two wrong letters.
const (
	readingsVaried  = 3
	readingsKept    = 16
	editCost        = 0.4
	bigramCost      = 0.3
	alignmentWeight = 0.2
	oddCost         = 2.0 // of what is seldom English
	frameCost       = 1.5 // of a new sequence of roles
	verbFrameCost   = 0.4
	shapeCost       = 1.0
	roleHabitCost   = 0.6
	nounHabitCost   = 0.2
	companyCost     = 0.1
)
