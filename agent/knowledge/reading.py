"""A file's bytes to its text, or to a sentence that says why not."""

import io
import logging
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from agent.knowledge import Report, markup, quiet, tables
from agent.text import decode

TYPES = ("txt", "md", "csv", "html", "htm", "pdf", "docx")
MAX_BYTES = 50 * 1024 * 1024
MAX_TEXT = 2 * MAX_BYTES  # a small file can unpack into far more

OLE = b"\xd0\xcf\x11\xe0"  # how old Word files start, and new ones that have a password


class DocumentError(Exception):
    """A file that cannot be added. The message names the file and the cause."""


class _Unreadable(Exception):
    """The cause alone."""


def read(name: str, data: bytes, report: Report = quiet) -> dict[int, str]:
    """The text of each page, by number. A kind of file that has no pages has one, numbered 0."""
    kind = PurePath(name).suffix.lower().removeprefix(".")
    try:
        if kind not in TYPES:
            raise _Unreadable(f"its type is not one of {', '.join(TYPES)}")
        if len(data) > MAX_BYTES:
            raise _Unreadable("it is larger than the limit of 50 MB")
        if not data:
            raise _Unreadable("it is empty")
        if kind == "pdf":
            return _pdf(data, report)
        return {0: _docx(data) if kind == "docx" else _text(kind, data)}
    except _Unreadable as error:
        raise DocumentError(f"{name} was not added: {error}.") from error
    except Exception as error:  # the parsers raise errors of every kind for a damaged file
        cause = f"it is damaged, or is not a {kind} file"
        raise DocumentError(f"{name} was not added: {cause}.") from error


def _text(kind: str, data: bytes) -> str:
    try:
        text = decode(data)
    except ValueError as error:
        raise _Unreadable("it is damaged, or is not text") from error
    if kind == "csv":
        return "\n\n".join(_limited(tables.paragraphs(tables.csv_rows(text), min_columns=2)))
    return markup.html_text(text) if kind in ("html", "htm") else text


def _pdf(data: bytes, report: Report) -> dict[int, str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it gets past
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):  # many are locked against editing only
        raise _Unreadable("it is encrypted. Save a copy without the password")
    pages = {}
    for number, text in enumerate(_limited(page.extract_text() for page in reader.pages), 1):
        pages[number] = text
        report("read", number / len(reader.pages))
    if not any(text.strip() for text in pages.values()):
        raise _Unreadable("it has no text, so it is probably scanned. Run OCR on it first")
    return pages


def _docx(data: bytes) -> str:
    import docx
    from docx.oxml.parser import parse_xml

    if data.startswith(OLE):
        raise _Unreadable("it is encrypted, or in the old .doc format. Save it as a plain .docx")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > 2 * MAX_TEXT:
            raise _Unreadable("it unpacks to more than the limit of 200 MB")
    document = docx.Document(io.BytesIO(data))
    margins = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes", "/header", "/footer"))
    ]
    return "".join(map(markup.word_text, [document.element, *margins]))


def _limited(texts: Iterable[str]) -> Iterator[str]:
    total = 0
    for text in texts:
        total += len(text)
        if total > MAX_TEXT:
            raise _Unreadable("its text is longer than the limit of 100 million characters")
        yield text
