"""What a viewer is told first: the task, and then the rules. Each sentence fits on one line."""

from gridtui.exact import Answer
from gridtui.judging import shortest_is_best
from gridtui.timeline.phrases import Part, Phrase, as_text, phrase
from gridtui.words import number, percent
from gridtui.worlds import Stage
from gridtui.worlds.spec import CLIFF, FLOORS, GOAL, HOLE, START, WALL, Tile

LINE = 78
AGENT, THE_GOAL = Part(" @ ", "agent"), Part(f" {GOAL} ", "goal")


def task_in_words(stage: Stage, gamma: float, optimal: Answer | None) -> Phrase:
    has_goal = GOAL in stage.letters and stage.tiles[GOAL].ends
    if has_goal and shortest_is_best(stage, gamma, optimal):
        way = "get from S to " if stage.spec.start == "marked" else "get to "
        return phrase(
            "The agent ", AGENT, f" wants to {way}", THE_GOAL, " in as few steps as it can."
        )
    may_be_best = stage.is_random or optimal is None or optimal.is_safe  # or else a hole is
    if (
        has_goal
        and may_be_best
        and set(special_letters(stage)) <= {GOAL, HOLE, CLIFF}
        and _pays_to_finish(stage)
    ):
        caution = " without a fall" if stage.hazards.any() else ""
        return phrase("The agent ", AGENT, " wants to reach ", THE_GOAL, f"{caution}, and soon.")
    return phrase("The agent ", AGENT, " wants to collect as much reward as it can.")


def _pays_to_finish(stage: Stage) -> bool:
    prize, step_reward = stage.tiles[GOAL].reward or 0, stage.spec.mean_step_reward
    others = [
        stage.tiles[letter].reward or 0 for letter in special_letters(stage) if letter != GOAL
    ]
    return step_reward <= 0 <= prize and all(reward <= 0 for reward in others)


def rules_in_lines(stage: Stage, gamma: float) -> tuple[Phrase, ...]:
    """The most surprising first, and as many to a line as fit."""
    lines: list[Phrase] = []
    for rule in _rules(stage, gamma):
        if lines and len(as_text(lines[-1] + rule)) < LINE:
            lines[-1] += phrase(" ", *rule)
        else:
            lines.append(rule)
    return tuple(lines)


def _rules(stage: Stage, gamma: float) -> list[Phrase]:
    spec, rules = stage.spec, []
    if any(stage.wind):
        arrow, way = wind_signs(stage)
        gusts = ", give or take one" if spec.gusty else " on each step"
        wind = Part(f"wind {arrow}", "strong")
        rules.append(phrase("The ", wind, f" pushes it {way}{gusts}: a cell for each small arrow."))
    if spec.slip:
        way = "sideways" if spec.slips_sideways else "another way"
        rules.append(phrase(f"{percent(spec.slip)} of moves slip {way}."))
    for letter in special_letters(stage):
        if effect := effect_of(stage, letter):
            rules.append(phrase(tile_sign(stage, letter), f" {effect}."))
    if len(spec.step_rewards) > 1:
        rules.append(phrase(f"Each step earns {step_reward_in_words(stage)}, by chance."))
    elif spec.step_reward:
        rules.append(phrase(f"Each step {_pays(spec.mean_step_reward)}."))
    if spec.bump_reward is not None:
        rules.append(phrase(f"A bump {_pays(spec.bump_reward)}."))
    if gamma < 1:
        rules.append(phrase(f"A reward one step later counts ×{number(gamma)} (γ)."))
    return rules


def step_reward_in_words(stage: Stage) -> str:
    rewards = stage.spec.step_rewards
    if len(rewards) > 2:
        return f"{number(min(rewards))} to {number(max(rewards))}"
    return " or ".join(map(number, rewards))


def wind_signs(stage: Stage) -> tuple[str, str]:
    """Its arrows, and the way that it blows."""
    if min(stage.wind) < 0 < max(stage.wind):
        return "⇡⇣", "up or down"
    return ("⇡", "up") if max(stage.wind) > 0 else ("⇣", "down")


def special_letters(stage: Stage) -> list[str]:
    """The tiles on the map that do something, the goal first."""
    plain = {letter for letter in FLOORS + WALL + START if stage.tiles[letter] == Tile()}
    letters = set(stage.letters) - plain
    return sorted(letters, key=lambda letter: (letter != GOAL, letter))


def tile_sign(stage: Stage, letter: str) -> Part:
    if stage.is_hazard(letter):
        return Part(f" {letter} ", "hazard")
    return Part(f" {letter} ", "goal") if stage.tiles[letter].ends else Part(letter, "strong")


def effect_of(stage: Stage, letter: str) -> str:
    tile = stage.tiles[letter]
    effects = [_pays(tile.reward)] if tile.reward else []
    if tile.is_exit:
        return f"{effects[0]} on exit" if effects else "is an exit"
    if tile.ends and (letter != GOAL):
        effects.append("ends the episode")
    elif isinstance(tile.sends_to, tuple):
        effects.append("sends it to ({},{})".format(*tile.sends_to))
    elif tile.sends_to:
        effects.append("sends it back to S")
    return " and ".join(effects)


def _pays(reward: float) -> str:
    return f"costs {number(-reward)}" if reward < 0 else f"pays {number(reward)}"
