"""Web search with no key: public search engines, or the user's own SearXNG server."""

from agent.events import Source
from agent.text import short
from agent.tool import Output, ToolError, options
from agent.tools.services import SECONDS, get_json, setting

ENGINES = "duckduckgo,yahoo,startpage"  # left to itself, ddgs puts encyclopedias first
MOST_RESULTS = 5

Hit = tuple[str, str, str]  # title, link, snippet


@options(timeout=45)
def search_web(query: str) -> Output:
    """Search the web. Gives titles, links and snippets."""
    if not query.strip():
        raise ToolError("Give some words to search for.")
    found = _searxng(query) if setting("SEARXNG_URL") else _public_engines(query)
    hits = [hit for hit in found if hit[1].startswith(("http://", "https://"))][:MOST_RESULTS]
    text = "\n\n".join(f"{title}\n{link}\n{short(snippet)}" for title, link, snippet in hits)
    sources = tuple(Source(title, link) for title, link, _ in hits)
    return Output(text or "No results.", sources=sources)


def _public_engines(query: str) -> list[Hit]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        found = DDGS(timeout=SECONDS).text(query, backend=ENGINES, max_results=MOST_RESULTS)
    except DDGSException as error:
        # ddgs says "No results found" for a block too, and blocks are the more common cause.
        raise ToolError(
            "The search failed: it was probably blocked, or the network is down. "
            "This does not mean that there is nothing to find."
        ) from error
    return [(hit["title"], hit["href"], hit["body"]) for hit in found]


def _searxng(query: str) -> list[Hit]:
    url = setting("SEARXNG_URL").rstrip("/").removesuffix("/search") + "/search"
    reply = get_json("SearXNG", url, {"q": query, "format": "json"})
    if not reply["results"] and reply.get("unresponsive_engines"):
        reasons = "; ".join(": ".join(engine) for engine in reply["unresponsive_engines"])
        raise ToolError(f"The search was blocked or failed ({reasons}).")
    return [(hit["title"], hit["url"], hit.get("content") or "") for hit in reply["results"]]
