"""The keys that move through time, for every screen that shows a run."""

from collections.abc import Iterator, Sequence

from textual.binding import Binding

from gridtui.draw.panels.bars import Key
from gridtui.draw.state import ViewState
from gridtui.settings import between
from gridtui.tui.player import Player
from gridtui.tui.screens.base import CanvasScreen, key

PLAY = key("space", "toggle_play", "play or pause", "play")
STEP = key("n", "step(1)", "one step", "step")
BACK = key("b", "step(-1)", "one step back", "back")
# They stand in the order in which the key line takes them in.
PLAYBACK = [
    PLAY,
    key("n", "step(1)", "one step on, back", "step", "n/b"),
    key("b", "step(-1)"),
]
MORE_PLAYBACK = [
    key("plus,equals_sign", "change_speed(1)", "faster, slower", "speed", "+/-"),
    key("minus,underscore", "change_speed(-1)"),
    key("e", "finish_episode", "to the episode's end", "episode"),
    key("pageup", "skip_episode(-1)", "an episode back", shown_as="PgUp"),
    key("pagedown", "skip_episode(1)", "an episode forward", shown_as="PgDn"),
    key("g", "go_to", "go to an episode"),
    key("r", "restart(False)", "restart"),
    key("R", "restart(True)", "restart, new seed"),
    key("o", "printed", "what your code printed"),
    key("escape", "cancel"),
]
LOOKS = [
    key("p", "toggle_policy", "arrows and path on or off"),
    key("f", "toggle_full_chart", "full-screen chart"),
    key("l", "toggle_theme", "light or dark"),
]
KEEPING = [
    key("k,ctrl+k", "keep", "keep this as a scene", "keep"),
    key("K", "write_lesson", "write them as a lesson"),
    key("L", "look_at_scenes", "look at the kept scenes"),
]
KEEP_BESIDE_TOOLS = key("ctrl+k", "keep", "keep this as a scene", shown_as="Ctrl+K")  # k is a tool
IN_A_LESSON = [
    key("pageup", "app.scene(0)", "back to the lesson's scene", "back to lesson", "PgUp"),
    key("pagedown", "app.scene(1)", "on to its next scene", shown_as="PgDn"),
]


class PlaybackScreen(CanvasScreen):
    @property
    def player(self) -> Player:
        return self.session.player

    def allowed_keys(self) -> list[Binding]:
        keys = super().allowed_keys()
        if not self.session.lesson:
            return keys
        return [*IN_A_LESSON, *(one for one in keys if not one.action.startswith("skip_episode"))]

    def key_line(self) -> Iterator[Key]:
        for shown in super().key_line():
            does = shown.does.replace("episode", self._episode_name)
            if shown.action == PLAY.action:  # of one length, so that no key moves under the mouse
                does = "pause" if self.player.playing else "play "
            yield shown._replace(does=does)

    def turn_wheel(self, by: int) -> None:
        self.action_step(by)

    @property
    def _episode_name(self) -> str:
        return self.player.frames[0].kind.episode_name

    def action_toggle_play(self) -> None:
        self.player.toggle_play()

    def action_step(self, steps: int) -> None:
        self.player.pause()
        self.player.step_by(steps)

    def action_finish_episode(self) -> None:
        self.player.pause()
        self.player.finish_episode()

    def action_skip_episode(self, by: int) -> None:
        self.player.pause()
        self.player.skip_episode(by)

    def action_change_speed(self, by: int) -> None:
        self.player.change_speed(by)

    def action_restart(self, new_seed: bool) -> None:
        self.session.restart(new_seed)

    @property
    def printed(self) -> Sequence[str]:
        return self.player.frames[0].printed

    async def action_printed(self) -> None:
        from gridtui.tui.screens.printed import PrintedScreen

        self.player.end_jumps()
        await self.app.push_screen(PrintedScreen(self.session, self.printed))

    def action_cancel(self) -> None:
        self.player.end_jumps()

    def as_a_scene(self) -> tuple[Sequence[str], ViewState]:
        """The titles of its lanes, and how they are shown."""
        return [self.player.frames[0].setup.algorithm.title], self.session.chosen

    async def action_keep(self) -> None:
        from gridtui.lessons.keeping import KeptLane, KeptScene
        from gridtui.tui.screens.keeping import keep

        self.player.end_jumps()
        titles, shown = self.as_a_scene()
        lanes = zip(titles, self.player.lanes, self.player.frames, strict=True)
        kept = [KeptLane(title, lane.setup, lane.seed, frame) for title, lane, frame in lanes]
        await keep(self, KeptScene(kept, shown))

    async def action_write_lesson(self) -> None:
        from gridtui.tui.screens.keeping import write_lesson

        await write_lesson(self)

    async def action_look_at_scenes(self) -> None:
        from gridtui.tui.screens.keeping import ReelScreen

        await self.app.push_screen(ReelScreen(self.session))

    def action_toggle_policy(self) -> None:
        self.session.choose(shows_policy=not self.session.chosen.shows_policy)

    def action_toggle_full_chart(self) -> None:
        self.session.choose(full_chart=not self.session.chosen.full_chart)

    def action_toggle_theme(self) -> None:
        self.session.toggle_theme()

    def action_go_to_episode(self, episode: int) -> None:
        self.player.end_jumps()
        self.player.pause()
        self.player.go_to_episode(min(episode, self.session.allowance.last_episode))

    def action_go_to_step(self, step: int) -> None:
        self.player.end_jumps()
        self.player.pause()
        self.player.go_to_step(step)

    async def action_go_to(self) -> None:
        from gridtui.tui.screens.prompt import Prompt

        async def go(text: str) -> None:
            episodes = between(1, self.session.allowance.last_episode, whole=True)
            episode = int(episodes.parse(text.replace(",", ""), f"The {self._episode_name}"))
            await self.app.pop_screen()
            self.action_go_to_episode(episode)

        self.player.end_jumps()
        await self.app.push_screen(Prompt(self, f"Go to {self._episode_name}:", go))
