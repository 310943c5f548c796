"""Every sentence of the interface has its Chinese, with the same blanks to fill."""

import ast
import json
from pathlib import Path
from string import Formatter

import jinja2

from agent.faults import Problem, Repair
from agent.tools import GROUPS
from pages.ui.words import catalog

ROOT = Path(__file__).parents[1]


def in_python():
    for file in [ROOT / "app.py", *ROOT.glob("pages/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            is_t = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "t"
            if is_t and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def in_templates():
    for file in ROOT.glob("pages/**/*.html"):
        for call in jinja2.Environment().parse(file.read_text("utf-8")).find_all(jinja2.nodes.Call):
            is_t = getattr(call.node, "name", "") == "t"
            if is_t and isinstance(call.args[0], jinja2.nodes.Const):
                yield call.args[0].value


def test_no_sentence_is_missing():
    wanted = {*in_python(), *in_templates(), *Repair, *GROUPS}
    wanted |= {sentence for problem in Problem for sentence in problem.value}
    assert len(wanted) > 100
    assert sorted(wanted - catalog("zh").keys()) == []


def test_translations_keep_their_blanks():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert [en for en, zh in catalog("zh").items() if blanks(en) != blanks(zh)] == []


def test_no_sentence_has_two_translations():
    files = ROOT.glob("pages/ui/locales/zh/*.json")
    pairs = [pair for file in files for pair in json.loads(file.read_bytes()).items()]
    assert [en for en, zh in pairs if catalog("zh")[en] != zh] == []
