"""Measure retrieval: `python -m benchmarks.retrieval.run accuracy|index|search`.

The English text is the language reference that ships with Python (PSF licence). The Chinese
handbook is fiction written by a model, and the questions and their answers are model-labelled.
"""

import argparse
import csv
import os
import random
import statistics
import tempfile
import textwrap
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np

from agent.knowledge import documents, embedding, keywords, library, passages, search, vectors
from agent.storage.database import transaction
from tests.knowledge.samples import pdf

HERE = Path(__file__).parent
HANDBOOK = (HERE / "handbook.zh.md").read_text("utf-8")
with (HERE / "questions.tsv").open(encoding="utf-8") as file:
    QUESTIONS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
CHAPTERS = """assert assignment atom-identifiers binary booleans break calls class comparisons
debugger del dict exceptions for function global id-classes import integers lambda naming objects
pass power raise return shifting strings try while with""".split()  # noqa: SIM905


def accuracy():
    """How often one of the first three passages holds the answer."""
    documents.add("reference.txt", "\n\n".join(topics[name] for name in CHAPTERS).encode())
    documents.add("handbook.md", HANDBOOK.encode())
    model = loaded_model()
    with transaction() as db:
        texts = dict(db.execute("SELECT id, text FROM passages"))
    right, asked = Counter(), Counter()
    for row in QUESTIONS:
        answers = {id for id, text in texts.items() if row["answer"] in " ".join(text.split())}
        if not answers:
            print(f"Left out, since this Python's reference lacks the answer: {row['question']}")
            continue
        rankings = {
            "keyword": keywords.best("passages", row["question"], 3),
            "vector": vectors.best("passages", model, row["question"], 3),
            "both": list(search.rank("passages", row["question"])[0])[:3],
        }
        for kind in (row["kind"], "All"):
            asked[kind] += 1
            right.update((kind, way) for way, ids in rankings.items() if answers & set(ids))
    print(f"{len(texts)} passages")
    for kind, count in asked.items():
        print(kind, *(f"{way} {right[kind, way]}/{count}" for way in rankings), sep="  ")


def index(pages, keywords_only):
    """Add a PDF with 2,500 characters on each page."""
    if keywords_only:
        os.environ["GLASSLOOP_EMBEDDING_MODEL"] = "off"
    else:
        loaded_model()
    lines = cycle(textwrap.wrap(" ".join(" ".join(topics.values()).split()), 86))
    data = pdf(["\n".join(islice(lines, 30)) for _ in range(pages)])
    start, reached = clocks(), {}
    added = documents.add("book.pdf", data, lambda stage, _: reached.setdefault(stage, clocks()))
    end = clocks()
    print(f"{pages} pages, {added.passages} passages")
    print(
        "searchable by keyword: {:.1f} s wall, {:.1f} s CPU".format(
            *reached.get("embed", end) - start
        )
    )
    if not keywords_only:
        print("with every vector: {:.1f} s wall, {:.1f} s CPU".format(*end - start))


def search_time(count=50_000):
    """Whole searches, with the query's embedding. Stored vectors are random: it takes as long."""
    model, chance = loaded_model(), random.Random(0)
    english = [passage for text in topics.values() for passage in passages.split(text)]
    chinese = list(passages.split(HANDBOOK))
    texts = [(0, chance.choice(chinese if n % 5 == 0 else english)) for n in range(count)]
    library.store("large.txt", "", 0, texts)
    values = np.random.default_rng(0).standard_normal((count, 384), np.float32) / 384**0.5
    with transaction() as db:
        db.executemany(
            "INSERT INTO passages_vectors (id, model, vector) VALUES (?, ?, ?)",
            ((id, model.name, row.tobytes()) for id, row in enumerate(values, 1)),
        )
    times = []
    for row in [QUESTIONS[0], *QUESTIONS * 3]:
        start = clocks()
        library.find(row["question"])
        times.append((clocks() - start) * 1000)
    print("first search, which reads the vectors: {:.0f} ms wall, {:.0f} ms CPU".format(*times[0]))
    for name, taken in zip(("wall", "CPU"), zip(*times[1:], strict=True), strict=True):
        median, high = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{name}: median {median:.0f} ms, 95% {high:.0f} ms, slowest {max(taken):.0f} ms")


def loaded_model():
    model = embedding.load()
    if model.notice:
        raise SystemExit(model.notice)
    return model


def clocks():
    return np.array([time.perf_counter(), time.process_time()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "index", "search"])
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--keywords-only", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["GLASSLOOP_HOME"] = home
        if given.what == "index":
            index(given.pages, given.keywords_only)
        elif given.what == "search":
            search_time()
        else:
            accuracy()
