"""Rules whose updates come later than their moves: Monte Carlo, n steps, replays and traces."""

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Flags, Floats, Ints
from gridtui.checking.diagnosis import Finding
from gridtui.checking.fitting import clocks_of, gammas_to_try, orderly_sizes, vote
from gridtui.checking.futures import MAX, NEXT_MOVE, NEXT_STATE
from gridtui.checking.ledger import Ledger, times_so_far
from gridtui.checking.mistakes import gamma_given, ignored_gamma
from gridtui.checking.rule import Reading
from gridtui.checking.samples import NEARLY_ALL, Samples, snapped
from gridtui.checking.wording import apart, entry_name, finding_at, right_line

MOST_SAMPLES = 400
LONGEST_WAIT = 64  # steps, for n
LONGEST_RETURN = 2000
FEWEST_WRONG = 10

Words = tuple[str, str]  # a mistake in full, and in brief


def monte_carlo(ledger: Ledger) -> Reading | None:
    """It goes by the moves that were made just once in their episode."""
    moves = ledger.moves
    last = np.append(np.flatnonzero(moves.is_last), ledger.steps - 1)[ledger.episode]
    keys = ledger.episode * len(ledger.first) + ledger.own_entry
    is_once = ledger.is_first_visit & (times_so_far(keys[::-1])[::-1] == 1)
    usable = is_once & moves.is_last[last] & (last - np.arange(ledger.steps) < LONGEST_RETURN)
    if (usable & moves.ended[last]).sum() > 20:  # some add a guess to an episode that was cut
        usable &= moves.ended[last]
    made_at = np.flatnonzero(usable)
    samples = Samples(ledger, last[made_at], made_at)
    samples = samples.only(samples.new != samples.old).few(MOST_SAMPLES)
    if not len(samples):
        return None
    rewards = _rewards(samples)
    name = "mc" if ledger.width > 1 else "mc-prediction"
    for gamma in gammas_to_try(ledger):
        returns = rewards @ gamma ** np.arange(rewards.shape[1])
        if reading := _toward(samples, returns, name, gamma):
            return reading
    weighted = _weighted(samples, rewards) if ledger.width > 1 else None
    return weighted or _with_wrong_returns(samples, rewards, name)


def _with_wrong_returns(samples: Samples, rewards: Floats, name: str) -> Reading | None:
    ledger = samples.ledger
    for gamma in ledger.constants("gamma"):
        right = rewards @ gamma ** np.arange(rewards.shape[1])
        for returns, words in _slips(samples, rewards, gamma):
            is_wrong = ~np.isclose(returns, right)
            if is_wrong.sum() >= FEWEST_WRONG and (found := _toward(samples, returns, name, gamma)):
                finding = _wrong_return(samples, name, right, returns, words)
                return replace(found, findings=(finding,))
    return None


def _slips(samples: Samples, rewards: Floats, gamma: float) -> list[tuple[Floats, Words]]:
    """The returns that the usual mistakes would give."""
    ledger, made_at = samples.ledger, samples.made_at[:, None]
    behind = made_at - np.arange(LONGEST_RETURN)
    earlier = np.where(
        behind >= ledger.episode_began[made_at], ledger.moves.reward[behind.clip(0)], 0
    )
    misplaced = "Each reward is multiplied by γ just once, however late it comes."
    forward = "The return sums the rewards before a move. It should sum those from the move on."
    return [
        (gamma * rewards.sum(axis=1), (misplaced, "its return is G + γR, not R + γG")),
        (earlier @ gamma ** np.arange(LONGEST_RETURN), (forward, "it sums its return forward")),
    ]


def _weighted(samples: Samples, rewards: Floats) -> Reading | None:
    """Weighted importance sampling: a first return is taken whole, and later ones in part."""
    ledger = samples.ledger
    is_first = samples.old == ledger.first[ledger.own_entry[samples.made_at]]
    for gamma in gammas_to_try(ledger):
        returns = rewards @ gamma ** np.arange(rewards.shape[1])
        low, high = np.minimum(samples.old, returns), np.maximum(samples.old, returns)
        is_between = (low - samples.slack <= samples.new) & (samples.new <= high + samples.slack)
        if is_between.all() and len(set(returns[is_first & samples.match(returns)].tolist())) > 2:
            return Reading("off-policy-mc", None, gamma, is_of_values=True)
    return None


