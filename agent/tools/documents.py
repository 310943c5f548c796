"""Retrieval: the model asks, and gets the few passages that are most likely to answer."""

from agent.attachments import is_attached
from agent.events import Source
from agent.knowledge import documents, in_chat, library
from agent.knowledge.search import PATIENCE
from agent.tool import Output, ToolError, current_log, options

READING_SECONDS = 60.0  # how long a question waits for the file that was sent with it


@options(timeout=READING_SECONDS + PATIENCE + 30)
def search_documents(query: str) -> Output:
    """Search the user's documents to find what they say. Returns passages with file and page.

    Args:
        query: A question, or keywords.
    """
    if not query.strip():
        raise ToolError("The query is empty. Say what to look for.")
    unread = documents.wait_until_readable(READING_SECONDS)
    notes = [f"{name} is still being read, and was not searched." for name in unread]
    notes += _refused_attachments()
    if not library.documents():
        return Output(" ".join(notes) or "There are no documents. The user can attach a file.")
    found = library.find(query, report=in_chat)
    passages = [f"[{hit.source}]\n{hit.text}" for hit in found.hits] or ["No passage matches."]
    return Output(
        "\n\n".join([*passages, *notes, found.notice]).strip(),
        sources=tuple(Source(hit.source, score=round(hit.score, 2)) for hit in found.hits),
    )


def _refused_attachments() -> list[str]:
    """Why files sent with this question are missing, so that the model can say so."""
    turns = current_log().turns
    question = turns[-1].question.text if turns else ""
    return [job.error for job in documents.jobs() if job.error and is_attached(job.name, question)]
