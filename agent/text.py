"""Text from outside, made fit to use."""


def decode(data: bytes) -> str:
    """Read text in whichever encoding it was saved. Raises ValueError if it is not text."""
    import chardet

    # All of it is examined: the first accent of a long file may be on its last line.
    # In a short file, a code page that nobody saves in any more could win by chance.
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    return data.decode(encoding)


def encodable(text: str) -> str:
    """With `?` for each lone surrogate, which a PDF or a file's name may hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def short(text: str, length: int = 200) -> str:
    """On one line, with … where it was cut."""
    line = " ".join(text.split(maxsplit=length)[:length])  # more words than that cannot fit
    return line if len(line) <= length else f"{line[:length]}…"
