"""What every source gives the tracker. Knows nothing of devices or files."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Depth = NDArray[np.uint16]


@dataclass(frozen=True)
class Lens:
    """A pinhole camera, in pixels, and the size of one step of depth."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    unit_m: float = 0.001


@dataclass(frozen=True)
class Frame:
    """Never mirrored. `t` is in seconds and only rises; a depth of 0 means no reading."""

    t: float
    depth: Depth
    lens: Lens
