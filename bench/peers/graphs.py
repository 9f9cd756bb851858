"""TransE in PyKEEN, with yuyi's dimensions and negatives."""

from typing import Any

from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import TransE
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import TriplesFactory

from peers import Work
from transe import DIM, NEGATIVES


def untrained(facts: Any) -> Any:
    return TransE(triples_factory=facts, embedding_dim=DIM, scoring_fct_norm=1, random_seed=1)


def train(file: str, epochs: str) -> Work:
    def work() -> None:
        facts = TriplesFactory.from_path(file)
        sampling = {"num_negs_per_pos": NEGATIVES}
        loop = SLCWATrainingLoop(model=untrained(facts), triples_factory=facts, negative_sampler_kwargs=sampling, automatic_memory_optimization=False)
        loop.train(triples_factory=facts, num_epochs=int(epochs), batch_size=1024, use_tqdm=False, pin_memory=False)

    return work


def rank(known: str, file: str) -> Work:
    """Ranking costs the same whatever the vectors are."""
    facts = TriplesFactory.from_path(known)
    model = untrained(facts)

    def work() -> None:
        test = TriplesFactory.from_path(file, entity_to_id=facts.entity_to_id, relation_to_id=facts.relation_to_id)
        RankBasedEvaluator().evaluate(model, test.mapped_triples, additional_filter_triples=[facts.mapped_triples], batch_size=16, use_tqdm=False)

    return work
