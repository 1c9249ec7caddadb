"""The line above the grid, while a script is watched; and what can be done with one."""

from functools import cache

from msgspec.structs import replace

from gridtui.engine.setup import Setup
from gridtui.timeline.briefing import LINE
from gridtui.timeline.frame import Frame, RunKind, Solutions
from gridtui.timeline.narrator import narrate_learning, stuck_on_a_tie, trend_in_words
from gridtui.timeline.pace import OPENING_PAGES, quickening_pace
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.timeline.prediction_narrator import narrate_predicting
from gridtui.timeline.recorded import Recorded
from gridtui.timeline.watched_learner import LEARNING, PREDICTING
from gridtui.words import count


def _narrate(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    script = frame.setup.algorithm
    assert isinstance(script, Recorded) and script.feed.insight
    found = script.feed.insight.diagnosis
    if finding := next((one for one in found.findings if one.step <= frame.step), None):
        return phrase(
            Part(f"Since step {finding.step:,}, {finding.brief}. ", "alarm"),
            Part("m", "accent"),
            " goes there",
        )
    if frame.stage.has_map and frame.trail and frame.stage.ends[frame.trail[0]]:
        return phrase("Its episode has ended, but it goes on stepping. It should call reset.")
    if frame.position.settled:
        return phrase(
            f"The script has finished, after {count(frame.position.episodes, 'episode')}."
        )
    is_short = len(found.summary) <= LINE
    summary = phrase(found.summary if is_short else found.summary.partition(", exploring")[0] + ".")
    if frame.step < OPENING_PAGES[1]:
        return summary
    if frame.setup.policy:
        return narrate_predicting(frame, solutions, is_fast)
    if frame.stage.has_map:
        return narrate_learning(frame, solutions, is_fast)
    if script.predicts:  # its policy is not meant to get better
        return summary
    return stuck_on_a_tie(frame) or trend_in_words(frame) or summary


def kind_for(setup: Setup) -> RunKind:
    stage = setup.world.stages[0]
    return _kind(bool(setup.policy), stage.has_rules)


@cache
def _kind(predicts: bool, has_rules: bool) -> RunKind:
    usual = PREDICTING if predicts else LEARNING
    return replace(
        usual,
        charts=tuple(chart for chart in usual.charts if has_rules or chart != "distance"),
        narrate=_narrate,
        pace=lambda frame: quickening_pace(frame.step),
        race_charts=(),
        has_rivals=False,
    )
