"""What a session may do. A kiosk allows only what is listed here, whatever is added elsewhere."""

import math
from typing import NamedTuple

from gridtui.engine.speedup import Compiling
from gridtui.timeline.timeline import CHECKPOINT_BYTES


class Allowance(NamedTuple):
    trusted: bool = True
    compiling: Compiling = "background"
    top_speed: float = math.inf  # steps a second
    frame_rate: int = 30
    rest: float = 0  # idle time for each second of work
    last_episode: int = 10**9  # for a jump
    longest_jump: float = math.inf  # seconds
    most_interventions: float = math.inf  # in one run
    most_planning: int = 1000
    checkpoint_bytes: int = CHECKPOINT_BYTES  # for each run
    band_runs: int = 200
    band_episodes: int = 5000

    def allows(self, action: str) -> bool:
        name = action.removeprefix("app.").partition("(")[0]
        return self.trusted or name in VISITOR_ACTIONS


OWNER = Allowance()
KIOSK = Allowance(
    trusted=False,
    compiling="never",
    top_speed=2000,
    frame_rate=20,
    rest=4,
    last_episode=2000,
    longest_jump=30,
    most_interventions=300,
    most_planning=50,
    checkpoint_bytes=2 * 2**20,
    band_runs=10,
    band_episodes=200,
)

VISITOR_ACTIONS = frozenset(
    {
        *("toggle_play", "step", "finish_episode", "skip_episode", "go_to", "change_speed"),
        *("cancel", "restart", "switch", "pick_learner", "pick_world", "many_seeds"),
        *("toggle_policy", "next_view", "next_chart", "toggle_full_chart", "toggle_theme"),
        *("move_cursor", "toggle_cursor", "settings", "select", "adjust", "erase", "accept"),
        *("drive", "steer", "edit", "paint", "thin_wall", "wind", "undo", "race"),
        *("reward", "turn_arrows", "rotate", "point", "at_random", "improve"),
        *("go_to_episode", "go_to_step", "inspect", "next_move", "pick_setting"),
        *("scene", "forward", "back", "open_scene", "pick_cell", "gallery"),
        *("help", "glossary", "scroll", "turn", "close", "leave"),
    }
)
