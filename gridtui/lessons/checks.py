"""A scene's check value, by which a player can tell that a replay has come out differently."""

import hashlib
from collections.abc import Sequence

import numpy as np

from gridtui.judging.scores import DIVERGED
from gridtui.timeline import Frame


def check_value(frames: Sequence[Frame]) -> str:
    digest = hashlib.sha256()
    for frame in frames:
        position, table = frame.position, frame.known.written
        # Rounded, since machines may differ in the last digits of an exponential.
        size = np.abs(table[np.abs(table) < DIVERGED]).sum()
        digest.update(f"{position.step} {position.episodes} {position.state} {size:.6g}".encode())
        if frame.visits is not None:
            digest.update(frame.visits.astype("<i8").tobytes())
    return digest.hexdigest()[:8]
