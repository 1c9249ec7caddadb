"""The app under Textual's Pilot."""

import asyncio
import re
from contextlib import asynccontextmanager
from functools import wraps

from textual import events
from textual.keys import key_to_character

from gridtui.engine.setup import load_algorithm
from gridtui.engine.variations import Contender
from gridtui.tui.app import GridApp
from gridtui.tui.request import Request
from gridtui.tui.screens.help import HelpScreen
from gridtui.worlds import load_world


def in_event_loop(test):
    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Viewer:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    async def press(self, *keys):
        """As `Pilot.press`, without its wait for the process to idle, and with jumps finished."""
        before = self.app.top
        for key in keys:
            await self.app.on_event(events.Key(key, key_to_character(key)))
            while (player := self.app.top.player) and player.is_jumping:
                player.tick(0)
        if isinstance(self.app.top, HelpScreen) and self.app.top is not before:
            await self.pilot.pause(0)  # its text lays itself out

    async def click(self, text, nth=0):
        """On the first character of some text on the screen."""
        rows = enumerate(self.text.splitlines())
        x, y = [
            (found.start(), y) for y, row in rows for found in re.finditer(re.escape(text), row)
        ][nth]
        await self.mouse(events.MouseDown, x, y)
        await self.mouse(events.MouseUp, x, y)

    async def mouse(self, kind, x, y):
        await self.app.on_event(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        await self.pilot.pause()
        while (player := self.app.top.player) and player.is_jumping:
            player.tick(0)

    async def type(self, text):
        await self.app.on_event(events.Paste(text))
        await self.press("enter")

    @property
    def frame(self):
        return self.session.frame

    @property
    def text(self):
        return str(self.app.paint())

    @property
    def picture(self):
        canvas = self.app.paint()
        return canvas.chars, canvas.inks


@asynccontextmanager
async def viewing(world="windy", *algos, size=(80, 24), **request):
    world = load_world(world) if isinstance(world, str) else world
    algorithms = [load_algorithm(algo) for algo in algos]
    if request.get("first_screen") == "race":
        request.setdefault("racers", [Contender(algorithm, {}) for algorithm in algorithms])
    app = GridApp(Request(world, algorithms, **{"paused": True, **request}))
    async with app.run_test(size=size) as pilot:
        viewer = Viewer(pilot)
        while (player := app.top.player) and player.is_jumping:
            player.tick(0)
        await viewer.press()
        yield viewer
