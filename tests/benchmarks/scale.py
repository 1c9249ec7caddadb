"""Random mazes and slippery fields, from 20×20 to 200×200."""

import random
import tempfile
import tracemalloc
from pathlib import Path
from statistics import median

import gridtui
from gridtui.worlds.layout import Layout, format_layout
from tests.benchmarks.measure import command, cpu_share, latency, report, timed
from tests.support.terminal import Terminal


def corner_to_corner(side, tile=lambda: "."):
    letters = "S." + "".join(tile() for _ in range(side * side - 4)) + ".G"
    return tuple(letters[at : at + side] for at in range(0, side * side, side))


def maze(side):
    """A thin-wall maze with one way between any two cells, dug depth first."""
    rng = random.Random(side)
    cells = {(row, column) for row in range(side) for column in range(side)}
    east, south, unseen, trail = set(cells), set(cells), cells - {(0, 0)}, [(0, 0)]
    while trail:
        row, column = here = trail[-1]
        beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        if options := [cell for cell in beside if cell in unseen]:
            trail.append(there := rng.choice(options))
            unseen.remove(there)
            (east if there[0] == row else south).remove(min(here, there))
        else:
            trail.pop()
    by_row = [
        tuple(frozenset(c for c in range(side) if (row, c) in walls) for row in range(side))
        for walls in (east, south)
    ]
    return format_layout(Layout(corner_to_corner(side), True, *by_row))


def field(side):
    rng = random.Random(side)
    rows = corner_to_corner(side, lambda: rng.choices(".#H", (94, 5, 1))[0])
    return 'slip = 0.2\nmap = """\n' + "\n".join(rows) + '"""\n[tiles.H]\nreward = -5000'


def main():
    with tempfile.TemporaryDirectory() as folder:
        paths = {}
        for make in (maze, field):
            for side in (20, 32, 64, 200):
                paths[make, side] = path = Path(folder, f"{make.__name__}{side}.txt")
                path.write_text(make(side))
                gridtui.solve(path)
                seconds, _ = timed(lambda path=path: gridtui.solve(path))
                tracemalloc.start()
                gridtui.solve(path)
                peak = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
                label = f"{side}×{side} {make.__name__}, load and solve"
                report(f"{label}: time per cell", 1e6 * seconds / side**2, "µs")
                report(f"{label}: peak memory per cell", peak / side**2, "bytes")
            seconds, _ = command("solve", path, "--json")
            report(f"gridtui solve, 200×200 {make.__name__}", seconds, "s", most=3)

        for side in (32, 200):
            with Terminal(paths[maze, side], "--speed", 30) as terminal:
                terminal.wait_for("Step")
                report(
                    f"{side}×{side} maze opens in",
                    terminal.arrived_at - terminal.began,
                    "s",
                    most=1,
                )
                terminal.wait_for(r"Best (possible|average) +[\dr−e]")
                report(f"{side}×{side} maze, CPU at 30 steps a second", cpu_share(terminal, 4), "%")
                latency(terminal, ["space"], "paused")
                terminal.run_for(0.2)
                steps = range(terminal.count("Step") + 1, terminal.count("Step") + 51)
                delays = [latency(terminal, "n", f"Step {step:,} ") for step in steps]
                report(f"{side}×{side} maze, n to screen", 1e3 * median(delays), "ms")
                report(
                    f"{side}×{side} maze, an edit",
                    1e3 * latency(terminal, "x+", "wind +⇡|⇡1"),
                    "ms",
                )
