package cli

import "yuyi/internal/workbench"

func chineseCommands() []face {
	return []face{
		command[workbench.TrainSegmenterRequest, workbench.TrainedSegmenter]{
			op: workbench.TrainSegmenter, render: oneRow[workbench.TrainedSegmenter],
			example: `  yuyi train segmenter sinica_treebank/parsed mine.txt --output segmenter.yuyi
  yuyi segment essay.txt --segmenter segmenter.yuyi
  yuyi train segmenter gold.txt --method encoder --output words
  yuyi train segmenter gold.txt --raw news.txt --segment-encoder words --output fast.yuyi`,
		},
		command[workbench.EvalSegmentRequest, workbench.SegmentScores]{
			op: workbench.EvalSegment, render: oneRow[workbench.SegmentScores],
			example: `  yuyi eval segment as_testing_gold.utf8
  yuyi eval segment mine.conllu --model segmenter.yuyi --dict terms.txt --format json`,
		},
	}
}
