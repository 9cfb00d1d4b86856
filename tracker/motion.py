"""Where something is on the floor and how it moves: a Kalman filter with a steady velocity."""

import math
from dataclasses import dataclass

ERROR_M, WALK_M_S = 0.04, 1.0
# How freely people change their velocity, in square metres per cubed second.
AGILITY = 1.5


@dataclass(slots=True)
class Motion:
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0
    # Variances, the same for x and y: of place, of place with velocity, of velocity.
    doubt: tuple[float, float, float] = (ERROR_M**2, 0.0, WALK_M_S**2)

    @property
    def place(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)

    def predict(self, dt: float) -> None:
        self.x, self.y = self.x + self.vx * dt, self.y + self.vy * dt
        place, both, speed = self.doubt
        self.doubt = (
            place + 2 * both * dt + speed * dt**2 + AGILITY * dt**3 / 3,
            both + speed * dt + AGILITY * dt**2 / 2,
            speed + AGILITY * dt,
        )

    def correct(self, dx: float, dy: float, error: float) -> None:
        """It was measured to be so far from where it was predicted."""
        place, both, speed = self.doubt
        total = place + error**2
        dx, dy = dx / total, dy / total
        self.x, self.y = self.x + place * dx, self.y + place * dy
        self.vx, self.vy = self.vx + both * dx, self.vy + both * dy
        kept = 1 - place / total
        self.doubt = (place * kept, both * kept, speed - both**2 / total)

    def slow(self, share: float) -> None:
        self.vx, self.vy = self.vx * share, self.vy * share
