"""Bytes to text, for every file that a user brings."""


def decode(data: bytes) -> str:
    """Read text in whichever encoding it was saved. Raises ValueError if it is not text."""
    import charset_normalizer

    best = charset_normalizer.from_bytes(data).best()
    if best is None:
        raise ValueError("it is not text")
    return str(best)
