"""Email addresses, read strictly: the ones that the user approves must be the ones used."""

import re
from typing import TYPE_CHECKING

from agent.tool import ToolError

if TYPE_CHECKING:
    from email.headerregistry import Address

WORD = r"[A-Za-z0-9_+'%&=#$-]+"
ADDRESS = rf"(?P<user>{WORD}(?:\.{WORD})*)@(?P<domain>[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*)"
ONE = re.compile(rf"(?:(?P<name>[^<>@\x00-\x1f\x85\u2028\u2029]*)<)?{ADDRESS}(?(name)>)")


def addresses(text: str) -> list["Address"]:
    """The addresses in a list such as `Ann <ann@example.com>, bo@example.com`."""
    from email.headerregistry import Address

    found = []
    for part in re.findall(r'(?:"[^"]*"|[^,;，；])+', text):
        if match := ONE.fullmatch(part.strip()):
            name = (match["name"] or "").strip(' "')
            found.append(Address(name, match["user"], match["domain"]))
        elif part.strip():
            raise ToolError(f"{part.strip()!r} is not an email address.")
    return found
