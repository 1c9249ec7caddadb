"""A script on the screen, under Textual's Pilot."""

import sys
from contextlib import asynccontextmanager, closing

from gridtui.scripts.child import Script
from gridtui.scripts.feed import AHEAD, Feed
from gridtui.timeline.recorded import setup_of
from gridtui.tui.app import GridApp
from gridtui.tui.request import Request
from tests.support.screen import Viewer


def fed(path, **more):
    feed = Feed(Script(str(path), sys.executable), **more)
    assert feed.is_ready.wait(60)
    return closing(feed)


@asynccontextmanager
async def running(path, size=(80, 24), **request):
    with fed(path, first_step=AHEAD) as feed:
        setup = setup_of(feed)
        asked = Request(
            setup.world, [setup.algorithm], first_screen="script", paused=True, **request
        )
        async with GridApp(asked).run_test(size=size) as pilot:
            viewer = Viewer(pilot)
            while viewer.session.player.is_jumping:
                viewer.session.player.tick(0)
            yield viewer
