import csv
import json

import numpy as np
import pytest

from tests.support.runs import cli, cli_json

SHORT = ("--runs", 3, "--episodes", 4)


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_csv_has_one_row_for_each_run_and_episode(folder):
    records = cli_json(
        "compare", "cliff", "--algo", "sarsa", "--alpha", "0.1,0.5", *SHORT, "--out", "a.CSV"
    )
    rows = rows_of(folder / "a.CSV")
    assert len(rows) == 2 * 3 * 4
    assert [rows[-1][key] for key in ("algo", "alpha", "run", "seed", "episode")] == [
        "sarsa",
        "0.5",
        "2",
        "2",
        "4",
    ]
    assert sum(int(row["steps"]) for row in rows) == sum(
        record["total_steps"] for record in records
    )


def test_a_name_cannot_become_a_formula(folder):
    (folder / "=cmd.txt").write_text("SG")
    cli("train", "=cmd.txt", *SHORT, "--out", "a.csv")
    assert rows_of(folder / "a.csv")[0]["world"] == "'=cmd.txt"


def test_npz_holds_the_curves_and_the_final_tables(folder):
    record = cli_json("train", "maze", *SHORT, "--out", "a.npz")
    saved = np.load("a.npz")
    assert saved["q"].shape == (3, 3, 3, 4)
    assert saved["steps"].mean(axis=0).tolist() == record["mean_steps"]
    assert json.loads(str(saved["about"]))["settings"] == record["settings"]


@pytest.mark.parametrize(
    ("name", "begins"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_figures_are_written_whatever_the_title(folder, name, begins):
    (folder / "w.toml").write_text('map = "S.G"\ntitle = "$\\\\oops{$"')
    assert cli("compare", "w.toml", "--alpha", "0.1,0.5", *SHORT, "--out", name).exit_code == 0
    assert (folder / name).read_bytes().startswith(begins)
    assert {file.name for file in folder.iterdir()} == {"w.toml", name}
