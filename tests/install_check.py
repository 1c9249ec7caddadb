"""Installs gridtui outside the checkout, from a wheel and from a git URL, and runs it.

Give it the Pythons to try: python -m tests.install_check python3.11 python3.13
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.terminal import Terminal

CHECKOUT = Path(__file__).parents[1]


def call(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def check(python, source, folder):
    call(python, "-m", "venv", folder / "venv")
    call(folder / "venv/bin/pip", "install", source)
    gridtui = str(folder / "venv/bin/gridtui")
    env = {"PYTHONPATH": "", "NUMBA_CACHE_DIR": str(folder / "cache")}

    # Root writes anywhere, so also look at whether anything was written.
    call("chmod", "-R", "a-w", folder / "venv")
    installed = set((folder / "venv").rglob("*"))
    with Terminal("windy", program=(gridtui,), env=env, cwd=folder) as terminal:
        terminal.wait_for(r"Windy gridworld[\s\S]*Step [1-9]")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
    call(gridtui, "train", "windy", "--runs", 200, env={**os.environ, **env}, cwd=folder)
    assert list((folder / "cache").rglob("*.nbc"))
    assert set((folder / "venv").rglob("*")) == installed
    call("chmod", "-R", "u+w", folder / "venv")


def main():
    with tempfile.TemporaryDirectory() as wheels:
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", wheels, CHECKOUT)
        sources = {"wheel": next(Path(wheels).glob("*.whl")), "git URL": f"git+{CHECKOUT.as_uri()}"}
        for python in sys.argv[1:]:
            for name, source in sources.items():
                with tempfile.TemporaryDirectory() as folder:
                    check(python, source, Path(folder))
                print(f"{python}, from the {name}: runs")


if __name__ == "__main__":
    main()
