"""Makes every picture in this folder, as gridtui draws it: make screenshots."""

import asyncio
import re
import shlex
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

from PIL import Image

from gridtui.pictures.raster import image_of
from tests.support.screen import viewing
from tests.support.terminal import GRIDTUI
from tests.support.watching import running

HERE = Path(__file__).resolve().parent
LEARNED = "windy --step 8420"
LOOKS = "--theme light", "--color 16", "--color none", "--ascii"
COMMANDS = {
    "watch.png": LEARNED,
    "watch-large.png": f"{LEARNED} --size 160x48",
    "race.png": "race cliff --step 10202",
    "prediction.png": "random-walk --step 93",
    "lesson.png": "lesson windy --scene 7",
    "windy.gif": "windy",
}
# Screens that only keys lead to: the world, the learners, the episode and the keys.
DEPTH = [
    ("windy", ["mc"], 300, ["e"]),
    ("cliff", [], 100, ["n", "n", "v", "v"]),
    ("maze", [], 20, ["n", "n"]),
    ("dyna-maze", ["dyna-q"], 5, ["x", "right", "down", "down", "number_sign"]),
]


def draw(arguments, path):
    subprocess.run([GRIDTUI, *arguments.split(), "--out", path], check=True)
    return path


def save_in_pairs(pictures, name):
    width, height = pictures[0].size
    sheet = Image.new("RGB", (2 * width, len(pictures) // 2 * height))
    for index, one in enumerate(pictures):
        sheet.paste(one, (index % 2 * width, index // 2 * height))
    sheet.save(HERE / name, optimize=True)


async def after_keys(world, learners, episode, keys):
    async with viewing(world, *learners, episode=episode) as viewer:
        await viewer.press(*keys)
        return image_of(viewer.app.paint())


async def script():
    """The wrong one of docs/checking.md, at the step that it names."""
    manual = (HERE.parent / "docs" / "checking.md").read_text("utf-8")
    Path("lake.py").write_text(re.findall(r"(?s)```lake.py\n(.*?)```", manual)[0])
    step = int(re.findall(r"run lake.py --step (\d+)", manual)[0])
    async with running("lake.py", step=step) as viewer:
        image_of(viewer.app.paint()).save(HERE / "script.png", optimize=True)


def figures():
    """The commands of docs/experiments.md, as they stand there."""
    manual = (HERE.parent / "docs" / "experiments.md").read_text("utf-8").replace("\\\n", "")
    for command, name in re.findall(r"^gridtui (.* --out (\S+\.png))$", manual, re.MULTILINE):
        subprocess.run([GRIDTUI, *shlex.split(command)], check=True, capture_output=True)
        figure = Image.open(name).convert("RGB").resize((960, 540), Image.LANCZOS)
        figure.quantize(128).save(HERE / f"figure-{name}", optimize=True)


def screens():
    for name, arguments in COMMANDS.items():
        draw(arguments, HERE / name)
    looks = [draw(f"{LEARNED} {look}", f"{index}.png") for index, look in enumerate(LOOKS)]
    save_in_pairs(list(map(Image.open, looks)), "terminals.png")
    save_in_pairs([asyncio.run(after_keys(*screen)) for screen in DEPTH], "depth.png")
    asyncio.run(script())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        screens()
        figures()
