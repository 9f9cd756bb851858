package question

// rule says which cues make a kind of question. The first that a frame meets holds.
type rule struct {
	kind Kind
	when string
	// loose rules rest on little, so they hold only if nothing at all is left over.
	loose bool
}

const relationCues = "antonym|synonym|hypernym|hyponym|kind|belong|instance|part|meronym|holonym|contain|makeup|member|group|substance|product|" +
	"entail|cause|attribute|derivation|pertainym|participle|also_see|variant|topic|region|register"

// rulesFor lists the rules for a question about so many words.
func rulesFor(words int) []rule {
	switch words {
	case 0:
		return []rule{
			{TopWords, "common word|noun|verb|adjective|adverb|ngram2|ngram3 -sense|mean|collocate|follows|precedes|it", false},
			{TopWords, "often word|corpus -many|size|it|sense|occur|trend", true},
			{TopWords, "common occur|corpus|often -sense|mean|collocate|it", true},
			{Size, "size corpus|wordnet -sense|it", false},
			{Size, "size -sense|it", true},
			{Size, "many word|sentence|document|kind corpus|wordnet -sense|it|often|contain", false},
			{Size, "many word|sentence|document corpus -sense|it|often", true},
			{Size, "many word|sense wordnet -it", true},
			{Size, "many word|sentence|document -occur|it|sense|" + relationCues, true},
			{Like, "like here|sentence -mean", false},
			{Help, "help -differs|find", true},
		}
	case 2:
		return []rule{
			{Similarity, "similarity", false},
			{Count, "more|often|common joined -sense|mean|trend|collocate|" + relationCues, false},
			{CountSenses, "more|many sense joined -corpus", false},
			{Compare, "compare|differs joined -collocate|trend|many|" + relationCues, false},
			{Compare, "compare -collocate|trend", false},
			{IsRelated, "antonym|synonym -what|many", false},
			{IsRelated, relationCues + " -what|many|example|sentence|listed|asking|common|corpus", false},
			{Related, "what|hypernym kind|part|hypernym -listed|whether", true},
			{Compare, "related -" + relationCues, false},
			{Similarity, "like -sentence", false},
			{IsRelated, "example be -what|listed|sentence", true},
			{IsRelated, "be|have -what|who|how|listed|telling|number|wordy", true},
		}
	}
	return []rule{
		{Match, "starts|ends|pattern", false},
		{Match, "contain|occur sense word|what -corpus|many|common|often|share|trend|used|here|subject", false},
		{Match, "contain word -corpus|many|often|sentence|example|sense|subject|label", false},
		{CountSenses, "polysemy", false},
		{Trend, "trend", false},
		{Trend, "year|month|decade|century|period|grouped often|occur|used|sense|share|common -dated", false},
		{SenseShares, "sense|mean common|share|often|more -collocate|example|" + relationCues, false},
		{SenseShares, "sense|mean corpus -example|sentence|here|" + relationCues, false},
		{SenseShares, "common kind corpus", false},
		{Trend, "when common", false},
		{Collocates, "collocate|follows|precedes", false},
		{CountSenses, "many sense -example|synonym|antonym", false},
		{Examples, "occurrences few -many", false},
		{Count, "often -example|sentence|" + relationCues, false},
		{Count, "many occur|corpus|document|used -example|hyponym|hypernym|synonym|antonym", false},
		{Count, "many sentence contain|have", false},
		{Count, "rate", false},
		{Count, "share document|sentence", false},
		{Examples, "example|sentence -likening|hyponym|hypernym|kind|synonym|antonym|here|instance", false},
		{Examples, "example here -sense|mean", false},
		{Examples, "example instance -hyponym|hypernym|kind", false},
		{Examples, "instance corpus", false},
		{Examples, "find|contain corpus|document -likening", false},
		{Translate, "translate", false},
		{Translate, "abroad -many|antonym|hypernym|hyponym|kind|part", false},
		{Translate, "language -sense|mean|antonym|hypernym|hyponym|kind|part|label|synonym", false},
		{PartOfSpeech, "pos", false},
		{Pronounce, "pronounce", false},
		{Related, relationCues + "|related|like|closure -likening", false},
		{Translate, "language wordfor|synonym", false},
		{InSentence, "here sense|mean|used", false},
		{Define, "sense|mean -wordfor|many", false},
		{Examples, "here used|contain", false},
		{Examples, "find occur|used", false},
		{Count, "common|more whether -sense|mean|what", true},
		{Trend, "year|month|decade|century|period|grouped -dated|be|have", true},
		{Count, "occur -wordfor|common", true},
		{Count, "corpus be|whether|have -wordfor|common|what", true},
		{Count, "many -have|be", true},
		{SenseShares, "common used", true},
		{Examples, "used few", false},
		{Examples, "used -wordfor", true},
		{Related, "wordfor", true},
		{PartOfSpeech, "be noun|verb|adjective|adverb -what|telling", true},
		{Define, "pointed what be it -telling", false},
		{Define, "what|who be -telling|it|have|number", true},
		{Define, "wordnet|find -many", true},
	}
}

// explains lists the cues that have a place in a kind of question. Any other is as good as left over.
func (k Kind) explains() string {
	const counting = "|corpus|occur|used|find|document|year|since|lemma|" + named
	switch k {
	case CountSenses:
		return "many|sense|mean|polysemy|more|used|occur|contain|belong|related|kind|hyponym|language|wordfor|find|lemma|about"
	case Define:
		return "sense|mean|used|find|about|language|lemma|common"
	case InSentence:
		return "sense|mean|used|here|sentence|tag|kind|occur|find|example"
	case Related, IsRelated:
		return relationCues + "|related|like|closure|sense|mean|many|more|wordfor|find|language|used|example|asking|lemma|about"
	case Compare, Similarity:
		return "compare|similarity|like|related|sense|mean|used|hypernym|synonym|more|many|corpus|language"
	case Translate:
		return "translate|language|sense|mean|wordfor|synonym|used|find"
	case Count:
		return "many|often|common|more|rate|share|anycase|sentence|contain|compare|instance" + counting
	case TopWords, Size:
		return "many|often|common|size|sentence|sense|kind|contain|ngram2|ngram3|wordfor" + counting
	case SenseShares:
		return "sense|mean|common|share|often|many|more|kind|genre" + counting
	case Collocates:
		return "collocate|follows|precedes|common|often|wordfor|related|more" + counting
	case Trend:
		return "trend|often|many|more|common|sense|mean|share|rate|month|decade|century|period|genre|compare" + counting
	case Examples:
		return "example|sentence|contain|here|instance|sense|about" + counting
	}
	return ""
}
