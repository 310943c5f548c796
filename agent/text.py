"""Bytes to text, for every file that a user brings."""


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
