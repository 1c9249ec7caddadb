"""A watched run. Any moment of it can be shown again, as an immutable `Frame`."""

from gridtui.timeline.frame import Frame
from gridtui.timeline.script import Edit, Follow, Intervention, Steer, Tune
from gridtui.timeline.timeline import Timeline

__all__ = ["Edit", "Follow", "Frame", "Intervention", "Steer", "Timeline", "Tune"]
