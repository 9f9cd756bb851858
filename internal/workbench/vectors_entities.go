package workbench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"yuyi/internal/embed"
	"yuyi/internal/embed/transe"
	"yuyi/internal/fault"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/graph/triples"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func entityMethods() []vectorMethod {
	return []vectorMethod{
		{"transe", "entities from their facts, so that head + relation is near tail", optionsOf[GraphOptions]("dim", "epochs", "seed", "learning_rate", "negatives"), (*Workbench).trainTransE},
		{"descriptions", "entities from an encoder over their names and descriptions, as in BLINK", optionsOf[GraphOptions](optionsOf[ModelOptions]()...), (*Workbench).encodeDescriptions},
	}
}

func (w *Workbench) trainTransE(ctx context.Context, r *VectorsTrainRequest) (*embed.Space, error) {
	g, err := w.knowledgeGraph(ctx, r.GraphOptions)
	if err != nil {
		return nil, err
	}
	o := transe.Options{Dim: r.Dim, Epochs: r.Epochs, Negatives: r.Negatives, Rate: r.LearningRate, Seed: r.Seed}.WithDefaults()
	r.Dim, r.Epochs, r.Negatives, r.LearningRate = o.Dim, o.Epochs, o.Negatives, o.Rate
	m, err := transe.Train(ctx, g, o)
	if err != nil {
		return nil, err
	}
	space, degrees := &embed.Space{Dim: m.Dim, Losses: m.Losses, Relations: g.Relations, RelationVectors: m.Relations}, g.Degrees()
	ids := make([]uint32, len(degrees))
	for n, degree := range degrees {
		if ids[n] = uint32(len(space.Items)); degree > 0 {
			addEntity(space, g.Entities[n], m.Entity(n))
			space.Counts = append(space.Counts, uint64(degree))
		}
	}
	if alone := len(degrees) - len(space.Items); alone > 0 {
		progress.Noticef(ctx, "%d of the %d entities are in no fact, and get no vector; --method descriptions needs no facts", alone, len(degrees))
	}
	for _, t := range g.Triples {
		space.Facts = append(space.Facts, ids[t.Head], uint32(t.Relation), ids[t.Tail])
	}
	space.Note("facts", len(g.Triples))
	return space, w.noteWordnet(ctx, space, r.Wordnet)
}

func addEntity(space *embed.Space, e triples.Entity, v []float32) {
	label := e.Name
	if e.Description != "" {
		label += ": " + string([]rune(e.Description)[:min(len([]rune(e.Description)), 60)])
	} else if label == strings.ReplaceAll(e.ID, "_", " ") {
		label = ""
	}
	space.Items, space.Labels, space.Vectors = append(space.Items, e.ID), append(space.Labels, label), append(space.Vectors, v...)
}

func (w *Workbench) noteWordnet(ctx context.Context, space *embed.Space, id string) error {
	if id == "" {
		return nil
	}
	wn, err := w.wordnet(ctx, id)
	if err == nil {
		space.Note("wordnet", wn.Signature())
	}
	return err
}

// encodeDescriptions shares its vectors, and so their cache, with 'link' and 'wordnet find --like'.
func (w *Workbench) encodeDescriptions(ctx context.Context, r *VectorsTrainRequest) (*embed.Space, error) {
	g, err := w.knowledgeGraph(ctx, r.GraphOptions)
	if err != nil {
		return nil, err
	}
	var wn *wordnet.Wordnet
	if r.Wordnet != "" && len(r.Triples) == 0 && r.Entities.Raw == nil {
		wn, err = w.wordnet(ctx, r.Wordnet)
	} else {
		var lex *wordnet.Lexicon
		if lex, err = g.Lexicon(false); err == nil {
			wn, err = lex.Build()
		}
	}
	if err != nil {
		return nil, err
	}
	dictionary, err := w.dictionary(ctx, wn, r.ModelOptions)
	if err != nil {
		return nil, err
	}
	refs, bare := make([]wordnet.SynsetRef, len(g.Entities)), 0
	for n, e := range g.Entities {
		if refs[n] = wordnet.SynsetRef(n); e.Description == "" {
			bare++
		}
	}
	if bare > 0 {
		progress.Noticef(ctx, "%d of the %d entities have no description, so only their names are encoded; --entities TABLE gives descriptions", bare, len(refs))
	}
	vectors, err := dictionary.Vectors(ctx, refs)
	if err != nil {
		return nil, err
	}
	space := &embed.Space{Dim: dictionary.Encoder.Width()}
	for n, v := range vectors {
		if v != nil {
			addEntity(space, g.Entities[n], v)
		}
	}
	space.Note("model", dictionary.Encoder.Name())
	return space, w.noteWordnet(ctx, space, r.Wordnet)
}

