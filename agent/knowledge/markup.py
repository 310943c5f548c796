"""The text of HTML pages and Word files, as paragraphs. Nothing that a reader sees is left out."""

from collections.abc import Iterator
from typing import Any

from agent.knowledge import tables

UNSEEN = {"script", "style", "template"}
BLOCKS = {"p", "div", "li", "dt", "pre", "blockquote", "section", "article", "header", "footer"}
BLOCKS |= {"title", "nav", "aside", "caption", "figcaption", "hr", *(f"h{n}" for n in range(1, 7))}
LINES = {"br", "dd", "option"}
MAX_NESTING = 20  # each level of tables copies the text within it

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n\n"}
WORD_UNSEEN = {"Fallback", "del", "moveFrom", "pPr"}  # second copies, deletions and layout


class _Html:
    """The parser calls `start`, `data`, `end` and `close`, and closes tags that were left open."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.tables: list[list[list[list[str]]]] = []  # the open ones: rows of cells of pieces
        self.unseen = ""

    def start(self, tag: str, attrs: object) -> None:
        if tag in UNSEEN:
            self.unseen = self.unseen or tag
        elif tag == "table" and len(self.tables) < MAX_NESTING:
            self.tables.append([[]])
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
        elif tag in ("td", "th") and self.tables:
            self.tables[-1][-1].append([])
        elif tag in BLOCKS or tag in LINES:
            self._write("\n\n" if tag in BLOCKS else "\n")

    def end(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = ""
        elif tag == "table" and self.tables:
            rows = (["".join(cell) for cell in row] for row in self.tables.pop())
            self._write("\n\n".join(["", *tables.paragraphs(rows), ""]))
        elif tag in BLOCKS:
            self._write("\n\n")

    def data(self, data: str) -> None:
        if not self.unseen:
            self._write(data)

    def close(self) -> str:
        while self.tables:
            self.end("table")
        return "".join(self.text)

    def _write(self, text: str) -> None:
        row = self.tables[-1][-1] if self.tables else []
        (row[-1] if row else self.text).append(text)


def html_text(html: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_Html(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(html.encode(), parser))


def word_text(element: Any) -> str:
    """From the XML, since python-docx's paragraphs skip text boxes, forms and tracked additions."""
    tag = str(element.tag).rpartition("}")[2]
    if tag in WORD_UNSEEN:
        return ""
    if tag == "t":
        return element.text or ""
    if tag == "tbl":
        rows = ([word_text(cell) for cell in _own(row, "tc")] for row in _own(element, "tr"))
        return "\n\n".join([*tables.paragraphs(rows), ""])
    return "".join(map(word_text, element)) + WORD_MARKS.get(tag, "")


def _own(element: Any, tag: str) -> Iterator[Any]:
    """A table's rows or a row's cells, without those of tables within."""
    for child in element:
        if child.tag != WORD + tag:
            yield from _own(child, tag)
            continue
        yield child
        span = child.find(f"{WORD}tcPr/{WORD}gridSpan")
        if span is not None:  # empty cells keep the later ones under their column names
            yield from [child.makeelement("empty")] * (min(int(span.get(WORD + "val")), 64) - 1)
