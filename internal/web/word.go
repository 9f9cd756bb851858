package web

import "yuyi/internal/workbench"

func wordRoutes() []route {
	return []route{page("/word", "word", "Word", wordPage), part("/word/graph", "word-graph", wordGraph)}
}

type wordData struct {
	Word  string
	Entry *answer[workbench.WordSenses]
}

func wordPage(v *view) (any, error) {
	d := wordData{Word: v.get("word")}
	if v.title = d.Word; d.Word != "" {
		d.Entry = call(v, workbench.WordnetShow, v.args("word", "wordnet"))
	}
	return d, nil
}

func wordGraph(v *view) (any, error) {
	return call(v, workbench.WordnetGraph, v.args("word", "wordnet")), nil
}
