"""Downloading from the public internet only, so that no page can steer the agent to a router."""

import ipaddress
import socket
import time
from typing import TYPE_CHECKING

from agent.text import decode
from agent.tool import ToolError
from agent.tools.services import USER_AGENT, setting

if TYPE_CHECKING:
    import httpx2

LARGEST_PAGE = 5_000_000
MOST_REDIRECTS = 5
TOTAL_SECONDS = 20.0
READ_SECONDS = 10.0
FAKE_IP_RANGE = ipaddress.ip_network("198.18.0.0/15")


def download(url: str) -> tuple[str, str]:
    """The page's media type and its text."""
    import httpx2

    try:
        return _follow(httpx2.URL(url.strip()), time.monotonic() + TOTAL_SECONDS)
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise ToolError("That is not a valid URL.") from error
    except (httpx2.TimeoutException, TimeoutError) as error:
        raise ToolError("The page took too long to load.") from error
    except (httpx2.HTTPError, OSError) as error:
        raise ToolError(f"The page could not be reached: {error}") from error


def _follow(url: "httpx2.URL", deadline: float) -> tuple[str, str]:
    import httpx2
    import safehttpx

    for _ in range(MOST_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host:
            raise ToolError("Give a full URL that starts with http:// or https://.")
        # Connect to the very address that was checked: a second look-up could give another.
        transport = safehttpx.SecureTransport(public_address(url.raw_host.decode()))
        with (
            httpx2.Client(transport=transport, headers={"User-Agent": USER_AGENT}) as client,
            client.stream("GET", url, timeout=min(READ_SECONDS, _time_left(deadline))) as response,
        ):
            if not response.next_request:
                return _read(response, deadline)
            url = response.next_request.url
    raise ToolError(f"The page redirects more than {MOST_REDIRECTS} times.")


def resolve(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def public_address(host: str) -> str:
    """An address for the host, provided that all of its addresses are public."""
    import safehttpx

    addresses = resolve(host)
    for address in addresses:
        if not safehttpx.is_public_ip(address) and not _is_proxied(host, address):
            raise ToolError(f"Refused: {host} is a private or local address.")
    return min(addresses, key=lambda address: ":" in address)  # IPv4 works in more places


def _is_proxied(host: str, address: str) -> bool:
    """Proxies such as Clash give every name an address in one reserved range."""
    is_name = host != address and host.rpartition(".")[2][:1].isalpha()
    allowed = setting("GLASSLOOP_FAKE_IP_PROXY") == "1"
    return allowed and is_name and ipaddress.ip_address(address) in FAKE_IP_RANGE


def _read(response: "httpx2.Response", deadline: float) -> tuple[str, str]:
    if not response.is_success:
        raise ToolError(f"The page answered HTTP {response.status_code}.")
    media_type = response.headers.get("content-type", "text/html").partition(";")[0].lower()
    if not media_type.startswith("text/") and not media_type.endswith(("xml", "json")):
        raise ToolError(f"That is a file ({media_type}), not a page of text.")
    body = bytearray()
    for chunk in response.iter_bytes():  # already unpacked, so a small gzip counts at full size
        body += chunk
        _time_left(deadline)
        if len(body) > LARGEST_PAGE:
            raise ToolError(f"The page is over {LARGEST_PAGE // 1_000_000} MB.")
    if response.charset_encoding and response.encoding:
        return media_type, body.decode(response.encoding, "replace")
    try:
        return media_type, decode(bytes(body))
    except ValueError as error:
        raise ToolError("The page is not text.") from error


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
