"""The line above the grid, which says what is going on. It depends on the moment alone.

While a run plays fast it keeps to what stays true for seconds, so that it can be read.
"""

from bisect import bisect
from collections.abc import Callable
from itertools import pairwise

from gridtui.judging import Walk, fewest_steps, trace_path
from gridtui.timeline.briefing import LINE, THE_GOAL, rules_in_lines, task_in_words
from gridtui.timeline.frame import Frame, Solutions
from gridtui.timeline.history import Milestone
from gridtui.timeline.pace import OPENING_PAGES
from gridtui.timeline.phrases import Part, Phrase, as_text, phrase
from gridtui.words import count, number, to_digits
from gridtui.worlds import Stage
from gridtui.worlds.spec import GOAL

NEWS_LASTS = 3  # times the steps made until then: at the automatic pace, about three seconds
LEAST_NEWS_STEPS = 50
PLANNING_PAGES = (5, 10, 15)  # as OPENING_PAGES, in sweeps
STUCK_TRIES = 30  # of one move in one cell
LATELY = 10  # milestones
THE_LINE = Part("the line", "path")


def narrate_learning(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    return (
        obstacle_in(frame)
        or stuck_on_a_tie(frame)
        or _opening(frame, solutions)
        or _new_map(frame, solutions)
        or _search(frame, is_fast)
        or (() if is_fast else _success(frame, solutions))
        or _first_goal(frame)
        or (_progress(frame, solutions) if is_fast else _shortfall(frame, solutions))
    )


def narrate_planning(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    if frame.position.settled:
        is_best = solutions.of_task and frame.judgement.is_optimal(solutions.of_task)
        outcome = phrase(", and ", THE_LINE, " is a best path") if is_best else ()
        return phrase(f"Done: the values settled after {count(frame.step, 'sweep')}", *outcome, ".")
    if obstacle := obstacle_in(frame):
        return obstacle
    return sweeping_pages(frame)


def sweeping_pages(frame: Frame) -> Phrase:
    page = bisect(PLANNING_PAGES, frame.step)
    if page == 0:
        return phrase("A planner is told the rules, so it works out the values without walking.")
    rules = rules_in_lines(frame.stage, frame.setup.gamma) if page < len(PLANNING_PAGES) else ()
    if page <= len(rules):
        return rules[page - 1]
    return phrase("With each sweep over the cells, every value looks one more step ahead.")


def obstacle_in(frame: Frame) -> Phrase:
    if frame.stage.ends.any() and not frame.stage.can_finish:
        return phrase("No way leads to the goal now, so no episode can reach it.")
    return ()


def stuck_on_a_tie(frame: Frame) -> Phrase:
    """It has had no success, and where it began it keeps to one of several tied moves."""
    start = int(frame.stage.starts[0])
    if frame.visits is None or frame.first_goal or frame.known.policy is not None:
        return ()
    tries, tied = frame.visits[start], frame.greedy[start]
    habit = int(tries.argmax())
    is_habit = tries[habit] >= max(STUCK_TRIES, 0.85 * tries[tied].sum())
    if not (is_habit and tied[habit] and tied.sum() > 1) or frame.known.learned[start]:
        return ()
    arrow = Part(frame.stage.directions[habit].arrow, "strong")
    return phrase(
        "It is stuck on a tie: it keeps picking ", arrow, ". Ties should be broken at random."
    )


def _opening(frame: Frame, solutions: Solutions) -> Phrase:
    if frame.step < OPENING_PAGES[0]:
        return task_in_words(frame.stage, frame.setup.task_gamma, solutions.of_task)
    return opening_rules(frame)


def opening_rules(frame: Frame) -> Phrase:
    """The pages after the first."""
    if frame.step >= OPENING_PAGES[-1]:
        return ()
    page = bisect(OPENING_PAGES, frame.step)
    rules = rules_in_lines(frame.stage, frame.setup.task_gamma)
    no_map = phrase("It is told none of this: it learns by trial and error.")
    if page > len(rules):
        return no_map
    rule = rules[page - 1]
    with_no_map = phrase(*rule, " ", *no_map)
    is_last_page = page == len(OPENING_PAGES) - 1
    return with_no_map if is_last_page and len(as_text(with_no_map)) <= LINE else rule


def _new_map(frame: Frame, solutions: Solutions) -> Phrase:
    since = frame.map_since
    is_news = since and frame.step < since + max(LEAST_NEWS_STEPS, min(since, 3000))
    if is_news and not _first_best_path(frame, solutions):
        return phrase(f"The world changed at step {since:,}. The agent was not told.")
    return ()


def _search(frame: Frame, is_fast: bool) -> Phrase:
    if frame.first_goal or GOAL not in frame.stage.letters or frame.path.ending == "goal":
        return ()
    if is_fast:
        return phrase("Hurrying on, while it searches for ", THE_GOAL, " by trial and error.")
    if frame.path.ending == "loops":
        return phrase(
            "Untried moves still look best, so ", THE_LINE, ", its plan, goes in circles."
        )
    return phrase("It has not found ", THE_GOAL, " yet, so it goes on searching.")


def _first_goal(frame: Frame) -> Phrase:
    first = frame.first_goal
    if not first or frame.step > NEWS_LASTS * max(first.step, LEAST_NEWS_STEPS):
        return ()
    goal = THE_GOAL if _has_only_the_goal(frame.stage) else Part("an end")
    steps = Part(count(first.step, "step"), "strong")
    return phrase("It first reached ", goal, " after ", steps, ". Now it tries again and again.")


def _has_only_the_goal(stage: Stage) -> bool:
    good_ends = (stage.last_cells & ~stage.hazards).nonzero()[0]
    return {stage.letters[state] for state in good_ends} == {GOAL}


def _progress(frame: Frame, solutions: Solutions) -> Phrase:
    if episode := _first_best_path(frame, solutions):
        return phrase(
            f"It had found a best path by episode {episode:,}: ", THE_LINE, " shows its plan."
        )
    return _trend(frame)


def _trend(frame: Frame) -> Phrase:
    so_far = phrase("It learns by trial and error, and ", THE_LINE, " is its plan so far.")
    return trend_in_words(frame) or so_far


def trend_in_words(frame: Frame) -> Phrase:
    if len(frame.past.milestones) < 2 or frame.discount_since:  # returns would not compare
        return ()
    if frame.setup.task.only_steps_count:
        then, lately = _then_and_lately(frame, lambda milestone: milestone.step)
        is_better, amount = lately < then, _roughly(frame, lately)
        change = f"its episodes took {count(round(then), 'step')} at first, and now about "
    else:
        then, lately = _then_and_lately(frame, lambda milestone: milestone.total_discounted)
        is_better, amount = lately > then, _roughly(frame, lately)
        change = f"an episode earned {_roughly(frame, then)} at first, and now about "
    return phrase("Getting better: " if is_better else "So far, ", f"{change}{amount}.")


def _then_and_lately(frame: Frame, total: Callable[[Milestone], float]) -> tuple[float, float]:
    """The amount for each episode, in the first and in the latest few. It needs two milestones."""
    milestones = frame.past.milestones
    first, now = frame.past.first or milestones[0], milestones[-1]
    before = milestones[max(len(milestones) - 1 - LATELY, len(milestones) // 2 - 1)]
    lately = (total(now) - total(before)) / (now.episodes - before.episodes)
    return total(first) / first.episodes, lately


def _wobble(frame: Frame, best_in: int) -> Phrase:
    why = "Random moves" if frame.options.get("epsilon") else "New updates"
    success = f"It had a best path in episode {best_in:,}."
    first = frame.first_goal
    if first and first.episode == 1 and len(frame.past.milestones) > 1:
        _, lately = _then_and_lately(frame, lambda milestone: milestone.step)
        if frame.setup.task.only_steps_count and lately < first.step:
            success = f"Down from {count(first.step, 'step')} to about {_roughly(frame, lately)}."
    return phrase(f"{success} {why} make ", THE_LINE, " wobble.")


def _roughly(frame: Frame, amount: float) -> str:
    return number(to_digits(float(frame.stage.without_dust(amount)), 2))


def _success(frame: Frame, solutions: Solutions) -> Phrase:
    """If the greedy policy, as it stands, is optimal."""
    optimal, first = solutions.of_task, frame.first_goal
    if not optimal or frame.path.ending == "unlearned" or not frame.judgement.is_optimal(optimal):
        return ()
    learned = "It has learned the best moves"
    if _points_off_the_line(frame):
        return phrase(f"{learned}. To allow for slips, some point off ", THE_LINE, ".")
    if frame.stage.is_random:
        return phrase(f"{learned}. Luck has a say, so ", THE_LINE, " is one way of many.")
    if first and first.episode == 1:
        first_try = f" Its first try took {count(first.step, 'step')}."
        return phrase("It has learned a best path: ", THE_LINE, ".", first_try)
    return phrase(f"{learned}, and ", THE_LINE, " follows them.")


def _shortfall(frame: Frame, solutions: Solutions) -> Phrase:
    """Why the greedy path, as it stands, is not a best one."""
    stage = frame.stage
    if _plays_safe(frame, solutions):
        return phrase("Some of its moves are random, so it keeps ", THE_LINE, " away from danger.")
    if episode := _first_best_path(frame, solutions):
        return _wobble(frame, episode)
    if frame.path.ending == "loops" and stage.ends.any() and not stage.is_random:
        return phrase(
            "Little-tried moves still look best, so for now ", THE_LINE, " goes in circles."
        )
    return _trend(frame)


def _points_off_the_line(frame: Frame) -> bool:
    stage = frame.stage
    if not stage.spec.slip or any(stage.wind):
        return False
    steps = {
        way.down * stage.width + way.right: action for action, way in enumerate(stage.directions)
    }
    legs = ((state, steps.get(after - state)) for state, after in pairwise(frame.path.states))
    return any(action is not None and not frame.greedy[state, action] for state, action in legs)


def _plays_safe(frame: Frame, solutions: Solutions) -> bool:
    """Its path is longer than the optimal one, as the best path for an explorer is too."""
    optimal, exploring, stage = solutions.of_task, solutions.exploring, frame.stage
    if stage.is_random or not stage.hazards.any():
        return False
    if not (optimal and exploring and frame.path.ending == "goal"):
        return False
    shortest, careful = (len(trace_path(stage, one.route).states) for one in (optimal, exploring))
    return min(careful, len(frame.path.states)) > shortest


def _first_best_path(frame: Frame, solutions: Solutions) -> int | None:
    """The first episode on record after which the greedy path was a shortest one on this map."""
    stage, since = frame.stage, max(frame.map_since, frame.discount_since)
    if stage.has_luck:
        return None
    fewest = fewest_steps(stage, frame.setup.task_gamma, solutions.of_task)
    milestones = frame.past.milestones
    on_this_map = (one for one in milestones if one.path and one.step > since)
    best = (one for one in on_this_map if Walk(one.path, "goal").steps(stage) == fewest)
    return next((one.episodes for one in best), None)