def _rewards(samples: Samples) -> Floats:
    """[sample, k]: those from its move to its update, and then zeros."""
    ahead = samples.made_at[:, None] + np.arange((samples.steps - samples.made_at).max() + 1)
    rewards = samples.ledger.moves.reward[np.minimum(ahead, samples.steps[:, None])]
    return np.where(ahead <= samples.steps[:, None], rewards, 0)


def _toward(samples: Samples, targets: Floats, name: str, gamma: float) -> Reading | None:
    ledger = samples.ledger
    if (sizes := orderly_sizes(samples, targets, clocks_of(ledger))) is None:
        return None
    usual = snapped(float(np.median(sizes)), 4)
    alpha = usual if np.allclose(sizes, usual, rtol=2e-3) else None
    findings = tuple(_without_its_gamma(samples, name, gamma))
    return Reading(name, alpha, gamma, findings, is_of_values=True)


def _without_its_gamma(samples: Samples, name: str, gamma: float) -> list[Finding]:
    ledger, rewards = samples.ledger, _rewards(samples)
    if (given := gamma_given(ledger, gamma)) is None or name.startswith("n-step"):
        return []
    got, expected = (rewards @ one ** np.arange(rewards.shape[1]) for one in (gamma, given))
    return [_wrong_return(samples, name, expected, got, ignored_gamma(ledger, gamma, given))]


def _wrong_return(
    samples: Samples, name: str, expected: Floats, got: Floats, words: Words
) -> Finding:
    ledger, at = samples.ledger, int((~np.isclose(got, expected, 1e-12, 0)).argmax())
    entry = entry_name(ledger, ledger.own_entry[samples.made_at[at]])
    wanted, used = (f"a return of {text} for {entry}" for text in apart(expected[at], got[at]))
    step, fix = samples.steps[at], right_line(name)
    return finding_at(ledger, step, "wrong-weights", *words, expected=wanted, got=used, fix=fix)


def wait_of(ledger: Ledger) -> int | None:
    """If each update in mid-episode is of the move so many steps back: how many."""
    is_middle = ~ledger.moves.is_last[ledger.step]
    steps, entries = ledger.step[is_middle][:5000], ledger.entry[is_middle][:5000]
    for wait in range(1, LONGEST_WAIT) if len(steps) >= 10 else ():
        if (ledger.own_entry[np.maximum(steps - wait, 0)] == entries).mean() >= NEARLY_ALL:
            return wait
    return None


def n_steps(ledger: Ledger, wait: int) -> Reading | None:
    steps = ledger.step[~ledger.moves.is_last[ledger.step]]
    steps = steps[steps - wait >= ledger.episode_began[steps]]
    samples = Samples(ledger, steps, steps - wait).few(MOST_SAMPLES)
    if not len(samples):
        return None
    rewards, now = _rewards(samples), Samples(ledger, samples.steps)
    name, future = ("n-step-sarsa", NEXT_MOVE) if ledger.width > 1 else ("n-step-td", NEXT_STATE)
    for gamma in gammas_to_try(ledger):
        targets = rewards @ gamma ** np.arange(wait + 1) + gamma ** (wait + 1) * future.value(now)
        if reading := _toward(samples, targets, name, gamma):
            details = (f"n {wait + 1}",)
            return Reading(name, reading.alpha, gamma, details=details, is_of_values=True)
    return None


