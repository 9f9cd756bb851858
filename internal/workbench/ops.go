package workbench

import (
	"slices"

	"yuyi/internal/ops"
)

// Op is one thing that a user can do.
type Op[Request, Result any] = ops.Op[*Workbench, Request, Result]

// Operations lists everything that a user can do. A LocalOnly operation may be
// there twice, since it may have a form that takes uploads in place of paths.
func Operations() []ops.Operation {
	// An operation that calls Tools goes here, since Go refuses a cycle of initialisation.
	return append(plainOperations(), ops.List(sentEvalPrompts(), Ask)...)
}

func plainOperations() []ops.Operation {
	return ops.List(
		Version, Doctor, Tag, Segment, Search,
		sentWordnetAdd(), sentWordnetValidate(), sentEvalWSD(), sentEvalWSI(), sentTrainWSD(),
		WordnetAdd, WordnetList, WordnetRemove, WordnetShow, WordnetFind, WordnetRelations, WordnetPath,
		WordnetSimilarity, WordnetStats, WordnetGraph, WordnetValidate, WordnetExport,
		CorpusPreview, CorpusAdd, CorpusAppend, CorpusMerge, CorpusList, CorpusInfo, CorpusRemove, CorpusExport,
		CorpusFreq, CorpusCollocates, CorpusSketch, CorpusKeywords, CorpusSimilar, CorpusPassage,
		SenseFreq, SenseTrend, SenseInduce, SenseClusters, SenseReview,
		SenseAdd, SenseEdit, SenseSplit, SenseMerge, SenseRemove, SenseHistory, SenseUndo, SenseRedo, ChangesExport, ChangesImport,
		SenseLabelsAdd, SenseLabelsUndo, SenseLabelsList, SenseLabelsAgreement, SenseLabelsExport, SenseLabelsImport,
		LMGenerate, LMPerplexity, LMImport, LMExport, TrainNGram, TrainFeedForward, TrainLSTM, TrainKNN, EvalKNN, LMNeighbours, LMEdit,
		VectorsTrain(), VectorsNear, VectorsAnalogy, VectorsCosine, VectorsShow, VectorsPlot, VectorsAlign, VectorsImport, VectorsExport, EvalVectors,
		LMSurprisal, LMScore, LMFill, LMSample, LMTokens, LMContexts, ModelList, ModelRemove,
		ProbeICL, ICLGrammar, ICLShowWorld, ICLSample, ICLComplexity, LMAttention,
		ProbePairs, ProbeFacts, ProbePrompts, ProbeFairness,
		SenseDraft, SenseDraftsList, SenseDraftsAccept, SenseDraftsReject, EvalPrompts, PromptTemplates, Solve, EvalPuzzles,
		WordnetTextbook, TrainLoRA, EvalLoRA, ModelMerge,
		TrainRelations, TrainTypes, TrainAnswers, EvalRelations, EvalTypes, EvalAnswers, PredictRelations, PredictTypes, PredictAnswers, ProbeQuestions,
		TrainClassifier, Classify, EvalClassifier,
		Link, WordnetBuild, EvalLinking, TrainLinker, EvalTriples, VectorsPredict, VectorsRelations,
		TrainMasked, TrainWKLM, TrainERNIE, TrainKnowBERT, TrainKGLM, EvalKnowledge,
		TrainPOS, TrainSegmenter, TrainWSD,
		EvalPOS, EvalSegment, EvalWSD, EvalWSI, EvalFreq,
	)
}

// Served lists the operations that a client may call.
func Served() []ops.Operation {
	return slices.DeleteFunc(Operations(), func(o ops.Operation) bool { return o.Access == ops.LocalOnly })
}

// Tools lists the operations that the assistant may call: those that change nothing.
func Tools() []ops.Operation {
	return slices.DeleteFunc(plainOperations(), func(o ops.Operation) bool { return o.Access != ops.Read || o.Exports() })
}
