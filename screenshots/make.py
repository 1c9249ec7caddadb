"""Makes every picture in this folder from the real command: make screenshots."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from screenshots.picture import contact_sheet, picture
from tests.support.terminal import GRIDTUI, Terminal

HERE = Path(__file__).parent
LEARNED = "windy --paused --episode 185"
STEPS = list("n" * 4)

# Each picture is one or more screens: the arguments, and the keys to press.
STILLS = {
    "watch": [(LEARNED, STEPS)],
    "race": [("race cliff --paused --episode 400", STEPS)],
    "prediction": [("random-walk --paused --episode 12", STEPS[:2])],
    "depth": [
        ("windy --algo mc --paused --episode 300", ["e"]),
        ("cliff --paused --episode 100", ["n", "n", "v", "v"]),
        ("maze --paused --episode 20", ["n", "n"]),
        ("dyna-maze --algo dyna-q --paused --episode 5", ["x", "right", "down", "down", "#"]),
    ],
    "terminals": [
        (f"{LEARNED} {look}", STEPS)
        for look in ("--theme light", "--color 16", "--color none", "--ascii")
    ],
}


def still(arguments, keys, size=(80, 24)):
    with Terminal(*arguments.split(), size=size) as terminal:
        terminal.wait_for(rf"Episode {arguments.partition('--episode ')[2].split()[0]} ")
        terminal.press(*keys)
        terminal.run_for(0.6)
        return picture(terminal.screen)


def script():
    """The wrong one of docs/checking.md, at the step that it names."""
    manual = (HERE.parent / "docs" / "checking.md").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lake.py").write_text(re.findall(r"(?s)```lake.py\n(.*?)```", manual)[0])
        arguments = re.findall(r"^gridtui (run .*)", manual, re.MULTILINE)[0].split()
        with Terminal(*arguments, "--python", sys.executable, cwd=folder) as terminal:
            terminal.wait_for("Mistake")
            terminal.run_for(0.3)
            picture(terminal.screen).save(HERE / "script.png", optimize=True)


def film():
    with Terminal("windy") as terminal:
        terminal.wait_for("q quit")
        frames = []
        for _ in range(96):
            frames.append(picture(terminal.screen))
            terminal.run_for(0.26)
    colours = contact_sheet(frames[::12], 3).quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(HERE / "windy.gif", save_all=True, append_images=rest, duration=280, loop=0)


def figures():
    """The commands of docs/experiments.md, as they stand there."""
    manual = (HERE.parent / "docs" / "experiments.md").read_text("utf-8").replace("\\\n", "")
    with tempfile.TemporaryDirectory() as folder:
        for command, name in re.findall(r"^gridtui (.* --out (\S+\.png))$", manual, re.MULTILINE):
            subprocess.run(
                [GRIDTUI, *shlex.split(command)], cwd=folder, check=True, capture_output=True
            )
            figure = Image.open(Path(folder, name)).convert("RGB").resize((960, 540), Image.LANCZOS)
            figure.quantize(128).save(HERE / f"figure-{name}", optimize=True)


if __name__ == "__main__":
    for name, screens in STILLS.items():
        pictures = [still(*screen) for screen in screens]
        contact_sheet(pictures, min(len(pictures), 2)).save(HERE / f"{name}.png", optimize=True)
    still(LEARNED, STEPS, size=(160, 48)).save(HERE / "watch-large.png", optimize=True)
    script()
    film()
    figures()
