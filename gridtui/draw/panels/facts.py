"""The top of the panel: the counts, the settings, and how good the greedy path is."""

import math
import re

from gridtui.draw import glyphs
from gridtui.draw.canvas import Button, Line, width_of
from gridtui.draw.palette import Ink, Palette
from gridtui.draw.state import Exact
from gridtui.draw.text import first_that_fits, justify, pack
from gridtui.exact import Answer
from gridtui.judging import Merit, best_merit
from gridtui.settings import mentions
from gridtui.timeline import Frame
from gridtui.words import count, number, squeezed, to_digits


def counter(name: str, amount: int, palette: Palette) -> Line:
    return [(f"{name} ", palette.faint), (f"{amount:,}", palette.strong)]


def settings_of(frame: Frame, palette: Palette) -> list[Line]:
    items: list[Line] = []
    for option, mention in mentions({**frame.options, **frame.setup.world.changed_rules}).items():
        words = glyphs.spell(mention) if palette.ascii else mention
        name = re.sub(r" [−\d]\S*$", "", words)  # less its number
        spans = (name, palette.faint), (words.removeprefix(name), palette.text)
        items.append([(Button(text, f"settings('{option}')"), ink) for text, ink in spans])
    return items


def seed_of(frame: Frame, palette: Palette) -> Line:
    return [("seed ", palette.faint), (str(frame.seed), palette.text)]


def clocks(frame: Frame, width: int, palette: Palette) -> list[Line]:
    return pack((counter(name, amount, palette) for name, amount in frame.clocks.items()), width)


def counts(frame: Frame, width: int, palette: Palette, most_settings: int = 99) -> list[Line]:
    settings = settings_of(frame, palette)[:most_settings]
    if frame.seed is not None:
        settings.append(seed_of(frame, palette))
    return clocks(frame, width, palette) + pack(settings, width)


def merit_in_words(merit: Merit) -> list[str]:
    """Ever shorter forms."""
    match merit.measure:
        case "worth":
            is_small = 0.001 <= abs(merit.amount) < 1
            amount = number(to_digits(merit.amount, 3) if is_small else merit.amount)
            return [f"expected return {amount}", f"return {amount}", squeezed(merit.amount, 6)]
        case "steps":
            return [_steps(merit.amount), f"{squeezed(merit.amount, 3)} steps"]
        case "about":
            return [f"≈{_steps(merit.amount)}"]
        case "loops":
            return ["goes in circles", "in circles", "circles"]
    return [merit.measure]


def _steps(amount: float) -> str:
    if amount >= 1e5:
        return f"{squeezed(amount, 4)} steps"
    return count(amount if amount < 1000 else round(amount), "step")


def greedy_path(frame: Frame, exact: Exact, width: int, palette: Palette) -> Line:
    merit = frame.judgement.merit(exact.of_task)
    forms = merit_in_words(merit)
    if merit.measure == "steps" and ("." in forms[0] or len(frame.stage.starts) > 1):
        forms = [f"{forms[0]} on average", f"mean {number(round(merit.amount, 2))}"]
    inks = {"endless": palette.text, "not yet": palette.faint, "falls in": palette.alarm}
    name = [
        (glyphs.PATH[10], palette.line),
        (" Greedy path" if width > 22 else " Path", palette.text),
    ]
    if not frame.stage.has_map:
        name = [("  Greedy policy", palette.text)]
    return fact_row(name, forms, inks.get(merit.measure, palette.path), width)


def paths(frame: Frame, exact: Exact, width: int, palette: Palette) -> list[Line]:
    """The most telling first."""
    task, answer = frame.setup.task, exact.of_task
    best_name = "Best average" if frame.stage.has_luck else "Best possible"  # luck can beat it
    rows = {best_name: ["solving…" if answer is None else "none"]}
    if isinstance(answer, Answer):
        rows[best_name] = merit_in_words(best_merit(frame.stage, task.gamma, answer))
    if frame.last_episode:
        rows["Last episode"] = _last_episode(frame)
    if (aim := exact.exploring) and frame.setup.gamma == task.gamma:
        in_steps = task.only_steps_count and task.gamma == 1 and math.isfinite(aim.expected_steps)
        best = Merit("steps", aim.expected_steps) if in_steps else Merit("worth", aim.start_value)
        rows[f"Best with ε {number(frame.setup.lasting_epsilon)}"] = merit_in_words(best)

    lines = [greedy_path(frame, exact, width, palette)]
    for name, forms in rows.items():
        lines.append(fact_row([(f"  {name}", palette.faint)], forms, palette.text, width))
    return lines


def _last_episode(frame: Frame) -> list[str]:
    steps, earned = frame.last_episode or (0, 0)
    last = Merit("worth", float(frame.stage.without_dust(earned)))
    if frame.setup.task.only_steps_count:
        last = Merit("steps", steps)
    forms = [form for form in merit_in_words(last) if "expected" not in form]
    return forms if steps else ["none yet"]


def last_episode(frame: Frame, width: int, palette: Palette) -> Line:
    return fact_row([("Last episode", palette.faint)], _last_episode(frame), palette.text, width)


def fact_row(name: Line, forms: list[str], ink: Ink, width: int) -> Line:
    room = width - width_of(name) - 1
    return justify(name, first_that_fits([[(form, ink)] for form in forms], room), width)
