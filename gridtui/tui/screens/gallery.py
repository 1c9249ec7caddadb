"""The gallery: the lessons, and then the worlds."""

from functools import lru_cache, partial

from gridtui import catalog
from gridtui.draw.canvas import Canvas, Line
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks
from gridtui.draw.panels.legend import map_signs
from gridtui.draw.text import pack, wrap
from gridtui.errors import InputError
from gridtui.lessons.reading import Lesson, load_lesson
from gridtui.tui.screens.asking import unless_edits_are_lost
from gridtui.tui.screens.base import QUIT, key
from gridtui.tui.screens.pickers import PICKING, YOURS, Picker
from gridtui.tui.session import Session
from gridtui.words import count
from gridtui.worlds import Stage, World

LESSONS = "Lessons"
# Numbered, as some have the name of their world.
NUMBERED = {f"{number} {name}": name for number, name in enumerate(catalog.LESSONS, 1)}


class Gallery(Picker):
    BINDINGS = [*PICKING, key("w,escape", "close", short="back"), QUIT]
    heading = "Take a lesson, or pick a world and watch a program learn it."

    def __init__(self, session: Session, is_first: bool = False) -> None:
        groups = {LESSONS: list(NUMBERED), YOURS: session.files.names, **catalog.COURSE}
        rows = {name: row for row, name in NUMBERED.items()}
        present = rows.get(session.lesson.lesson.name, "") if session.lesson else session.name
        super().__init__(session, groups, "" if is_first else present)
        self._is_first = is_first
        self._read = lru_cache(maxsize=1)(self._read_or_refuse)  # once, not for each frame

    @property
    def _is_on_a_lesson(self) -> bool:
        return self.picked_row <= len(NUMBERED)

    def _read_or_refuse(self, name: str, is_a_lesson: bool) -> Lesson | World | str:
        try:
            return load_lesson(NUMBERED[name]) if is_a_lesson else self.session.files.read(name)
        except InputError as error:
            return str(error)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_nothing_behind = self._is_first and action == "close"
        return super().check_action(action, parameters) and not has_nothing_behind

    def paint_details(self, canvas: Canvas) -> None:
        palette, width = canvas.palette, canvas.width
        match self._read(self.picked, self._is_on_a_lesson):
            case str(refusal):
                canvas.write_lines(0, 0, wrap([(refusal, palette.alarm)], width))
            case Lesson(_, title, teaches, book, scenes):
                questions = sum(scene.question is not None for scene in scenes)
                size = f"{count(len(scenes), 'scene')}, with {count(questions, 'question')}."
                below = wrap([(f"{size} In Sutton & Barto: {book}.", palette.text)], width)
                _draw_card(canvas, title, teaches, scenes[0].runs[0].setup.world.stages[0], below)
            case World(title=title, spec=spec, stages=stages):
                hint = [("Once it is open: ", palette.accent), (spec.hint, palette.text)]
                below = wrap(hint, width) if spec.hint else []
                _draw_card(canvas, title, spec.teaches, stages[0], below)

    async def action_accept(self) -> None:
        session = self.session
        if self._is_on_a_lesson:
            await unless_edits_are_lost(self, "Open it", self._open_lesson)
            return
        world = session.files.read(self.picked)
        is_open = self.picked == session.name and self.picked in catalog.WORLDS
        if is_open and not (self._is_first or session.lesson) and session.world.is_same_as(world):
            await self.action_close()  # its runs are kept
            return
        await unless_edits_are_lost(self, "Open it", partial(self._open, world))

    async def _open_lesson(self) -> None:
        self.session.give_up_edits()
        self.session.begin_lesson(NUMBERED[self.picked])
        await self.app.run_action("scene(0)")

    async def _open(self, world: World) -> None:
        app = self.app
        while len(app.screen_stack) > 1:  # a lesson may lie between
            await app.pop_screen()
        self.session.open(world)


def _draw_card(canvas: Canvas, title: str, teaches: str, stage: Stage, more: list[Line]) -> None:
    palette, width = canvas.palette, canvas.width
    above = [[(title, palette.strong)], *wrap([(teaches, palette.text)], width), []]
    below = [*pack(map_signs(stage, palette), width), *more]
    geometry = fit(stage, width, max(canvas.height - len(above) - len(below), 3))
    canvas.write_lines(0, 0, above)
    canvas.paste(0, len(above), draw_grid(stage, None, Marks(), geometry, palette))
    canvas.write_lines(0, len(above) + geometry.height, below)
