"""Keeping moments as scenes, looking through them, and writing them as a lesson."""

import shlex
from pathlib import Path

from msgspec.structs import replace

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.dashboard import draw_dashboard
from gridtui.draw.race import draw_race
from gridtui.draw.slide import Slide
from gridtui.errors import InputError
from gridtui.lessons.keeping import KeptScene, check_it_can_be_kept
from gridtui.lessons.spec import MOST_SCENES
from gridtui.timeline.phrases import phrase
from gridtui.tui.reel import NONE_KEPT
from gridtui.tui.screens.asking import Refusal
from gridtui.tui.screens.base import HELP, QUIT, CanvasScreen, key
from gridtui.tui.screens.prompt import Prompt, ask_for_a_file
from gridtui.tui.session import Session
from gridtui.words import count


async def keep(screen: CanvasScreen, scene: KeptScene) -> None:
    session, app = screen.session, screen.app
    try:
        check_it_can_be_kept(scene, after=session.reel.scenes)
    except InputError as error:
        await app.push_screen(Refusal(screen, str(error)))
        return

    async def accept(caption: str) -> None:
        session.reel.add(scene._replace(caption=caption))
        session.say(
            f"Kept as scene {len(session.reel.scenes)}. K writes the lesson; L shows its scenes."
        )
        await app.pop_screen()

    await app.push_screen(Prompt(screen, "Caption:", accept, may_be_empty=True))


async def write_lesson(screen: CanvasScreen) -> None:
    session, reel = screen.session, screen.session.reel
    if not reel.scenes:
        await screen.app.push_screen(Refusal(screen, NONE_KEPT))
        return

    def write(path: Path) -> None:
        reel.save(path)
        session.files.note_version(str(path))
        scenes = count(len(reel.scenes), "scene")
        session.say(f"Saved {scenes}. To play: gridtui lesson {shlex.quote(str(path))}")

    await ask_for_a_file(screen, reel.file_name, write, is_ours=bool(reel.saved_as))


class ReelScreen(CanvasScreen):
    """Shows each kept scene as the lesson will."""

    BINDINGS = [
        key("pagedown,right,down", "select(1)", "next scene, the one before", "scenes", "←→"),
        key("pageup,left,up", "select(-1)"),
        key("home", f"select({-MOST_SCENES})"),
        key("end", f"select({MOST_SCENES})"),
        key("x,delete,backspace", "remove_scene", "remove this scene", "remove"),
        key("u,ctrl+z", "undo", "undo", "undo"),
        key("c,enter", "recaption", "change its caption", "caption"),
        key("K", "write_lesson", "write the lesson", "write"),
        key("L,escape", "close", "back to watching", "done"),
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if not session.reel.scenes:
            raise InputError(NONE_KEPT)
        session.say("")
        self._reel, self._at = session.reel, len(session.reel.scenes) - 1

    def draw(self, surface: Surface) -> Canvas:
        if not self._reel.scenes:
            canvas, palette = surface.blank(), surface.palette
            canvas.centre(surface.height // 2, [("No scene is left. u undoes that.", palette.text)])
            return canvas
        lanes, shown, caption = self._reel.scenes[self._at]
        place = f"Kept {self._at + 1} of {len(self._reel.scenes)}"
        slide = Slide(place, is_led=True, caption=(phrase(caption),) if caption else ())
        shown = replace(shown, slide=slide, alarm=self._notice, news=self.session.said)
        frames = [lane.frame for lane in lanes]
        exacts = list(map(self.session.exact, frames))
        if len(lanes) > 1:
            return draw_race(frames, exacts, shown, surface, [lane.title for lane in lanes])
        return draw_dashboard(frames[0], exacts[0], shown, surface)

    @property
    def smallest(self) -> tuple[int, int]:
        lanes = len(self._reel.scenes[self._at].lanes) if self._reel.scenes else 1
        return self.smallest_for(lanes)

    def action_select(self, by: int) -> None:
        self._at = max(min(self._at + by, len(self._reel.scenes) - 1), 0)

    def action_remove_scene(self) -> None:
        if self._reel.scenes:
            self._reel.remove(self._at)
            self.action_select(0)

    def action_undo(self) -> None:
        self._reel.undo()
        self.action_select(0)

    async def action_recaption(self) -> None:
        async def accept(caption: str) -> None:
            self._reel.recaption(self._at, caption)
            await self.app.pop_screen()

        if self._reel.scenes:
            now = self._reel.scenes[self._at].caption
            await self.app.push_screen(Prompt(self, "Caption:", accept, now, may_be_empty=True))

    async def action_write_lesson(self) -> None:
        await write_lesson(self)
