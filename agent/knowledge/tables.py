"""Tables as text. A passage holds only a few rows, so each row carries its column names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

MAX_LABEL = 60  # characters; a longer cell is not a column's name


def paragraphs(table: Iterable[list[str]], min_columns: int = 3) -> Iterator[str]:
    """One paragraph for each row. Two columns are often names and values, with no header."""
    rows = [cells for row in table if any(cells := [" ".join(cell.split()) for cell in row])]
    widest = max(map(_filled, rows[:50]), default=0)
    header: list[str] = []
    for row in rows:
        if header:
            pairs = zip_longest(header[: len(row)], row, fillvalue="")
            yield "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
            continue
        yield " | ".join(filter(None, row))
        if widest >= min_columns and _filled(row) > widest * 2 / 3:  # a title fills fewer
            header = [cell if len(cell) <= MAX_LABEL else "" for cell in row]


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
