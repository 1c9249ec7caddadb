"""Shapes for pictures made of pixels. Each is how much of every pixel of a square it covers."""

import numpy as np

from gridtui.arrays import Floats

Vertex = tuple[float, float]  # x and y, from −1 to 1 across the square; y grows downwards

# Three dots wide and five high: each octal digit is a row.
_FONT = {
    **{"0": "75557", "1": "26227", "2": "71747", "3": "71717", "4": "55711", "5": "74717"},
    **{"6": "74757", "7": "71111", "8": "75757", "9": "75717", "+": "02720", "−": "00700"},
    **{"-": "00700", ".": "00002", "k": "45655", "M": "57755", "e": "25743"},
}


class Shapes:
    """With smooth edges, for a square of `size` pixels."""

    def __init__(self, size: int) -> None:
        self.size = size
        along = (np.arange(size) + 0.5) * 2 / size - 1
        self._x, self._y = np.meshgrid(along, along)

    def _within(self, distance: Floats, reach: float) -> Floats:
        return np.clip((reach - distance) * self.size / 2 + 0.5, 0, 1)

    def disc(self, radius: float) -> Floats:
        return self._within(np.hypot(self._x, self._y), radius)

    def ring(self, radius: float, thickness: float) -> Floats:
        return self.disc(radius) - self.disc(radius - thickness)

    def square(self, radius: float, rounding: float) -> Floats:
        x, y = (np.maximum(abs(axis) - radius + rounding, 0) for axis in (self._x, self._y))
        return self._within(np.hypot(x, y), rounding)

    def diamond(self, radius: float) -> Floats:
        return self._within(abs(self._x) + abs(self._y), radius)

    def stripes(self) -> Floats:
        """Diagonal ones, which run on into the next square."""
        return self._within(abs((self._x + self._y) % (2 / 3) - 1 / 3), 0.09)

    def star(self, radius: float) -> Floats:
        # Folded into half of one point, it has a single straight edge.
        fifth = 2 * np.pi / 5
        angle = abs((np.arctan2(self._x, -self._y) + fifth / 2) % fifth - fifth / 2)
        slope = np.radians(22)
        return self._within(
            np.hypot(self._x, self._y) * np.sin(angle + slope), radius * np.sin(slope)
        )

    def stroke(self, start: Vertex, end: Vertex, thickness: float) -> Floats:
        x, y = self._x - start[0], self._y - start[1]
        across, down = end[0] - start[0], end[1] - start[1]
        share = np.clip((x * across + y * down) / (across**2 + down**2), 0, 1)
        return self._within(np.hypot(x - share * across, y - share * down), thickness / 2)

    def chevron(self, y: float, rise: float) -> Floats:
        """It points up, or down if `rise` is negative."""
        tip = (0, y - rise / 2)
        left, right = (self.stroke(tip, (x, y + rise / 2), 0.09) for x in (-0.26, 0.26))
        return np.maximum(left, right)

    def digits(self, text: str, dot: int, y: float = 0) -> Floats:
        """Centred on `y`, in dots of so many pixels. Nothing, if it cannot be written."""
        cover = np.zeros((self.size, self.size))
        if not (text and set(text) <= set(_FONT) and 0 < 4 * len(text) * dot <= self.size):
            return cover
        rows = ["0".join(f"{int(_FONT[char][row]):03b}" for char in text) for row in range(5)]
        dots = np.kron([list(map(int, row)) for row in rows], np.ones((dot, dot)))
        height, width = dots.shape
        top, left = round(((1 + y) * self.size - height) / 2), (self.size - width) // 2
        cover[top : top + height, left : left + width] = dots
        return cover
