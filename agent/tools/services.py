"""Asking a web service for JSON, with failures put in words that are safe to show."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from agent.tool import ToolError

if TYPE_CHECKING:
    import httpx2

USER_AGENT = "Mozilla/5.0 (compatible; Glassloop)"
SECONDS = 6  # for each read, so that a tool can make a few requests within its timeout
MEANINGS = {401: "it refused the key", 403: "it refused the request", 429: "too many requests"}


def setting(name: str, default: str = "") -> str:
    """A value from the environment or .env. One that was left blank counts as not set."""
    return os.environ.get(name, "").strip() or default


def get_json(
    service: str, url: str, parameters: dict[str, Any], offer: str = "", allow_404: bool = False
) -> Any:
    """The service's reply. Errors never quote the URL, which may hold a key."""
    import httpx2

    try:
        response = _client().get(httpx2.URL(url).copy_merge_params(parameters))
        if allow_404 and response.status_code == 404:
            return None
        return response.raise_for_status().json()
    except httpx2.HTTPStatusError as error:
        status = error.response.status_code
        problem = f"failed: {MEANINGS.get(status, 'it sent an error')} (HTTP {status})"
    except httpx2.TimeoutException:
        problem = "did not answer in time"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        problem = f"could not be reached ({type(error).__name__})"
    except ValueError:
        problem = "sent a reply that is not JSON"
    raise ToolError(f"{service} {problem}.", offer)


@cache
def _client() -> "httpx2.Client":
    import httpx2

    return httpx2.Client(timeout=SECONDS, follow_redirects=True, headers={"User-Agent": USER_AGENT})
