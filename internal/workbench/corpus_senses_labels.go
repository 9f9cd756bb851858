package workbench

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// LabelOptions turn people's labels off. Requests embed them.
type LabelOptions struct {
	NoLabels bool `json:"no_labels" doc:"take the tagger's senses even where 'yuyi sense review' has overruled it"`
}

// LabelsUsed names the labels that were laid over a corpus's tags.
type LabelsUsed struct {
	Count  int      `json:"count" doc:"the words of the whole corpus that have a label in force"`
	Who    []string `json:"who"`
	Digest string   `json:"digest" doc:"of their places and answers"`
}

func (l LabelsUsed) String() string {
	return fmt.Sprintf("labels %d@%s by %s", l.Count, l.Digest, strings.Join(l.Who, "+"))
}

// corpusLabels is what people have decided about a corpus's text.
type corpusLabels struct {
	labels.Spots
	placed  []labels.Placed
	misfits map[*labels.Decision]labels.Misfit // also of other corpora's decisions
}

// wordnetUnused is the misfit of a decision that names a wordnet which is not in use.
const wordnetUnused labels.Misfit = "other wordnet"

// placeLabels finds the decisions of the wordnets in use. One whose sense is gone is Requeued.
func (s *corpusSenses) placeLabels() (l *corpusLabels, err error) {
	l = &corpusLabels{}
	all, err := s.w.readLabels(s.ctx, labels.Current)
	if err != nil || len(all) == 0 {
		return l, err
	}
	placed, misfits, err := labels.Place(s.ctx, s.corpus.Corpus, all)
	if err != nil {
		return nil, err
	}
	l.misfits = misfits
	wordnets := map[string]*wordnet.Wordnet{}
	for _, p := range placed {
		wn, seen := wordnets[p.Wordnet]
		if !seen {
			if wn, err = s.wordnetInUse(p.Wordnet); err != nil {
				return nil, err
			}
			wordnets[p.Wordnet] = wn
		}
		if wn == nil {
			l.misfits[p.Decision] = wordnetUnused
			continue
		}
		if p.Verdict == labels.Listed {
			ref, found, err := wn.SenseByID(p.Sense)
			if found { // an installed wordnet may hold merges of its own
				p.Sense, _, err = wn.Lemma(ref)
			}
			if p.Requeued = p.Requeued || !found; err != nil {
				return nil, err
			}
		}
		l.placed = append(l.placed, p)
	}
	l.Spots = labels.Resolve(l.placed)
	return l, nil
}

// wordnetInUse is nil unless the id is that of one of the corpus's languages.
func (s *corpusSenses) wordnetInUse(id string) (*wordnet.Wordnet, error) {
	for _, lang := range []text.Lang{s.lang(), s.otherLang()} {
		own, _, err := s.wordnetID(lang)
		if err != nil {
			return nil, err
		}
		if strings.EqualFold(own, id) {
			wn, err := s.wordnet(lang)
			if isAbsent(err) {
				return nil, nil
			}
			return wn, err
		}
	}
	return nil, nil
}

// findInForce returns the spots at which people have an answer: none with
// --no-labels. It records them in the provenance, and tells of those that do not count.
func (s *corpusSenses) findInForce() (labels.Spots, error) {
	if s.NoLabels {
		return nil, nil
	}
	l, err := s.decisions()
	if err != nil {
		return nil, err
	}
	if n := l.idle(s.corpus.Name); n > 0 {
		progress.Noticef(s.ctx, "labels that are not in force: %d; 'yuyi sense labels list --corpus %s --state problem' says why", n, s.corpus.Name)
	}
	spots := l.InForce()
	if len(spots) == 0 {
		return nil, nil
	}
	used, hash := &LabelsUsed{Count: len(spots)}, sha256.New()
	for _, spot := range spots {
		fmt.Fprintln(hash, spot.From, spot.To, spot.Answer)
		for _, p := range spot.Standing() {
			if !slices.Contains(used.Who, p.Who) {
				used.Who = append(used.Who, p.Who)
			}
		}
	}
	slices.Sort(used.Who)
	used.Digest = fmt.Sprintf("%.6x", hash.Sum(nil))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made.Labels = []LabelsUsed{*used}
	return spots, nil
}

// applyLabels lays the labels in force over the Layer, and returns the corpus with them over its stored senses.
func (s *corpusSenses) applyLabels() (*store.Corpus, error) {
	spots, err := s.labelsInForce()
	if err != nil {
		return nil, err
	}
	merged, err := s.merged()
	if err != nil || len(spots)+len(merged) == 0 {
		return s.corpus, err
	}
	over := make(corpus.Labels, len(spots))
	for i, spot := range spots {
		d := spot.Decisive()
		over[i] = corpus.Label{From: spot.From, To: spot.To, Sense: spot.Sense, Lemma: d.Lemma, POS: d.POS}
		if spot.Verdict == labels.Unlisted {
			over[i].Sense = sense.NoListedSense
		}
	}
	s.Overrule(over)
	r, err := shared(s.w, fmt.Sprint("labelled ", s.corpus.Name, s.corpus.Digest(), s.provenance().Labels, merged), func() (r relabelled, err error) {
		r.corpus = new(*s.corpus)
		r.corpus.Corpus, r.release, err = s.corpus.Relabelled(s.ctx, over, merged, s.w.cacheDir())
		return r, err
	})
	return r.corpus, err
}

type relabelled struct {
	corpus  *store.Corpus
	release func() error
}

func (r relabelled) Close() error { return r.release() }

// tags is Layer.Tags, with people's labels.
func (s *corpusSenses) tags(positions []int) ([]layer.Tag, error) {
	c, err := s.labelled()
	if err != nil {
		return nil, err
	}
	return s.Tags(s.ctx, c.Corpus, positions)
}

// noticeExported names the labels that a corpus's stored senses hold, and tells of those that they cannot.
func (s *corpusSenses) noticeExported() (used string) {
	spots, _ := s.labelsInForce() // the export has had its error
	left := 0
	for _, spot := range spots {
		if segment, _ := s.corpus.Locate(spot.From); !segment.Tagged() {
			left++
		}
	}
	if left < len(spots) {
		used = s.made.Labels[0].String()
		progress.Noticef(s.ctx, "the tagger's senses are overruled by %s; --no-labels leaves those out", used)
	}
	if left > 0 {
		progress.Noticef(s.ctx, "text that was added without --tag is written without senses, and so without its %d labels; 'yuyi sense labels export' writes those", left)
	}
	return used
}

// idle counts a corpus's answers that have no place, and the spots where none holds.
func (l *corpusLabels) idle(corpus string) (n int) {
	for d := range l.misfits {
		if d.Corpus == corpus && d.Verdict != labels.Skipped {
			n++
		}
	}
	for _, spot := range l.Spots {
		if spot.Verdict == "" && len(spot.Latest) > 0 {
			n++
		}
	}
	return n
}

// audit returns the blind labels that are a uniform sample of these very uses: none with --no-labels.
func (u *wordUses) audit() (labels.Audit, error) {
	s := u.senses
	if _, err := s.labelsInForce(); err != nil || s.NoLabels {
		return labels.Audit{}, err
	}
	l, err := s.decisions()
	if err != nil {
		return labels.Audit{}, err
	}
	return l.Audit(u.corpus.Corpus, u.Lemma, u.Positions), nil
}
