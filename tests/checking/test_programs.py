"""Whole programs in many shapes: the right ones are never accused, and the wrong ones are named."""

import tomllib

import pytest

from tests.support.scripts import PROGRAMS, checked, codes_of

LABELS = tomllib.loads((PROGRAMS / "labels.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", [name for name, label in LABELS.items() if "rule" in label])
def test_a_right_program_is_given_its_rule_and_settings(name):
    found, label = checked(PROGRAMS / name), LABELS[name]
    assert found.verdict == "ok"
    assert {key: getattr(found, key) for key in label} == label


@pytest.mark.parametrize("name", [name for name, label in LABELS.items() if "mistake" in label])
def test_a_wrong_program_has_its_one_mistake_named(name):
    found = checked(PROGRAMS / name)
    assert (found.verdict, codes_of(found)) == ("mistaken", [LABELS[name]["mistake"]])
