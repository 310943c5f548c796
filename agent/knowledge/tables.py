"""Tables as text. A passage holds only a few rows, so each row carries its column names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

MAX_LABEL = 60  # characters; a longer cell is not a column's name
MAX_SPAN = 64  # columns that one merged cell may cover
FIGURE = re.compile(r"(?!(19|20)\d\d$)[\W\d]*\d[\W\d]*")  # a number or a date, but not a year


def paragraphs(table: Iterable[list[str]], min_columns: int = 3) -> Iterator[str]:
    """One paragraph for each row. Narrower tables than `min_columns` are names and values."""
    rows = [[" ".join(cell.split()) for cell in row] for row in table]
    widest = max(map(_filled, islice(filter(any, rows), 50)), default=0)
    header: list[str] = []
    at_the_top = True  # of the table, or of a block that follows an empty row
    for row in rows:
        if not any(row):
            at_the_top = True
        elif header:
            pairs = zip_longest(header[: len(row)], row, fillvalue="")
            yield "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
        else:
            yield " | ".join(filter(None, row))
            if widest >= min_columns and _filled(row) > widest * 2 / 3:  # a title fills fewer
                if at_the_top and not any(map(FIGURE.fullmatch, row)):
                    header = [cell if len(cell) <= MAX_LABEL else "" for cell in row]
                at_the_top = False


def unmerged(table: Iterable[list[tuple[str, int, int]]]) -> Iterator[list[str]]:
    """Rows with each value under its own column, from cells of (text, columns, rows covered)."""
    from_above: dict[int, tuple[str, int]] = {}  # by column: the text, and the last row it covers
    for number, cells in enumerate(table):
        row: list[str] = []
        for text, columns, rows in cells:
            _repeat(from_above, row, number)
            for value in [text, *[""] * (min(columns, MAX_SPAN) - 1)]:
                from_above[len(row)] = value.strip()[:MAX_LABEL], number + rows - 1
                row.append(value)
        _repeat(from_above, row, number)
        yield row


def _repeat(from_above: dict[int, tuple[str, int]], row: list[str], number: int) -> None:
    """Add the cells that reach down into the row's next columns."""
    while len(row) < MAX_SPAN and from_above.get(len(row), ("", -1))[1] >= number:
        row.append(from_above[len(row)][0])


def csv_rows(text: str) -> Iterator[list[str]]:
    """The rows of a CSV file, whichever separator the spreadsheet used."""
    text = re.sub(r"\Asep=.\r?\n", "", text)  # a hint that Excel reads, and does not show
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    return _rows(text, max("\t;,|", key=lambda separator: _fit(text[:100_000], separator)))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows this separator cuts to the same width, and that width."""
    widths = Counter(len(row) for row in islice(_rows(text, separator), 50) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _filled(row: list[str]) -> int:
    return 1 + sum(map(bool, row[1:]))  # the corner above the row names is often blank
