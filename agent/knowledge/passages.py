"""Cutting a text into passages that are short enough to have one meaning."""

import re
from collections.abc import Iterator

from agent.text import encodable

# Sizes are in bytes of UTF-8: 480 English letters and 160 Chinese characters are both about as
# many tokens as the embedding model reads.
SIZE = 480
OVERLAP = 120

# Where to cut, from best to worst: after a paragraph, a sentence, a line, a clause, a word.
BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"(?<=\n\n)",
        r"(?<=[.!?]\s)|(?<=[。！？])",
        r"(?<=\n)",
        r"(?<=[；，、])|(?<=[;,] )",
        r"(?<= )",
    )
]


def split(text: str) -> Iterator[str]:
    """Passages that hold all of the text. A short ending, such as a heading, is said again."""
    passage = last = ""
    for piece in _pieces(_tidy(text), BREAKS):
        if _size(passage + piece) > SIZE:
            if passage.strip():
                yield passage.strip()
            repeat = _size(last) <= OVERLAP and _size(last + piece) <= SIZE
            passage = last if repeat else ""
        passage += piece
        last = piece
    if passage.strip():
        yield passage.strip()


def _tidy(text: str) -> str:
    text = encodable(text).replace("\0", "").replace("\ufeff", "")
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def _pieces(text: str, breaks: list[re.Pattern[str]]) -> Iterator[str]:
    if _size(text) <= SIZE:
        yield text
    elif breaks:
        for part in breaks[0].split(text):
            yield from _pieces(part, breaks[1:])
    else:
        step = SIZE // 4  # a character has at most four bytes
        yield from (text[start : start + step] for start in range(0, len(text), step))


def _size(text: str) -> int:
    return len(text.encode())
