"""Whatever is wrong with Numba or its cache, the results are the same."""

import os
import shutil
import subprocess
import sys

import pytest

from gridtui.engine import compiler
from gridtui.engine.loop import Stop
from gridtui.engine.runs import start_run
from tests.support.runs import setup_of
from tests.support.terminal import GRIDTUI

JOB = [GRIDTUI, "train", "corners", "--runs", "80", "--json"]  # long enough to be compiled


def train(cache, **env):
    env = {**os.environ, "NUMBA_CACHE_DIR": str(cache), **env}
    result = subprocess.run(JOB, capture_output=True, text=True, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout, result.stderr


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    return cache, train(cache)[0]


def compiled_files(cache):
    return sorted(cache.rglob("*.nb?"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code.replace(b"\x0f", b"\0"),
    ],
    ids=["empty", "truncated", "altered"],
)
def test_a_damaged_cache_is_mended(sound, tmp_path, damage):
    shutil.copytree(sound[0], tmp_path, dirs_exist_ok=True)
    for file in compiled_files(tmp_path):
        file.write_bytes(damage(file.read_bytes()))
    assert train(tmp_path) == (sound[1], "")
    mended = [file.stat().st_size for file in compiled_files(tmp_path)]
    assert mended == pytest.approx([f.stat().st_size for f in compiled_files(sound[0])], rel=0.1)


def test_a_cache_that_can_be_neither_read_nor_written_is_done_without(sound, tmp_path):
    (tmp_path / "a file").touch()  # not even root can make a folder in one
    assert train(tmp_path / "a file") == (sound[1], "")


@pytest.mark.parametrize(
    "broken",
    [
        {"numba/__init__.py": "raise ImportError('Numba needs an older NumPy')"},
        {"sitecustomize.py": "import numba; numba.njit = lambda *_, **__: 1 / 0"},
    ],
    ids=["importing", "compiling"],
)
def test_when_numba_fails_the_learner_is_interpreted(sound, tmp_path, broken):
    for name, text in broken.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    printed, told = train(tmp_path / "cache", PYTHONPATH=str(tmp_path))
    assert printed == sound[1]
    assert told.startswith("gridtui: Numba failed") and told.count("\n") == 1


def test_machine_code_runs_no_python_in_which_ctrl_c_could_be_heard():
    setup, events = setup_of("windy", "sarsa"), []
    loop, run = compiler.load(setup.algorithm), start_run(setup, setup.algorithm, seed=0)
    tables = run.stage.dynamics, run.memory, run.record, run.rng
    sys.setprofile(
        lambda frame, event, called: events.append((event, getattr(called, "__name__", "")))
    )
    try:
        loop(*tables, run.position, run.settings, 1.0, Stop(10, 10, False))
    finally:
        sys.setprofile(None)
    began = next(at for at, (_, called) in enumerate(events) if called.endswith("sarsa"))
    assert [event for event, _ in events[began : began + 2]] == ["c_call", "c_return"]