func (w *Workbench) openTransE(ctx context.Context, o SpaceOptions) (*openSpace, error) {
	s, err := w.openSpace(ctx, o)
	if err == nil && s.Info.Method != "transe" {
		return nil, fault.Invalidf("space %s was made by %s, and has no relations; make one with --method transe", s.name, s.Info.Method)
	}
	return s, err
}

// SpaceRelations is the result of VectorsRelations.
type SpaceRelations struct {
	SpaceUsed
	Relations []SpaceRelation `json:"relations"`
}

// SpaceRelation is a relation that TransE learnt.
type SpaceRelation struct {
	RelationSummary
	Vector []float32 `json:"vector"`
}

// RelationSummary is a SpaceRelation without its vector.
type RelationSummary struct {
	Relation string  `json:"relation"`
	Facts    int     `json:"facts"`
	Length   float64 `json:"length" doc:"of its vector, in the L1 norm; a symmetric relation's is near zero"`
}

// VectorsRelations lists what 'vectors export' leaves out.
var VectorsRelations = Op[SpaceOptions, SpaceRelations]{
	Name: "vectors relations", Summary: "List the relations of a TransE space", Access: ops.Read, Help: "JSON has their vectors too.",
	Run: func(w *Workbench, ctx context.Context, o SpaceOptions) (result SpaceRelations, err error) {
		s, err := w.openTransE(ctx, o)
		if err != nil {
			return result, err
		}
		result.SpaceUsed = s.SpaceUsed
		for i, name := range s.Relations {
			v, length := slices.Clone(s.RelationVector(i)), 0.0
			for _, x := range v {
				length += math.Abs(float64(x))
			}
			result.Relations = append(result.Relations, SpaceRelation{RelationSummary{name, 0, metric.Rounded(length)}, v})
		}
		facts, err := s.Facts()
		for t := range slices.Chunk(facts, 3) {
			result.Relations[t[1]].Facts++
		}
		return result, err
	},
}

// KnownFacts name a TransE space, and facts beyond those that it learnt. Requests embed them.
type KnownFacts struct {
	SpaceOptions
	Known []text.Source "json:\"known\" serve:\"text\" doc:\"take the facts in `FILE` as true too, as those of training are\""
}

// factsOf opens a TransE space, with a graph of all that is known: what it learnt,
// what its wordnet says now, and the files.
func (w *Workbench) factsOf(ctx context.Context, o KnownFacts) (s *openSpace, m *transe.Model, g *triples.Graph, err error) {
	if s, err = w.openTransE(ctx, o.SpaceOptions); err != nil {
		return nil, nil, nil, err
	}
	m, g = &transe.Model{Dim: s.Dim, Entities: s.Vectors()}, &triples.Graph{}
	for id := range s.Len() {
		g.AddEntity(triples.Entity{ID: s.Item(id)})
	}
	for _, name := range s.Relations {
		m.Relations = append(m.Relations, s.RelationVector(g.AddRelation(name))...)
	}
	facts, err := s.Facts()
	for t := range slices.Chunk(facts, 3) {
		g.Add(triples.Triple{Head: int(t[0]), Relation: int(t[1]), Tail: int(t[2])})
	}
	if err == nil && s.wordnet != nil && s.wordnet.Signature() != s.Made["wordnet"] {
		var now *triples.Graph
		if now, err = w.knowledgeGraph(ctx, GraphOptions{Wordnet: s.wordnet.Info().ID}); err == nil {
			g.Merge(now)
		}
	}
	for i := 0; err == nil && i < len(o.Known); i++ {
		err = g.Read(ctx, o.Known[i])
	}
	return s, m, g, err
}

