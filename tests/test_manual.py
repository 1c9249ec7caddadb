"""The manual's commands and examples run, and what it says of the code is true."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from gridtui import catalog
from gridtui.settings import OPTIONS, flag
from gridtui.tui.screens.watch import WatchScreen
from gridtui.worlds.spec import Spec, Tile
from tests.support.runs import cli
from tests.support.terminal import Terminal

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
PRINTING = ("train", "compare", "solve", "list", "show")


def text_of(name):
    return PAGES[name].read_text("utf-8")


def run_command(line):
    command, _, target = line.partition(" > ")
    program, *arguments = shlex.split(command, comments=True)
    if program == "make":
        assert re.search(rf"^{arguments[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
    elif arguments and arguments[0] in PRINTING:
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        if target:
            Path(target.split()[0]).write_bytes(result.stdout_bytes)
    else:
        with Terminal(*arguments) as terminal:
            terminal.wait_for("q quit")
            terminal.press("q")
            assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_examples_run_and_its_links_lead_somewhere(folder, name):
    for kind, body in re.findall(r"```(\S+)\n(.*?)```", text_of(name), re.DOTALL):
        if "." in kind:  # a file for the reader to save
            Path(kind).write_text(body, "utf-8")
        elif kind == "python":
            exec(body, {})
        elif kind == "sh":
            for line in body.replace("\\\n", "").splitlines():
                run_command(line)
    links = re.findall(r"\]\(([^)#]+)", text_of(name))
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("usage.md", [key.key_display for key in WatchScreen.BINDINGS if key.tooltip]),
        ("learners.md", [*catalog.ALGORITHMS, *map(flag, OPTIONS)]),
        ("worlds.md", [*catalog.WORLDS, *Spec.__struct_encode_fields__, *Tile.__struct_fields__]),
    ],
)
def test_everything_is_documented(name, terms):
    assert [
        term for term in terms if not re.search(rf"`\[*{re.escape(term)}\]*`", text_of(name))
    ] == []


def test_the_import_contract_is_the_documented_one():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    table = text_of("architecture.md").split("| Layer |")[1].split("\n\n")[0]
    documented = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    assert documented == [layer.split(" | ") for layer in reversed(layers)]


def test_the_readmes_film_is_small():
    assert (ROOT / "screenshots" / "windy.gif").stat().st_size < 1_000_000
