"""Short names for NumPy's array types."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Element = TypeVar("Element", bound=np.generic)
Number = TypeVar("Number", np.float64, np.int64)
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """As `np.unique`, which would hold up the first frame by loading `numpy.ma`."""
    ordered = np.sort(values)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]