def trace_decay(ledger: Ledger, shows: Flags) -> float | None:
    """γλ, if the move before always gets that share of a move's own change."""
    steps = np.flatnonzero(shows[1:] & ledger.is_first_visit[:-1] & ~ledger.moves.is_last[:-1]) + 1
    own, before = Samples(ledger, steps), Samples(ledger, steps, steps - 1)
    change, passed_on = own.new - own.old, before.new - before.old
    is_clear = (abs(change) > 1000 * (own.slack + before.slack)) & (passed_on != 0)
    if is_clear.sum() < 10:
        return None
    shares = passed_on[is_clear] / change[is_clear]
    usual = float(np.median(shares))
    return usual if 0 < usual < 1.01 and (abs(shares - usual) < 0.002).mean() > 0.9 else None


def replayed(ledger: Ledger) -> Reading | None:
    """Q-learning from moves that it has kept, perhaps backward once an episode is over."""
    if ledger.width == 1 or not only_replays_besides(ledger):
        return None
    samples = _replays(ledger, ended=False)
    afterwards = Samples(ledger, samples.steps + 1, samples.made_at)
    for values in (MAX.value(samples), MAX.value(afterwards)):
        found = vote(samples, MAX, values)
        if found and found[1].mean() > 0.05:
            alpha, gamma = -found[0].on_old, snapped(found[0].on_future / -found[0].on_old)
            if alpha < 1 and not np.nan_to_num(ledger.new % 1).any():
                return None  # whole numbers, such as indices, fit now and then by chance
            if gamma_given(ledger, gamma) is None and _pays_in_full(ledger, alpha, gamma):
                findings = replayed_past_the_end(ledger, alpha, gamma)
                reading = Reading("q-learning", alpha, gamma, findings, is_of_values=True)
                return replace(reading, details=("from moves that it has kept",), alike=("dyna-q",))
    return None


def _replays(ledger: Ledger, ended: bool) -> Samples:
    """Each change, as if it were a replay of what its move did last."""
    last_made = _last_made(ledger, ledger.step, ledger.entry)
    chosen = (last_made >= 0) & (ledger.moves.ended[last_made] == ended)
    return Samples(ledger, ledger.step[chosen], last_made[chosen]).few(10 * MOST_SAMPLES)


def _pays_in_full(ledger: Ledger, alpha: float, gamma: float) -> bool:
    """Where rewards come only at the end, nothing else shows how it weighs them."""
    ends = _replays(ledger, ended=True)
    ends = ends.only(ends.reward != 0)
    targets = (ends.reward + gamma * future for future in (0, MAX.value(ends)))
    return len(ends) < 5 or any(
        ends.match(ends.old + alpha * (one - ends.old)).any() for one in targets
    )


def replayed_past_the_end(ledger: Ledger, alpha: float, gamma: float) -> tuple[Finding, ...]:
    ends = _replays(ledger, ended=True)
    right = ends.old + alpha * (ends.reward - ends.old)
    adds = ends.match(right + alpha * gamma * MAX.value(ends)) & ~ends.match(right)
    if len(set(ends.new[adds].tolist())) < 5:
        return ()
    at = adds.argmax()
    entry = entry_name(ledger, ledger.own_entry[ends.made_at[at]])
    expected, got = (f"{entry} = {text}" for text in apart(right[at], ends.new[at]))
    message = "It replays a move that ended an episode, and adds a value for what comes next."
    brief, numbers = "a replay adds a future after the end", {"expected": expected, "got": got}
    found = finding_at(ledger, ends.steps[at], "bootstraps-terminal", message, brief, **numbers)
    return (replace(found, fix=right_line(None)),)


def only_replays_besides(ledger: Ledger) -> bool:
    return bool((_last_made(ledger, ledger.step, ledger.entry) >= 0).mean() >= NEARLY_ALL)


def _last_made(ledger: Ledger, steps: Ints, entries: Ints) -> Ints:
    """The step at which each entry's move had last been made; −1 if it never had."""
    keys = np.append(-1, np.sort(ledger.own_entry * ledger.steps + np.arange(ledger.steps)))
    found = keys[keys.searchsorted(entries * ledger.steps + steps, "right") - 1]
    return np.where(found >= entries * ledger.steps, found % ledger.steps, -1)
