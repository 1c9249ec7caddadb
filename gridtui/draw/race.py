"""A race: a line that sums it up, a lane for each learner, and one chart for all."""

from collections.abc import Sequence

from gridtui.draw.canvas import Canvas, Line, Span, Surface
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import marks_of
from gridtui.draw.palette import Palette
from gridtui.draw.panels import facts
from gridtui.draw.panels.bars import draw_header, statuses
from gridtui.draw.panels.charts import draw_run_chart
from gridtui.draw.panels.headline import news
from gridtui.draw.plot import series_ink, series_key
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import first_that_fits, pack, wrap
from gridtui.draw.views import VIEWS
from gridtui.timeline import Frame
from gridtui.timeline.briefing import wind_signs
from gridtui.words import number, to_digits

NARROWEST_LANE = 20
RACE_CHARTS = ("progress", "steps", "return", "distance")


def draw_race(
    frames: Sequence[Frame], exacts: Sequence[Exact], shown: ViewState, surface: Surface
) -> Canvas:
    """All but the last row, which is for the keys."""
    canvas, palette, width = surface.blank(), surface.palette, surface.width - 2
    clock = facts.counter("Step", max(frame.step for frame in frames), palette)
    clock = [(" ", palette.text), *clock, ("  ", palette.text), *facts.seed_of(frames[0], palette)]
    middles = [[(" race ", palette.chosen), (" ", palette.text), *clock], clock]
    status = statuses(frames[0], shown.transport, palette)
    canvas.paste(0, 0, draw_header(frames[0].setup.world.title, middles, status, surface))

    margin = 1 if surface.height > 30 else 0
    lines = wrap(news(shown, palette) or _standing(frames, width, palette), width)
    if frames[0].stage.hazards.any() and len(lines) == 1 and surface.height > 20:
        lines.append(_why_behind(frames, width, palette))
    canvas.write_lines(1, 1 + margin, lines)
    y = 1 + len(lines) + 2 * margin
    lanes = _draw_lanes(frames, exacts, shown, surface._replace(height=surface.height - 1 - y))
    for index, lane in enumerate(lanes):
        canvas.paste(1 + index * (lane.width + 1), y, lane)
    y += max(lane.height for lane in lanes)

    if surface.height - y > 9:  # room for a blank row
        y += 1
    if (rows := surface.height - 1 - y) >= 2:
        name = shown.chart if shown.chart in RACE_CHARTS else RACE_CHARTS[0]
        room = surface._replace(width=width, height=rows)
        canvas.paste(1, y, draw_run_chart(name, RACE_CHARTS, frames, exacts, shown, room))
    return canvas


def _standing(frames: Sequence[Frame], width: int, palette: Palette) -> Line:
    """Who leads: by episodes finished where only speed counts, and otherwise by return."""
    ink = palette.strong
    if not any(frame.position.episodes for frame in frames):
        return [("Each learns on its own, in the same world, with the same number of steps.", ink)]
    if frames[0].setup.task.only_steps_count:
        scores = {
            at: float(one.position.episodes - one.position.cuts) for at, one in enumerate(frames)
        }
        lead = " has finished more episodes: "
    else:
        scores = {
            at: _return_of_late(one) for at, one in enumerate(frames) if one.position.episodes
        }
        lead = " now earns more per episode: "

    def name(index: int) -> Span:
        title = frames[index].setup.algorithm.title
        return title, series_ink(palette, index)._replace(bold=True)

    first, *rest = sorted(scores, key=lambda index: -scores[index])
    if not rest:
        return [("Only ", ink), name(first), (" has finished an episode so far.", ink)]
    best, next_best = number(scores[first]), number(scores[rest[0]])
    if best == next_best:
        return [name(first), (" and ", ink), name(rest[0]), (" are level so far.", ink)]
    start = [name(first), (f"{lead}{best}, against {next_best}", ink)]
    return first_that_fits(
        [[*start, (" for ", ink), name(rest[0]), (".", ink)], [*start, (".", ink)]], width
    )


def _why_behind(frames: Sequence[Frame], width: int, palette: Palette) -> Line:
    """Where the shorter path earns less, because it runs along a hazard."""
    stage = frames[0].stage
    if stage.is_random or len(frames) > 2 or not all(one.position.episodes for one in frames):
        return []
    behind, ahead = sorted(frames, key=_return_of_late)
    short, long = (one.earlier_path or one.path.states for one in (behind, ahead))
    risks = [stage.hazards[stage.landed[list(path)]].sum() for path in (short, long)]
    if not (behind.options.get("epsilon") and 0 < len(short) < len(long) and risks[0] > risks[1]):
        return []
    title = behind.setup.algorithm.title
    words = f"{title}'s path is shorter, but along it one random move can mean a fall."
    return [(words, palette.text)] if len(words) <= width else []


def _return_of_late(frame: Frame) -> float:
    """The mean over the later half of its episodes, to three digits."""
    position, milestones = frame.position, frame.past.milestones
    total, episodes = position.total_discounted, position.episodes
    if len(milestones) > 1:
        halfway = milestones[len(milestones) // 2 - 1]
        total, episodes = total - halfway.total_discounted, episodes - halfway.episodes
    return to_digits(float(frame.stage.without_dust(total / episodes)), 3)


def _draw_lanes(
    frames: Sequence[Frame], exacts: Sequence[Exact], shown: ViewState, surface: Surface
) -> list[Canvas]:
    palette, width = surface.palette, (surface.width - 1) // len(frames) - 1
    captions = [_caption(*pair, width, palette) for pair in zip(frames, exacts, strict=True)]
    grid_rows = surface.height - 1 - max(map(len, captions)) - max(surface.height // 5, 3)

    lanes = []
    for index, (frame, exact, caption) in enumerate(zip(frames, exacts, captions, strict=True)):
        grid = Canvas(0, 0, palette)
        if not shown.full_chart:
            layer = VIEWS["policy"](frame, exact.answer)
            marks = marks_of(frame)._replace(trail=())
            if not shown.shows_policy:
                layer = layer._replace(arrows=None)
                marks = marks._replace(route=None, earlier_path=())
            geometry = fit(frame.stage, width, grid_rows, frame.focus)
            grid = draw_grid(frame.stage, layer, marks, geometry, palette)
        lane = Canvas(width, 1 + grid.height + len(caption), palette)
        title, ink = series_key(palette, index, frame.setup.algorithm.title)
        lane.put(0, 0, title, ink._replace(bold=True))
        lane.paste(0, 1, grid)
        lane.write_lines(0, 1 + grid.height, caption)
        lanes.append(lane)
    return lanes


def _caption(frame: Frame, exact: Exact, width: int, palette: Palette) -> list[Line]:
    episode = facts.counter("Episode", frame.episode, palette)
    settings = facts.settings_of(frame, palette)
    if any(frame.stage.wind):
        settings.append([(wind_signs(frame.stage)[0], palette.strong), (" wind", palette.faint)])
    return [
        facts.greedy_path(frame, exact, min(width, 36) - 1, palette, is_tight=True),
        *pack([episode, *settings], width)[:2],
    ]
