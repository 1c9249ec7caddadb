"""Policies: reading one off a table, following it, and evaluating it exactly."""

import math
from collections import defaultdict
from functools import reduce

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.worlds import Stage

# Up to this many states, a dense solve is over before SciPy would have loaded.
FEW_STATES = 400

Graph = dict[int, list[int]]


def best_values(table: Floats, offered: Flags) -> Floats:
    """Each state's highest entry among the moves on offer."""
    # Column by column: NumPy is slow along a short last axis.
    best: Floats = reduce(np.maximum, np.where(offered, table, -np.inf).T)
    return best


def best_actions(table: Floats, offered: Flags) -> Flags:
    """The greedy moves of each state: several, where they tie."""
    greedy: Flags = offered & (table == best_values(table, offered)[:, None])
    return greedy


def action_values(stage: Stage, values: Floats, gamma: float) -> Floats:
    """One step of lookahead: Σ p·(r + γ·V(s′)) for each state and action."""
    lookahead = stage.mean_reward.copy()
    for luck, landings in zip(stage.luck, stage.landings_by_luck, strict=True):
        lookahead += (gamma * luck.chance * values).take(landings)
    return lookahead


def evaluate(stage: Stage, policy: Floats, pay: Floats, gamma: float, states: Ints) -> Floats:
    """Solve V = pay + γ·P·V over `states`, with V = 0 everywhere else."""
    size = len(states)
    place = np.full(len(pay), -1)
    place[states] = np.arange(size)
    rows, actions = np.nonzero(policy[states])
    columns = place[stage.dynamics.next_state[states[rows], actions]]
    weights = gamma * policy[states[rows], actions][:, None] * stage.dynamics.chance
    inside = columns >= 0
    entries = np.broadcast_to(rows[:, None], columns.shape)[inside], columns[inside]

    values = np.zeros(len(pay))
    if size <= FEW_STATES:
        system = np.eye(size)
        np.subtract.at(system, entries, weights[inside])
        values[states] = np.linalg.solve(system, pay[states])
    else:
        from scipy.sparse import csc_array, eye_array
        from scipy.sparse.linalg import splu

        sparse = eye_array(size, format="csc") - csc_array((weights[inside], entries), (size, size))
        # The diagonal dominates and most moves can be undone: no pivoting, and sparse factors.
        tuning = {"diag_pivot_thresh": 0, "panel_size": 2, "options": {"SymmetricMode": True}}
        values[states] = splu(sparse, "MMD_AT_PLUS_A", **tuning).solve(pay[states])
    return values


def follow(stage: Stage, chosen: Flags, limit: float = math.inf) -> Graph:
    """Each state that the chosen moves can lead to from the start, with where they lead next."""
    graph: Graph = {}
    frontier = stage.starts.tolist()
    landings, ends = stage.dynamics.next_state, stage.ends
    while frontier and len(graph) <= limit:
        state = frontier.pop()
        if state not in graph and not ends[state]:
            graph[state] = leads_to = []
            for action, is_chosen in enumerate(chosen[state].tolist()):
                if is_chosen:
                    leads_to += landings[state, action].tolist()
            frontier += leads_to
    return graph


def always_leaves(graph: Graph) -> bool:
    """Whether there is a way out of the graph from each of its states."""
    sources = defaultdict(list)
    for state, leads_to in graph.items():
        for next_state in leads_to:
            sources[next_state].append(state)
    frontier = [state for state in sources if state not in graph]
    leaving: set[int] = set()
    while frontier:
        fresh = set(sources.get(frontier.pop(), ())) - leaving
        leaving |= fresh
        frontier += fresh
    return len(leaving) == len(graph)


def expected_steps(stage: Stage, chosen: Flags, graph: Graph | None = None) -> float:
    """Steps from the start, with ties split evenly. Infinite if the policy may never finish."""
    graph = follow(stage, chosen) if graph is None else graph
    if len(stage.starts) == 1 and all(len(leads_to) == 1 for leads_to in graph.values()):
        (last,) = next(reversed(graph.values()))
        return math.inf if last in graph else float(len(graph))
    return _from_start(stage, chosen, graph, np.ones(chosen.shape), 1.0)


def expected_return(stage: Stage, chosen: Flags, gamma: float) -> float:
    """The start's value, with ties split evenly. Infinite if, undiscounted, it may never end."""
    return _from_start(stage, chosen, follow(stage, chosen), stage.mean_reward, gamma)


def _from_start(stage: Stage, chosen: Flags, graph: Graph, pay: Floats, gamma: float) -> float:
    if gamma == 1 and not always_leaves(graph):
        return math.inf
    policy = chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
    totals = evaluate(stage, policy, (policy * pay).sum(axis=1), gamma, np.array(sorted(graph)))
    return float(f"{totals[stage.starts].mean():.12g}")
