"""How a question names the files that were sent with it."""

ATTACHED = "\n\nAttached: "


def with_files(question: str, names: list[str]) -> str:
    """The model sees only text. Unless it is told of the files, it may never search them."""
    return f"{question}{ATTACHED}{', '.join(names)}" if names else question


def own_words(question: str) -> str:
    return question.partition(ATTACHED)[0]


def is_attached(name: str, question: str) -> bool:
    return f", {name}, " in f", {question.partition(ATTACHED)[2]}, "