// EvalTriplesRequest is the request of EvalTriples.
type EvalTriplesRequest struct {
	KnownFacts
	Gold text.Source `json:"gold" arg:"TEST" required:"true" doc:"a table of held-out facts: head, relation and tail"`
}

// TripleScores is the result of EvalTriples.
type TripleScores struct {
	SpaceUsed
	Entities int `json:"entities" doc:"among which an answer is ranked"`
	Known    int `json:"known" doc:"facts that are filtered out, the test's among them"`
	transe.Scores
	Parts []TriplePart `json:"parts" doc:"all the queries, those for tails and for heads, and those of each relation"`
}

// TriplePart scores some of the queries.
type TriplePart struct {
	Part string `json:"part"`
	transe.Scores
}

// EvalTriples scores link prediction.
var EvalTriples = Op[EvalTriplesRequest, TripleScores]{
	Name: "eval triples", Summary: "Score a TransE space by filtered ranking of held-out facts", Access: ops.Read, Run: (*Workbench).evalTriples,
	Help: `Each fact's tail, and then its head, is ranked among all entities. Other true answers
are left out: those of training, of TEST and of --known, which is where a validation
set belongs. Tied answers share their mean rank. A fact with an entity that training
lacked counts as a miss; mrr_seen leaves it out, as PyKEEN does.`,
}

func (w *Workbench) evalTriples(ctx context.Context, r EvalTriplesRequest) (result TripleScores, err error) {
	test := &triples.Graph{}
	if err := test.Read(ctx, r.Gold); err != nil {
		return result, err
	}
	s, m, g, err := w.factsOf(ctx, r.KnownFacts)
	if err != nil {
		return result, err
	}
	learnt, _ := s.Facts() // factsOf has read them
	facts, tested, leaked := g.Merge(test), map[triples.Triple]bool{}, 0
	for _, t := range facts {
		tested[t] = true
	}
	for _, t := range g.Triples[:len(learnt)/3] {
		if tested[t] {
			leaked++
		}
	}
	if leaked > 0 {
		progress.Noticef(ctx, "%d of the %d facts of %s were in training, so the scores are too high", leaked, len(facts), r.Gold.Name)
	}
	ranks, err := transe.NewPredictor(m, g).Rank(ctx, facts)
	result = TripleScores{SpaceUsed: s.SpaceUsed, Entities: m.Len(), Known: len(g.Triples), Scores: transe.Score(ranks)}
	if err == nil && result.Scores.Unseen == result.Queries {
		return result, fault.Invalidf("space %s knows no fact of %s in all its parts; its ids are like %s, and the columns are head, relation, tail", s.name, r.Gold.Name, s.Item(0))
	}
	part := func(name string, has func(transe.Rank) bool) {
		if some := slices.DeleteFunc(slices.Clone(ranks), func(r transe.Rank) bool { return !has(r) }); len(some) > 0 {
			result.Parts = append(result.Parts, TriplePart{name, transe.Score(some)})
		}
	}
	part("all", func(transe.Rank) bool { return true })
	part("tails", func(r transe.Rank) bool { return !r.Inverse })
	part("heads", func(r transe.Rank) bool { return r.Inverse })
	for relation, name := range g.Relations {
		part(name, func(r transe.Rank) bool { return r.Relation == relation })
	}
	return result, err
}

// VectorsPredictRequest is the request of VectorsPredict.
type VectorsPredictRequest struct {
	KnownFacts
	Relation string   `json:"relation" arg:"RELATION" required:"true" serve:"text" doc:"one of the space's relations"`
	Words    []string `json:"words" arg:"ENTITY" doc:"the entities to ask about"`
	Inverse  bool     `json:"inverse" doc:"take ENTITY as the tail, and predict heads"`
	All      bool     `json:"all" doc:"also list the answers that are stated, implied or ruled out"`
	Lacking  bool     `json:"lacking" doc:"with no ENTITY, suggest only for entities that have no such fact"`
	Limit    int      "json:\"limit\" default:\"10\" minimum:\"0\" doc:\"list at most `N` answers for each ENTITY, or N suggestions; 0 means all\""
}

// PredictedFacts is the result of VectorsPredict.
type PredictedFacts struct {
	SpaceUsed
	Facts []PredictedFact `json:"facts"`
}

