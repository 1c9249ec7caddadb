"""The manual's commands and examples run, and what it says of the code is true."""

import re
import shlex
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from gridtui import catalog
from gridtui.checking.diagnosis import Code, Verdict
from gridtui.settings import OPTIONS, RULES, flag
from gridtui.tui.screens.watch import WatchScreen
from gridtui.worlds.spec import Spec, Tile
from tests.support.runs import cli
from tests.support.terminal import Terminal

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
PRINTING = ("train", "compare", "solve", "list", "show", "check")
BOOKS_FIGURES = "## The book's figures"


def text_of(name):
    return PAGES[name].read_text("utf-8")


def run_command(line):
    """Returns what it prints."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "make":
        assert re.search(rf"^{arguments[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
    elif "--out" in arguments or (arguments and arguments[0] in PRINTING):
        result = cli(*arguments)
        assert result.exit_code == (": mistaken" in result.stdout), result.stderr
        return result.stdout
    else:
        with Terminal(*arguments) as terminal:
            terminal.wait_for("q quit")
            terminal.press("q")
            assert terminal.wait_for_exit() == 0
    return ""


def run_examples(text):
    printed = []
    for kind, body in re.findall(r"```(\S+)\n(.*?)```", text, re.DOTALL):
        if "." in kind:  # a file for the reader to save
            (file := Path(kind)).write_text(body, "utf-8")
        elif kind == "python":
            exec(body, {})
        elif kind == "sh":
            printed += map(run_command, body.replace("\\\n", "").splitlines())
        elif kind == "output":  # of the last command, or the beginning of that
            assert " ".join(printed[-1].split()).startswith(" ".join(body.split()))
        elif kind == "diff":  # to the last file
            old, new = ("".join(re.findall(rf"(?m)^{sign}(.*\n)", body)) for sign in ("-", r"\+"))
            assert old in file.read_text("utf-8")
            file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    return "\n".join(printed)


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_examples_run_and_its_links_lead_somewhere(folder, name):
    run_examples(text_of(name).partition(BOOKS_FIGURES)[0])
    links = re.findall(r"\]\(([^)#]+)", text_of(name))
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []


def figures_in(text):
    """Each number, with its margin if it has one."""
    return set(re.findall(r"−?\d+(?:[,.]\d+)*(?:%| ± [\d.]*\d)?", re.sub(" +", " ", text)))


@pytest.mark.parametrize(
    "section",
    text_of("experiments.md").partition(BOOKS_FIGURES)[2].split("\n### ")[1:],
    ids=lambda section: section.partition(" (")[0],
)
def test_the_numbers_given_for_a_figure_of_the_book_are_those_printed(folder, section):
    prose = re.sub("`.*?`", "", section.rpartition("```")[2].rpartition(".png)")[2])
    assert figures_in(prose)
    assert figures_in(prose) - figures_in(run_examples(section)) == set()


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("usage.md", [key.key_display for key in WatchScreen.BINDINGS if key.tooltip]),
        ("learners.md", [*catalog.ALGORITHMS, *map(flag, OPTIONS)]),
        ("worlds.md", [*map(flag, RULES)]),
        ("checking.md", [*get_args(Code), *get_args(Verdict)]),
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
