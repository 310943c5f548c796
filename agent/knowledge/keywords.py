"""Search by keyword: SQLite's full-text index, ranked by BM25."""

import re
import unicodedata

from agent.knowledge import Shelf
from agent.storage.database import transaction

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"  # Chinese, kana, hangul
RUN = re.compile(f"([{UNSPACED}]+)")
WRAPPED = re.compile(f"(?<=[{UNSPACED}])\\s(?=[{UNSPACED}])")  # a PDF breaks lines within words
WORD = re.compile(r"[^\W_]+(?:[-_.'’][^\W_]+)*")  # "ZX-41" is searched as a phrase
COMMON = frozenset(
    """a about an and are as at be by can did do does for from had has have how i if in is it
    its me my of on or s that the their there this to was we were what what's when where which
    who why will with you your""".split()  # noqa: SIM905
)
MAX_TERMS = 64


def indexed(text: str) -> str:
    """The text for the index. Chinese has no spaces, so 北京市 becomes 北京 京市 北 京 市."""
    text = WRAPPED.sub("", _plain(text))
    return RUN.sub(lambda run: f" {' '.join([*_pairs(run[0]), *run[0]])} ", text)


def terms(query: str) -> list[str]:
    """What to look for. Common words are left out, unless there are no others."""
    spaced = RUN.sub(lambda run: f" {' '.join(_pairs(run[0])) or run[0]} ", _plain(query))
    words = list(dict.fromkeys(re.sub("['’]s$", "", word) for word in WORD.findall(spaced)))
    return ([word for word in words if word not in COMMON] or words)[:MAX_TERMS]


def best(shelf: Shelf, query: str, limit: int) -> list[int]:
    """The ids of the texts that share most with the query, best first."""
    # In quotes, nothing in a query can be taken for the index's own syntax.
    match = " OR ".join(f'"{term}"' for term in terms(query))
    if not match:
        return []
    with transaction() as db:
        rows = db.execute(
            f"SELECT rowid FROM {shelf}_words(?) ORDER BY bm25({shelf}_words), rowid DESC LIMIT ?",
            (match, limit),
        )
        return [id for (id,) in rows]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _pairs(run: str) -> list[str]:
    return [run[n : n + 2] for n in range(len(run) - 1)]
