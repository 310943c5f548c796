"""Reading a web page, and deciding whether the user must approve its address first."""

import re
from collections.abc import Iterator

from agent.events import Json, Question, Reply, Result, Source
from agent.tool import Output, ToolError, current_log, options
from agent.tools.public_web import download

LINK = re.compile(r"https?://[^\s<>\"`，。；：！？、（）【】「」《》“”]+", re.IGNORECASE)


def _is_unvouched(arguments: Json) -> bool:
    """A link that the model made up could carry the chat away, if a page told it to."""
    return arguments.get("url") not in list(_vouched_links())


@options(needs_approval=_is_unvouched, timeout=45)
def read_page(url: str) -> Output:
    """Read the main text of a web page."""
    import trafilatura

    media_type, text = download(url)
    title = ""
    if "html" in media_type:
        page = trafilatura.bare_extraction(text, with_metadata=True, include_comments=False)
        title, text = getattr(page, "title", "") or "", getattr(page, "text", "") or ""
    if not text.strip():
        raise ToolError("The page has no readable text. It may need JavaScript.")
    heading = "" if text.startswith(title) else f"{title}\n"
    return Output(heading + text, sources=(Source(title or url, url),))


def _vouched_links() -> Iterator[str]:
    """The links that the user wrote or a search returned, in this conversation itself."""
    log = current_log()
    searches: set[str] = set()
    for event in log.events[log.own_from :]:
        match event:
            case Question():
                yield from _links_in(event.text)
            case Reply():
                searches |= {call.id for call in event.calls if call.name == "search_web"}
            case Result(ok=True, edited=False) if event.call_id in searches:
                yield from (source.url for source in event.sources)


def _links_in(text: str) -> Iterator[str]:
    """Each link, with and without what may be the sentence around it."""
    for link in LINK.findall(text):
        yield link
        for form in (link, re.split(r"[\u4e00-\u9fff]", link)[0]):  # Chinese has no spaces
            yield form.rstrip(".,;:!?'*")
            yield form.rstrip(".,;:!?'*)]")
