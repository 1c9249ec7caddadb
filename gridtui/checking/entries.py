"""Mistakes that need no fit to be seen: the wrong entry is written, or none, or a rounded one."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from gridtui.arrays import Flags
from gridtui.checking.diagnosis import Finding
from gridtui.checking.forms import RIGHT
from gridtui.checking.futures import MAX, NEXT_MOVE
from gridtui.checking.ledger import Ledger
from gridtui.checking.rule import Terms
from gridtui.checking.samples import NEARLY_ALL, Samples
from gridtui.checking.wording import entry_name, finding_at, in_numbers, right_line
from gridtui.words import count, number

FEWEST_CASES = 3
_SHARED_ROWS = "it writes a whole column"
_STALE = "Does it forget to set state = next_state after each step?"
_TOO_SOON = "Does it move on to the next {} before the update?"


def wrong_entry(ledger: Ledger) -> Finding | None:
    """Other entries are written by right programs too, so only the usual slips are named."""
    is_other = ledger.entry != ledger.own_entry[ledger.step]
    if is_other.sum() < FEWEST_CASES:
        return None
    steps, entries = ledger.step[is_other][:5000], ledger.entry[is_other][:5000]
    for is_so, message, brief in _slips(ledger, steps, entries):
        if is_so.mean() >= NEARLY_ALL:
            step, entry = steps[is_so][0], entries[is_so][0]
            at = np.flatnonzero(is_other)[:5000][is_so][0]
            change = f"from {number(ledger.old[at])} to {number(ledger.new[at])}"
            return finding_at(
                ledger,
                step,
                "wrong-entry",
                message,
                brief,
                expected=f"a change to {entry_name(ledger, ledger.own_entry[step])} alone",
                got=f"a change to {entry_name(ledger, entry)}, {change}",
                fix=_fix_for(ledger, brief),
            )
    return None


def _fix_for(ledger: Ledger, slip: str) -> str:
    if slip == _SHARED_ROWS:
        return "Q = [[0.0] * actions for state in range(states)]"
    entry = "Q[state, action]" if ledger.width > 1 else "V[state]"
    return f"{entry} += alpha * (target - {entry})\nstate = next_state  # after the update"


def _slips(
    ledger: Ledger, steps: np.ndarray, entries: np.ndarray
) -> Iterator[tuple[Flags, str, str]]:
    moves, width = ledger.moves.at(steps), ledger.width
    state, action = np.divmod(entries, width)
    has_own_state, has_own_action = state == moves.state, (action == moves.action) | (width == 1)
    if (ledger.written > 1).sum() > (1 - NEARLY_ALL) * (ledger.written > 0).sum():
        if width > 1:
            message = "It writes the state's whole row, and not just the move that was made."
            yield has_own_state, message, "it writes a whole row"
            message = (
                "It writes the action's whole column. "
                "If the table is made as [row] * states, all its rows are one and the same list."
            )
            is_wide = ledger.written[steps] > len(ledger.last) / 2
            yield has_own_action & is_wide, message, _SHARED_ROWS
            message = "It writes two whole rows: the state and the action are both taken for rows."
            yield has_own_state | (state == moves.action), message, "it writes whole rows"
        return

    message = "It writes an entry of the next state, and not of the one that it has left. "
    yield state == moves.next_state, message + _TOO_SOON.format("state"), "it writes Q(S′,·)"
    first_state = ledger.moves.state[ledger.episode_began[steps]]
    message = "It always writes to the state in which the episode began. "
    yield has_own_action & (state == first_state), message + _STALE, "its state never advances"
    is_stuck = has_own_action & (state == np.bincount(state).argmax())
    yield is_stuck, "It always writes to one state. " + _STALE, "its state never advances"
    before = ledger.moves.at(np.maximum(steps - 1, 0))
    is_left_over = has_own_action & before.is_last & (state == before.next_state)
    message = "An episode's first update goes to the state in which the last one ended. "
    yield is_left_over, message + "Is the state from reset() kept?", "its state is not reset"
    if width == 1:
        return
    is_next = has_own_state & ((action == moves.next_action) | moves.is_last)
    message = "It writes the entry of the next move, and not of the one that was made. "
    yield is_next, message + _TOO_SOON.format("action"), "it writes Q(S,A′)"
    is_swapped = (state == moves.action) & (action == moves.state)
    yield is_swapped, "The state and the action have changed places.", "it writes Q(A,S)"
    is_late = has_own_action & (state == before.state)
    if (action != before.action).mean() > 1 - NEARLY_ALL:  # or it may only wait a step
        yield is_late, "It writes to the state before this one.", "its state lags by a step"
    message = "It writes the entry of another move than the one that was made."
    is_greedy = action == ledger.rows_before(steps, moves.state).argmax(axis=1)
    # A script may number its moves in its own way, but then it does so every time.
    pairs = set(zip(ledger.moves.action[ledger.step], ledger.entry % width, strict=True))
    is_renumbered = len(pairs) == len({made for made, _ in pairs}) == len({to for _, to in pairs})
    is_usual = (ledger.entry != ledger.own_entry[ledger.step]).mean() > 0.5 and not is_renumbered
    yield has_own_state & (is_greedy | is_usual), message, "it writes another move's entry"


def no_update(ledger: Ledger) -> Finding | None:
    """For a table that never changes."""
    paid, rows = np.flatnonzero(ledger.moves.reward), ledger.last
    if not ledger.recording.is_whole:  # Monte Carlo waits for the episode's end
        paid = paid[ledger.episode[paid] < ledger.moves.is_last.sum()]
    is_flat = len(set(ledger.first.tolist())) <= 2 and (rows == rows[:, :1]).all()
    is_blank = is_flat or _is_only_noise(ledger)
    if not (len(paid) and is_blank):
        return None
    step = paid[0]
    name, old = entry_name(ledger, ledger.own_entry[step]), ledger.first[ledger.own_entry[step]]
    numbers = {
        "expected": f"a change to {name}",
        "got": f"{name} was still {number(old)} at the next step",
    }
    if _holds_integers(ledger) and 0 not in ledger.constants("alpha"):
        return _lost_to_rounding(ledger, step, **numbers)
    cause = "Is the new value stored in the table itself? Is that made just once, at the top?"
    if 0 in ledger.constants("alpha"):
        cause = "Its α is 0."
    message = f"The table never changes, although {count(len(paid), 'reward')} came. {cause}"
    brief = "a reward came, but its table does not change"
    return finding_at(
        ledger,
        step,
        "no-update",
        message,
        brief,
        **numbers,
        fix=right_line(None if ledger.width > 1 else "td"),
    )


def _is_only_noise(ledger: Ledger) -> bool:
    """A table that was learned earlier, or planned, has values for its ends that are all alike."""
    ends = ledger.last[ledger.moves.next_state[ledger.moves.ended]]
    is_all_drawn = len(set(ledger.first.tolist())) == len(ledger.first)
    if not (len(ends) and is_all_drawn and ledger.width > 1):
        return False
    # Learned values of a cell's moves go together; drawn ones do not.
    return bool(ledger.last.mean(axis=1).var() < 2 * ledger.last.var() / ledger.width)


def forgotten(ledger: Ledger) -> Finding | None:
    """For a table that goes back to its first values after every episode."""
    steps = ledger.fresh_starts
    if len(steps) < max(2 * FEWEST_CASES, 0.9 * ledger.episode[-1]):
        return None
    entries = np.arange(len(ledger.first))
    after = ledger.before(steps[:10, None] + 1, entries)
    if not ((after == ledger.first) | np.isnan(after)).all():
        return None
    return finding_at(
        ledger,
        steps[0],
        "no-update",
        "The table is made afresh for every episode, so all that it learns is lost.",
        "its table is made afresh for each episode",
        expected="the same table in the next episode",
        got="its first values again",
        fix="Q = np.zeros((states, actions))  # before the loop over the episodes",
    )


def skipped_updates(ledger: Ledger) -> Finding | None:
    """For a table that changes in mid-episode only, or at an episode's end only."""
    moves, has_update = ledger.moves, ledger.written > 0
    old = ledger.before(np.arange(ledger.steps), ledger.own_entry)
    is_due = ledger.is_learning & (moves.reward != old) & (moves.reward != 0)
    if not (has_update & moves.ended).any():
        missed, when = is_due & moves.ended, "on the step that ends an episode"
        cause = "Does it leave the loop before the update?"
    elif not (has_update & ~moves.is_last).any():
        missed, when = ledger.is_learning & ~moves.is_last, "before an episode's last step"
        missed &= (moves.reward != 0) | (old != 0)
        cause = "Is the update outside the loop over the steps?"
    else:
        return None
    if missed.sum() < FEWEST_CASES:
        return None
    step = missed.argmax()
    name = entry_name(ledger, ledger.own_entry[step])
    return finding_at(
        ledger,
        step,
        "no-update",
        f"The table never changes {when}. {cause}",
        f"it makes no update {when}",
        expected=f"a change to {name}",
        got=f"{name} stayed at {number(old[step])}",
        fix=right_line(None if ledger.width > 1 else "td"),
    )


