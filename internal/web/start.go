package web

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/workbench"
)

func startRoutes() []route { return []route{page("/{$}", "start", "Start", startPage)} }

type startData struct {
	Wordnets         *answer[[]workbench.InstalledWordnet]
	Offers           []offer
	English, Chinese bool // have their default wordnets
	Corpora          corpusChoice
	Writable         bool
}

// offer is the data of the template "wordnet-offer".
type offer struct {
	ID, Title, Terms, Home string
	Writable               bool
}

// offersOf lists the wordnets that can be downloaded, but for those that are installed.
func (v *view) offersOf(installed []workbench.InstalledWordnet) []offer {
	writable := v.offers(workbench.WordnetAdd.Name)
	return slices.DeleteFunc([]offer{
		{catalogue.PWN30, v.t("Princeton WordNet 3.0, for English"),
			v.t("Princeton University lets anyone use, copy, change and distribute it without a fee, as long as its copyright notice and disclaimer go with each copy."),
			"https://wordnetcode.princeton.edu/3.0/", writable},
		{catalogue.CWN, v.t("The Chinese Wordnet (CWN), for Chinese"),
			v.t("The Chinese Wordnet is the work of Academia Sinica and of the LOPE lab at National Taiwan University. It is free for academic use. It may not be used commercially, nor reproduced without their permission."),
			"https://github.com/lopentu/CwnWeb", writable},
	}, func(o offer) bool {
		return slices.ContainsFunc(installed, func(wn workbench.InstalledWordnet) bool { return wn.ID == o.ID })
	})
}

// lacking offers the default wordnet of a text's language, if that is not installed.
func (v *view) lacking(s string) []offer {
	wanted := catalogue.PWN30
	if text.LangOf(s) == text.Chinese {
		wanted = catalogue.CWN
	}
	return slices.DeleteFunc(v.offersOf(call(v, workbench.WordnetList, nil).Value), func(o offer) bool { return o.ID != wanted })
}

func startPage(v *view) (_ any, err error) {
	if q := v.get("q"); q != "" {
		return nil, redirect(destination(q))
	}
	d := startData{Wordnets: call(v, workbench.WordnetList, nil), Writable: v.offers(workbench.WordnetAdd.Name)}
	d.Offers = v.offersOf(d.Wordnets.Value)
	has := func(id string) bool { return !slices.ContainsFunc(d.Offers, func(o offer) bool { return o.ID == id }) }
	d.English, d.Chinese = has(catalogue.PWN30), has(catalogue.CWN)
	d.Corpora, err = v.corpora()
	return d, err
}

// destination is the page for what was typed in the one box.
func destination(q string) string {
	last, _ := utf8.DecodeLastRuneInString(q)
	words := strings.Fields(q)
	han := utf8.RuneCountInString(q) - utf8.RuneCountInString(strings.Join(strings.FieldsFunc(q, text.IsHan), ""))
	switch {
	case last == '?' && !strings.HasPrefix(q, "[") || last == '？':
		return address("/ask", "question", q)
	case strings.HasPrefix(q, "[") && strings.Contains(q, "="):
		return address("/search", "query", q)
	case len(words) > 3 || han > 4 || (len(words) > 1 || han > 0) && unicode.IsPunct(last):
		return address("/tag", "text", q)
	}
	return address("/word", "word", q)
}
