"""Adding a file: read it, cut it into passages, index their words, and then their meaning.

The stages that are reported are read, index, download and load (of the model), and embed.
"""

import hashlib
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path, PurePath

from agent.knowledge import Report, embedding, library, passages, quiet, reading
from agent.knowledge.reading import MAX_BYTES, TYPES, DocumentError
from agent.storage.database import StorageError
from agent.text import encodable

__all__ = [
    "MAX_BYTES",
    "TYPES",
    "Added",
    "DocumentError",
    "Job",
    "add",
    "add_in_background",
    "dismiss",
    "distinct_names",
    "jobs",
    "wait_until_readable",
]


@dataclass(frozen=True)
class Added:
    name: str
    pages: int  # 0 for a kind of file that has no pages
    passages: int
    warning: str = ""


@dataclass(eq=False)
class Job:
    """A file that is being added in the background."""

    name: str
    stage: str = "read"
    fraction: float = 0.0
    done: bool = False
    error: str = ""
    warning: str = ""
    readable: threading.Event = field(default_factory=threading.Event)  # by keyword, or failed

    def report(self, stage: str, fraction: float) -> None:
        self.stage, self.fraction = stage, fraction


_jobs: list[Job] = []
_listing = threading.Lock()


def add(name: str, data: bytes, progress: Report = quiet) -> Added:
    """Add a file, in place of any with the same name, and return when all of it is indexed."""
    return _embed(_index(name, data, progress), progress)


def add_in_background(name: str, data: bytes) -> None:
    """Start to add a file. `jobs` tells how it goes."""
    job = Job(name)
    with _listing:
        earlier = [other for other in _jobs if other.name == name]
        _jobs[:] = [other for other in _jobs if not (other in earlier and other.done)] + [job]
    threading.Thread(target=_work, args=(job, data, earlier), daemon=True).start()


def jobs() -> list[Job]:
    """The files given to `add_in_background`, oldest first, until they are dismissed."""
    return list(_jobs)


def dismiss(job: Job) -> None:
    with _listing:
        _jobs[:] = [other for other in _jobs if other is not job]


def wait_until_readable(seconds: float) -> list[str]:
    """Wait until the files being added can be searched. Returns the names of those that cannot."""
    deadline = time.monotonic() + seconds
    for job in jobs():
        job.readable.wait(max(0, deadline - time.monotonic()))
    return [job.name for job in jobs() if not job.readable.is_set()]


def distinct_names(paths: Sequence[str | Path]) -> list[str]:
    """Names for files that are added together, so that none of them replaces another.

    Namesakes are told apart by their folders (2025/notes.md), or failing that by a number.
    """
    files = [Path(path).resolve().parent / Path(path).name for path in paths]
    names, seen = [], Counter[str]()
    stored = {document.name for document in library.documents()}
    for file in files:
        folders = [other.parent.parts for other in files if other.name == file.name]
        shared = len(list(takewhile(lambda same: len(set(same)) == 1, zip(*folders, strict=False))))
        # A file that is added again keeps the folders in its name, and so replaces itself.
        tails = (n for n in range(1, shared) if "/".join(file.parts[n:]) in stored)
        name = PurePath(*file.parts[next(tails, shared) :])
        seen[str(name)] += 1
        if (number := seen[str(name)]) > 1:
            name = name.with_stem(f"{name.stem} ({number})")
        names.append(name.as_posix())
    return names


def _index(name: str, data: bytes, report: Report) -> Added:
    name = " ".join(encodable(name).split())
    report("read", 0.0)
    texts = reading.read(name, data, report)
    cut = [(page, passage) for page, text in texts.items() for passage in passages.split(text)]
    if not cut:
        raise DocumentError(f"{name} was not added: it has no text.")
    digest, pages = hashlib.sha256(data).hexdigest(), max(texts)
    earlier = next((d for d in library.documents() if d.name == name), None)
    warnings = []
    if not earlier or earlier.digest != digest:  # the same file again keeps its vectors
        library.store(name, digest, pages, cut, report)
        warnings += ["It replaced an earlier file with the same name."] if earlier else []
    if blank := [str(page) for page, text in texts.items() if not text.strip()]:
        listed = ", ".join(blank[:10]) + (", …" if blank[10:] else "")
        warnings.append(f"Pages with no text, perhaps scanned, were left out: {listed}.")
    return Added(name, pages, len(cut), " ".join(warnings))


def _embed(added: Added, report: Report) -> Added:
    from agent.knowledge import vectors

    model = embedding.load(report)
    vectors.fill("passages", model, report, library.first_passage(added.name))
    return replace(added, warning=f"{added.warning} {model.notice}".strip())


def _work(job: Job, data: bytes, earlier: list[Job]) -> None:
    try:
        for namesake in earlier:  # so that the later file is the one that stays
            namesake.readable.wait()
        added = _index(job.name, data, job.report)
        job.readable.set()
        job.warning = _embed(added, job.report).warning
    except (DocumentError, StorageError) as error:
        job.error = str(error)
    finally:
        job.done = True
        job.readable.set()
