"""The text of HTML pages and Word files, as paragraphs. Nothing that a reader sees is left out."""

from collections.abc import Iterator
from typing import Any

from agent.knowledge import tables

UNSEEN = {"script", "style", "template"}
BLOCKS = {"p", "div", "li", "dt", "pre", "blockquote", "section", "article", "header", "footer"}
BLOCKS |= {"title", "nav", "aside", "caption", "figcaption", "hr", *(f"h{n}" for n in range(1, 7))}
BLOCKS |= {"main", "details", "summary", "address", "figure", "form", "legend", "ul", "ol"}
MARKS = {"br": "\n", "dd": "\n", "option": "\n", "sup": "^"}
MAX_NESTING = 20  # each level of tables copies the text within it

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n\n"}
WORD_UNSEEN = {"Fallback", "del", "moveFrom", "pPr"}  # second copies, deletions and layout

Cell = tuple[list[str], int, int]  # pieces of text, and the columns and rows that it covers


class _Html:
    """The parser calls `start`, `data`, `end` and `close`, and closes tags that were left open."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.tables: list[list[list[Cell]]] = []  # the open ones, as rows of cells
        self.unseen = ""

    def start(self, tag: str, attrs: dict[str, str]) -> None:
        if tag in UNSEEN:
            self.unseen = self.unseen or tag
        elif tag == "table" and len(self.tables) < MAX_NESTING:
            self.tables.append([[]])
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
        elif tag in ("td", "th") and self.tables:
            self.tables[-1][-1].append(
                ([], _span(attrs.get("colspan")), _span(attrs.get("rowspan")))
            )
        elif tag in BLOCKS or tag in MARKS:
            self._write(MARKS.get(tag, "\n\n"))

    def end(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = ""
        elif tag == "table" and self.tables:
            rows = ([("".join(c[0]), c[1], c[2]) for c in row] for row in self.tables.pop())
            self._write("\n\n".join(["", *tables.paragraphs(tables.unmerged(rows)), ""]))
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
        (row[-1][0] if row else self.text).append(text)


def _span(written: str | None) -> int:
    return max(1, int(written[:6])) if written and written.isdecimal() else 1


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
        return "\n\n".join([*tables.paragraphs(_word_rows(element)), ""])
    return "".join(map(word_text, element)) + WORD_MARKS.get(tag, "")


def _word_rows(table: Any) -> Iterator[list[str]]:
    above: list[str] = []
    for element in _own(table, "tr"):
        row: list[str] = []
        for cell in _own(element, "tc"):
            merge, span = (cell.find(f"{WORD}tcPr/{WORD}{name}") for name in ("vMerge", "gridSpan"))
            goes_on = (
                merge is not None and merge.get(WORD + "val") != "restart" and above[len(row) :]
            )
            row.append(above[len(row)][: tables.MAX_LABEL] if goes_on else word_text(cell))
            if span is not None:  # empty cells keep the later ones under their column names
                row += [""] * (min(_span(span.get(WORD + "val")), tables.MAX_SPAN) - 1)
        yield (above := row)


def _own(element: Any, tag: str) -> Iterator[Any]:
    """A table's rows or a row's cells, without those of tables within."""
    for child in element:
        yield from [child] if child.tag == WORD + tag else _own(child, tag)
