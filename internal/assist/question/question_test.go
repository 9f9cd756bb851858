package question

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type lexicon []string

func (l lexicon) Lemmas(form string) ([]string, bool) {
	form = strings.ToLower(form)
	for _, lemma := range []string{form, strings.TrimSuffix(form, "s")} {
		if slices.Contains(l, lemma) {
			return []string{lemma}, false
		}
	}
	return nil, false
}

func reader() Reader {
	return Reader{
		Lexicon: lexicon(strings.Split("run,bank,dog,cat,animal,mean,have,sense,give up,hot,car,wheel,river,kind,part,打,開,有,問題,題,意思,狗,動物,高興,快樂", ",")),
		Corpora: []string{"news"}, Metadata: map[string][]string{"date": nil, "genre": {"poetry"}},
	}
}

func read(conversation string) (q Question) {
	var earlier *Question
	for asked := range strings.SplitSeq(conversation, " || ") {
		q = reader().Read(asked, earlier)
		earlier = new(q)
	}
	return q
}

func TestQuestionsAreRead(t *testing.T) {
	for asked, want := range map[string]string{
		"How many senses does bank have?":                      "count senses [bank]",
		"HOW MANY MEANIGNS HAS 'give up' GOT":                  "count senses [give up]",
		"How many senses does mean have as a verb?":            "count senses [mean] verb",
		"請問有有幾個意思":                                             "count senses [有]",
		"問題出現過幾回":                                              "count [問題]",
		"意思是什麼意思？":                                             "define [意思]",
		"What does flurble mean?":                              "define [flurble]",
		"He robbed the bank. What does bank mean here?":        "sense in a sentence [bank] He robbed the bank.",
		"「他打了電話」裡的打是什麼意思":                                      "sense in a sentence [打] 他打了電話",
		"What does bank mean here? || We sat on the bank":      "sense in a sentence [bank] We sat on the bank",
		"What kinds of dog are there?":                         "related words [dog] hyponym",
		"What is a dog a kind of?":                             "related words [dog] hypernym",
		"What kind of animal is a dog?":                        "related words [dog] hypernym",
		"What are the parts of a car?":                         "related words [car] meronym",
		"What is a wheel part of?":                             "related words [wheel] holonym",
		"狗是什麼的一種":                                              "related words [狗] hypernym",
		"Is a dog an animal? || And a cat?":                    "is related [cat animal] hypernym",
		"動物是狗的上位詞嗎":                                            "is related [動物 狗] hyponym",
		"Compare 高興 and 快樂":                                    "compare [高興 快樂]",
		"define hot || and its opposite?":                      "related words [hot] antonym",
		"打有幾個意思？ || 那「開」呢？":                                    "count senses [開]",
		"How often does dog occur in poetry since 2019?":       "count [dog] date>=2019 genre=poetry",
		"Which sense of 開 is commonest in the news corpus?":    "commonest sense [開] news",
		"the top 3 words":                                      "commonest words [] 3",
		"Find sentences like this one: the dog sat by the car": "similar passages [] the dog sat by the car",
		"What do you call a young dog?":                        "word for [] a young dog",
		"How many senses do dog, cat, car and bank have?":      "count senses [dog cat car bank]",
		"高興、快樂和問題有什麼差別":                                        "compare [高興 快樂 問題]",
		"How often does dog occur in 2001 and 2016?":           "count [dog] date=2001 date=2016",
		"How often does dog occur between 2001 and 2016?":      "count [dog] date=2001..2016",
		"How often does dog occur in the 1990s?":               "count [dog] date=1990..1999",
		"How often does dog occur until 2006?":                 "count [dog] date<=2006",
		"「狗」在2006年之後出現幾次":                                      "count [狗] date>2006",
		"Show examples of dog from 2006":                       "examples [dog] date=2006",
		"How many senses do run and dog have?":                 "count senses [run dog]",
		"How often does the occur?":                            "count [the]",
		"Which words are least frequent?":                      "[]",
		"Which words occur more than 500 times?":               "[]",
		"語料裡最少出現的十個詞":                                          "[]",
		"What is its opposite?":                                "related words [] antonym",
		"How many legs does a dog have?":                       "[]",
		"What is the etymology of bank?":                       "[]",
		"Translate dog into French":                            "[]",
		"明天會下雨嗎":                                               "[]",
	} {
		q := read(asked)
		got := fmt.Sprintln(q.Kind, q.Words, q.Text, q.Relation, q.POS, q.Corpus, strings.Join(q.Where, " "), strings.TrimPrefix(fmt.Sprint(q.N), "0"))
		if got = strings.Join(strings.Fields(got), " "); got != want {
			t.Errorf("%s: got %q, want %q", asked, got, want)
		}
	}
}

func TestTheLanguageIsThatOfTheFrame(t *testing.T) {
	for asked, want := range map[string]string{"What does 打 mean?": "en", "bank 有幾個 sense": "zh", "打有幾個意思 || bank": "zh"} {
		if got := read(asked).Lang; string(got) != want {
			t.Errorf("%s: got %s", asked, got)
		}
	}
}

func TestWordsComeFromTheQuestion(t *testing.T) {
	parts := strings.Split(`how many|senses|of|and|is|a|kind|part|what|it|mean|in|like|sentences|compare|dog|bank|made of|by|under|2019|second|"|「|」|:|?|,|'s|打|的|是|有|幾個|意思|上位詞|一種|呢|和|第`, "|")
	question := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 9), func(s []string) string { return strings.Join(s, " ") })
	rapid.Check(t, func(t *rapid.T) {
		asked := strings.Join(rapid.SliceOfN(question, 1, 3).Draw(t, "questions"), " || ")
		for _, word := range read(asked).Words {
			if !strings.Contains(asked, word) {
				t.Fatalf("%q is not in %q", word, asked)
			}
		}
	})
}

func TestACorpusIsNotTakenForTheFieldOfItsName(t *testing.T) {
	r := reader()
	r.Corpora = []string{"genres"}
	if q := r.Read("How often does bank occur in genres?", nil); q.Corpus != "genres" || q.By != "" {
		t.Errorf("in corpus %q, by %q", q.Corpus, q.By)
	}
	if q := r.Read("Count bank by genre.", nil); q.By != "genre" {
		t.Errorf("by %q", q.By)
	}
}