def rounded_updates(ledger: Ledger) -> Finding | None:
    """For a table that changes, but by no rule: is it a right one, rounded?"""
    samples = Samples(ledger, np.flatnonzero(ledger.is_learning)).few(2000)
    values = np.append(samples.new, ledger.first[np.isfinite(ledger.first)])
    decimals = next((d for d in range(3) if np.allclose(values, values.round(d), 0, 1e-9)), None)
    # A table of floats that changes only at an episode's end may hold returns that are round.
    is_stepwise = (ledger.has_own_update & ~ledger.moves.is_last).any()
    if decimals is None or not len(samples) or not (is_stepwise or _holds_integers(ledger)):
        return None
    alphas = [one[samples.steps] for one in ledger.numbers("alpha")]
    alphas += [np.full(len(samples), alpha) for alpha in (0.5, 0.1, 0.8, 0.9, 0.2, 0.7, 0.3)]
    gammas = [*ledger.constants("gamma"), 1, 0.99, 0.95, 0.9]
    futures = [MAX, NEXT_MOVE] if ledger.width > 1 else [MAX]
    for alpha, gamma, kind in product(alphas, gammas, futures):
        future = np.where(samples.moves.ended, 0, kind.value(samples))
        change = alpha * (samples.reward + gamma * future - samples.old)
        exact, unit = samples.old + change, 10.0**-decimals
        is_lost = abs(exact - samples.new) > unit / 1000
        whole = [cut(exact / unit) * unit for cut in (np.trunc, np.round, np.floor)]
        whole.append(samples.old + np.trunc(change / unit) * unit)
        is_near = abs(exact - samples.new) < unit
        fits = max((samples.match(one) | ~is_lost).mean() for one in whole) > 0.9
        if fits and is_near.mean() > 0.9 and is_lost.any():
            at = is_lost.argmax()
            terms = Terms(samples.old[at], samples.reward[at], future[at], alpha[at], gamma)
            name = entry_name(ledger, ledger.own_entry[samples.steps[at]])
            working = in_numbers(RIGHT.working, terms._asdict())
            return _lost_to_rounding(
                ledger,
                samples.steps[at],
                expected=f"{name} = {working} = {number(exact[at])}",
                got=f"{name} = {number(samples.new[at])}",
            )
    return None


def _holds_integers(ledger: Ledger) -> bool:
    return ledger.variable.type.startswith(("int", "uint"))


def _lost_to_rounding(ledger: Ledger, step: int, **numbers: str) -> Finding:
    cause, fix = "Each new value is rounded", right_line(None if ledger.width > 1 else "td")
    if _holds_integers(ledger):
        cause = f"The table holds whole numbers ({ledger.variable.type})"
        fix = "Q = np.zeros((states, actions), dtype=float)"
    message = f"{cause}, so the small changes that learning is made of are lost."
    brief = "its updates are lost to rounding"
    return finding_at(ledger, step, "integer-table", message, brief, **numbers, fix=fix)
