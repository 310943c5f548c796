import subprocess
import sys
from pathlib import Path

from agent.tools import DEFAULT, built_in

ROOT = Path(__file__).parents[2]


def test_every_tool_has_its_own_name_a_group_and_a_row_in_the_docs():
    names = [tool.name for tool in built_in()]
    docs = (ROOT / "docs/tools.md").read_text(encoding="utf-8")
    assert len(set(names)) == len(names)
    assert set(DEFAULT) <= set(names)
    assert {tool.group for tool in built_in()} == {"Basics", "Web", "Actions", "Knowledge"}
    assert [name for name in names if f"`{name}" not in docs] == []


def test_listing_the_tools_loads_none_of_their_libraries():
    heavy = "httpx2 pydantic_monty ddgs trafilatura icalendar mcp jsonschema numpy smtplib"
    code = (
        "import sys, agent.tools, agent.tool_file, agent.mcp_servers; agent.tools.built_in();"
        f"print([name for name in {heavy.split()} if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"
