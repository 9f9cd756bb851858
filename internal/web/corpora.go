package web

import (
	"net/url"

	"yuyi/internal/workbench"
)

func corporaRoutes() []route {
	return []route{page("/corpora", "corpora", "Corpora", corporaPage), part("/corpora/list", "corpora-list", corporaPage)}
}

type corporaData struct {
	List     *answer[[]workbench.CorpusSummary]
	Name     string
	Info     *answer[workbench.CorpusDetails]
	Writable bool
}

func corporaPage(v *view) (any, error) {
	d := corporaData{Name: v.get("corpus"), Writable: v.offers(workbench.CorpusAdd.Name)}
	if v.title = d.Name; d.Name != "" {
		d.Info = call(v, workbench.CorpusInfo, url.Values{"name": {d.Name}})
	} else {
		d.List = call(v, workbench.CorpusList, nil)
	}
	return d, nil
}
