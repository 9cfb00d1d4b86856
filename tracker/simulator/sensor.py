"""Turns exact depth into what a Kinect reports. Knows nothing of what is in the picture."""

import cv2
import numpy as np

from tracker.frames import Depth, Lens
from tracker.simulator.optics import Floats

BASELINE_M = 0.075
# One step of disparity is this many metres of depth, times the depth squared.
STEP = 0.0029
NOISE_STEPS = 0.45
# At 640 pixels across.
BLOTCH_PX, RAGGED_PX = 1.5, 0.9
NEAREST_M, FARTHEST_M = 0.5, 9.0
# How many standard deviations of luck a pixel needs to be lost, near and at the farthest.
LOST_NEAR, LOST_FAR = 3.2, 1.0


class Sensor:
    def __init__(self, lens: Lens, seed: int) -> None:
        self._lens, self._seed = lens, seed
        scale, shape = lens.width / 640, (2 * lens.height, 2 * lens.width)
        white = np.random.default_rng(seed).standard_normal(shape, np.float32)
        blotches = np.asarray(cv2.GaussianBlur(white, (0, 0), BLOTCH_PX * scale), np.float32)
        # A window on this, at a random place, is as good as fresh noise and costs nothing.
        self._noise = blotches / blotches.std()
        self._ragged = RAGGED_PX * scale * self._noise
        self._v, self._u = np.indices((lens.height, lens.width), np.float32)

    def sense(self, exact: Floats, dark: Floats, number: int) -> Depth:
        """`dark` is 1 where a surface returns nothing, and less where it only does at times."""
        height, width = exact.shape
        corners = np.random.default_rng((self._seed, number)).integers((height, width), size=(4, 2))
        across, down, error, luck = (np.s_[v : v + height, u : u + width] for v, u in corners)
        nearness = 1 / exact
        # The projector is beside the lens, so what it cannot reach is a shadow on one side.
        lit_from = self._u - (self._lens.fx * BASELINE_M) * nearness
        lost = lit_from < np.maximum.accumulate(lit_from, axis=1) - 0.5
        luck_needed = LOST_NEAR - (LOST_NEAR - LOST_FAR) / FARTHEST_M**2 * exact * exact - 9 * dark
        lost |= (self._noise[luck] > luck_needed) | (exact < NEAREST_M) | (exact > FARTHEST_M)
        steps = np.rint(nearness / STEP + NOISE_STEPS * self._noise[error])
        millimetres = (1000 / STEP / np.maximum(steps, 8) * ~lost).astype(np.uint16)
        u, v = self._u + self._ragged[across], self._v + self._ragged[down]
        ragged = cv2.remap(millimetres, u, v, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(ragged, np.uint16)
