"""Small tools for the lessons. None needs the network, and none changes anything."""

from datetime import datetime


def count_letter(word: str, letter: str) -> int:
    """Count how often a letter appears in a word."""
    return word.lower().count(letter.lower())


def check_job() -> str:
    """Check whether the job has finished."""
    return "Not finished. Call check_job again."  # there is no job: it never finishes


def multiply(a: float, b: float) -> float:
    """Multiply two numbers."""
    return a * b


# The model gets both of these under the name `lookup`, so only the description differs.


def vague(text: str) -> str:
    """Look something up."""
    return _weekday(text)


def clear(text: str) -> str:
    """Find the day of the week of a date.

    Args:
        text: The date as DD/MM/YYYY, like 31/12/1999.
    """
    return _weekday(text)


def _weekday(text: str) -> str:
    return f"{datetime.strptime(text, '%d/%m/%Y'):%A}"
