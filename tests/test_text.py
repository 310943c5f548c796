import random
import re

import pytest

from agent.text import short
from pages.ui.text import blocks, markdown


@pytest.mark.parametrize("text", ["$5-$10", "2*3*4", "2**3 + 4**2", "(1+2)*3*(4)", "__init__.py"])
def test_arithmetic_and_names_are_shown_as_typed(text):
    assert markdown(text) == f"<p>{text}</p>\n"


def test_markdown_works_but_brings_no_html_image_or_script():
    html = markdown("**5** *a* <img src=x> ![a](http://x/y) [b](javascript:alert(1))")
    assert "<strong>5</strong> <em>a</em>" in html
    assert "<img" not in html
    assert 'href="javascript' not in html


def test_a_short_line_says_when_something_was_left_out():
    assert short("a" + " " * 100 + "b\n", 3) == "a b"
    assert short("a" + " " * 100 + "b c", 3) == "a b…"


@pytest.mark.parametrize("seed", range(10))
def test_blocks_lose_nothing_and_never_split_code(seed):
    paragraphs = ["word " * 30, "```\ncode\n\nmore\n```", "- item\n\n  more"]
    text = "\n\n".join(random.Random(seed).choices(paragraphs, k=60))
    pieces = blocks(text, size=100)
    assert "".join(pieces).strip() == text.strip()
    assert len(pieces) > 5
    assert all(piece.count("```") % 2 == 0 for piece in pieces)


@pytest.mark.parametrize(
    "text", ["2*π*r", "长*宽*高", r"C:\Users\ann\_old\.env", r"\\server\share", r"ann\.env"]
)
def test_formulas_and_paths_lose_no_character(text):
    assert markdown(text) == f"<p>{text}</p>\n"
    assert markdown(f"**{text}**") == f"<p><strong>{text}</strong></p>\n"


@pytest.mark.parametrize(
    "text", ["**温度：**25度", "是**“重点”**的", "**甲**，乙：**丙**。", "**一：**甲，**二：**乙"]
)
def test_chinese_is_bold_without_spaces(text):
    bold = re.sub(r"\*\*(.*?)\*\*", r"<strong>\1</strong>", text)
    assert markdown(text) == f"<p>{bold}</p>\n"
