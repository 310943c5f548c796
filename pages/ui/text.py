"""Text from users, models and tools stays text.

Streamlit's own Markdown loads images, draws badges, and turns `$5-$10` into a formula, so
answers are rendered here instead.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# What Streamlit turns into an icon, an arrow or a link, even when it is escaped.
SHORTHAND = re.compile(r"(:(?=\S)|@|www(?=\.)|[-<](?=[->])|[<>~](?==))")
WORD_JOINER = "\u2060"
NOT_MARKDOWN = re.compile(
    r"""_+                                       # __init__.py
    | (?<=[A-Za-z0-9)]) \*+ (?=[A-Za-z0-9(])     # 2**3
    | (?<=[\w)]) \* (?=[\w(])                    # 2*π*r
    | ((?<=[A-Za-z]:) | \\(?=\\\w)) \\ [^\s*`]*  # C:\ann\_old, \\server\share
    | \\ (?=\.\w)                                # ann\.env""",
    re.VERBOSE,
)
CHINESE_MARK = "[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f“”]"
CHINESE_BOLD = re.compile(rf"(?<={CHINESE_MARK})\*\*(?=\w)|(?<=\w)\*\*(?={CHINESE_MARK})")
LONGEST_HIGHLIGHT = 20_000


def plain(text: str) -> str:
    """For Streamlit's labels and alerts, which are always Markdown."""
    return PUNCTUATION.sub(r"\\\g<0>", SHORTHAND.sub(rf"\1{WORD_JOINER}", " ".join(text.split())))


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """A model's answer as HTML, with no raw HTML and no images."""
    return Markup(_parser().render(text))


def highlight(code: str, language: str) -> Markup:
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    if len(code) > LONGEST_HIGHLIGHT:
        return Markup.escape(code)
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return Markup.escape(code)
    return Markup(pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)))


def blocks(text: str, size: int = 1500) -> list[str]:
    """A long answer in pieces that render alone, so that streaming redraws only the last."""
    pieces = [""]
    for paragraph in text.split("\n\n"):
        in_code = pieces[-1].count("```") % 2
        if len(pieces[-1]) > size and not in_code and paragraph[:1].strip():
            pieces.append("")
        pieces[-1] += f"{paragraph}\n\n"
    return pieces


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    def code(text: str, language: str, attributes: str) -> str:
        return str(highlight(text, language))

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": code})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    parser.inline.ruler.before("escape", "as_typed", _as_typed)
    parser.inline.ruler.before("emphasis", "chinese_bold", _chinese_bold)
    return parser


def _as_typed(state: "StateInline", silent: bool) -> bool:
    marks = NOT_MARKDOWN.match(state.src, state.pos, state.posMax)
    if marks:
        state.pending += "" if silent else marks[0]
        state.pos = marks.end()
    return bool(marks)


def _chinese_bold(state: "StateInline", silent: bool) -> bool:
    """Markdown wants a space after `**温度：**`, and Chinese has no spaces."""
    from markdown_it.rules_inline import emphasis

    if silent or not CHINESE_BOLD.match(state.src, state.pos, state.posMax):
        return False
    emphasis.tokenize(state, silent)
    for star in state.delimiters[-2:]:
        star.open = star.close = True
    return True
