package rosetta

const (
	pSpace        = 5.0
	pStrand       = 5.0
	pAstray       = 2.0
	pUnexplained  = 4.0
	pHeat         = 1.0
	pOdd          = 2.0
	pRoleHabit    = 0.3
	pAgree        = 0.0
	pEnglish      = 0.05
	pOrderSmooth  = 1.5
	pJoinSmooth   = 1.5
	pSpokenSmooth = 1.0
	pFresh        = 0.7
	pFreshContent = 0.3
	pSlot         = 1.0
	pAffixLetter  = 0.4
	pAffixNew     = 0.5
	pShort        = 4.0
	pUnrelated    = 1.0
	pVariant      = 1.5
	pAdd          = 0.5
	pDrop         = 1.0
	pOrderAcross  = 0.4
	pOrderWithin  = 0.8
	pReturn       = 3.0
	pPrune        = 9.0
	pRecall       = 1.0
	pPrecision    = 2.0
	pHunches      = 12.0
	pOffer        = 3.0
	pNoise        = 1.0
	pSteps        = 200.0
	pStop         = 3.0
	pShare        = 0.5
	pFit          = 2.0
	pRerank       = 16.0
	pBeam         = 3.0
	pAlign        = 0.2
	pEdit         = 0.4
	pBag          = 0.3
	pFrame        = 1.5
	pVerbFrame    = 0.4
	pCompany      = 0.1
	pShape        = 1.0
	pNounHabit    = 0.2
)

var pCond = [conditionKinds]float64{0, 0.5, 1, 1.2, 2, 1.5, 0.5, 0.5, 1, 1, 1.2, 1.5, 1.8, 1.5}
