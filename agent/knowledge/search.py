"""Search by keyword and by meaning, and join the two rankings."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass

from agent.knowledge import Report, Shelf, embedding, keywords, quiet
from agent.text import encodable

PATIENCE = 90.0  # seconds that a search waits for the model's first download
DEPTH = 20  # how many of each ranking are considered
MAX_QUERY = 1000  # characters


@dataclass(frozen=True)
class Hit:
    text: str
    score: float
    source: str = ""  # for a passage, its file and page


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    notice: str = ""  # says so when meaning could not be searched


def rank(
    shelf: Shelf, query: str, report: Report = quiet, hidden: Set[int] = frozenset()
) -> tuple[dict[int, float], str]:
    """The scores of the best texts by id, best first, and a notice if there is one."""
    from agent.knowledge import vectors

    query = encodable(query[:MAX_QUERY])
    model = embedding.load(report, PATIENCE)
    left = vectors.catch_up(shelf, model)
    depth = DEPTH + len(hidden)
    rankings = [keywords.best(shelf, query, depth)]
    if model.encoder:
        rankings.append(vectors.best(shelf, model, query, depth))
    scores = fuse([[id for id in ranking if id not in hidden][:DEPTH] for ranking in rankings])
    unfinished = f"Still indexing: {left} {shelf} were searched by keyword only." if left else ""
    return scores, model.notice or unfinished


def fuse(rankings: list[list[int]]) -> dict[int, float]:
    """Reciprocal-rank fusion: a score is the mean of 1/place, so 1.0 is first in every ranking.

    Places can be compared where BM25 scores and cosines cannot.
    """
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for place, id in enumerate(ranking, 1):
            scores[id] += 1 / place / len(rankings)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