// PredictedFact is a fact that a space finds plausible.
type PredictedFact struct {
	Head      string        `json:"head"`
	Relation  string        `json:"relation"`
	Tail      string        `json:"tail"`
	Distance  float64       `json:"distance" doc:"from head + relation to tail"`
	Status    transe.Status `json:"status" enum:"new,stated,implied,ruled out"`
	HeadLabel string        `json:"head_label"`
	TailLabel string        `json:"tail_label"`
}

// VectorsPredict predicts links.
var VectorsPredict = Op[VectorsPredictRequest, PredictedFacts]{
	Name: "vectors predict", Summary: "Predict an entity's relations, or suggest those that a graph is missing", Access: ops.Read, Run: (*Workbench).predictFacts,
	Help: `NAME is a space from --method transe. With no ENTITY, every entity is asked about, and the
nearest answers of all are listed. Facts that are known are left out, and so is what
a wordnet's relations imply or rule out, such as a hypernym's hypernym, or a verb
as a noun's hypernym.`,
}

// entityKinds numbers the parts of speech, or the types, of a graph's entities in a space's wordnet.
func (w *Workbench) entityKinds(ctx context.Context, s *openSpace, g *triples.Graph) ([]int, error) {
	typed, err := w.knowledgeGraph(ctx, GraphOptions{Wordnet: s.wordnet.Info().ID})
	if err != nil {
		return nil, err
	}
	kinds, numbers := make([]int, len(g.Entities)), map[string]int{}
	for i, e := range g.Entities {
		if n, found := typed.Entity(e.ID); found {
			kind, _, _ := strings.Cut(typed.Entities[n].Type, ".") // noun.animal
			if numbers[kind] == 0 {
				numbers[kind] = len(numbers) + 1
			}
			kinds[i] = numbers[kind]
		}
	}
	return kinds, nil
}

func (w *Workbench) predictFacts(ctx context.Context, r VectorsPredictRequest) (result PredictedFacts, err error) {
	if r.All && len(r.Words) == 0 || r.Lacking && len(r.Words) > 0 {
		return result, fault.Invalidf("--all needs an ENTITY, and --lacking needs none; leave out the one that does not apply")
	}
	s, m, g, err := w.factsOf(ctx, r.KnownFacts)
	if err != nil {
		return result, err
	}
	named := func(name string) int {
		return slices.IndexFunc(s.Relations, func(r string) bool {
			return r == name || name != "" && strings.EqualFold(strings.TrimPrefix(r, "_"), name)
		})
	}
	relation := named(r.Relation)
	if inverse, _ := synsets.Inverse(r.Relation); relation < 0 {
		relation, r.Inverse = named(inverse), !r.Inverse
	}
	if relation < 0 {
		return result, fault.Errorf(fault.NotFound, "space %s has no relation %q; it has %.600s", s.name, r.Relation, strings.Join(slices.Sorted(slices.Values(s.Relations)), ", "))
	}
	terms, err := s.terms(r.Words...)
	if err != nil {
		return result, err
	}
	var queries []transe.Query
	for _, t := range terms {
		queries = append(queries, transe.Query{Entity: t.ID, Relation: relation, Inverse: r.Inverse})
	}
	p, limit := transe.NewPredictor(m, g), cmp.Or(r.Limit, m.Len())
	if s.wordnet != nil {
		kinds, err := w.entityKinds(ctx, s, g)
		if err != nil {
			return result, err
		}
		p.Restrict(kinds)
	}
	if p.Mutual(relation) {
		progress.Noticef(ctx, "%s holds both ways, and TransE cannot tell such relations apart, so these answers are merely the nearest entities", s.Relations[relation])
	}
	predictions, err := p.Predict(ctx, queries, limit, r.All)
	if queries == nil {
		predictions, err = p.Suggest(ctx, relation, r.Inverse, r.Lacking)
		predictions = predictions[:min(len(predictions), limit)]
	}
	result = PredictedFacts{s.SpaceUsed, []PredictedFact{}}
	for _, p := range predictions {
		head, tail := p.Entity, p.Answer
		if p.Inverse {
			head, tail = tail, head
		}
		result.Facts = append(result.Facts, PredictedFact{s.Item(head), s.Relations[relation], s.Item(tail), metric.Rounded(p.Distance), p.Status, s.label(head), s.label(tail)})
	}
	return result, err
}
