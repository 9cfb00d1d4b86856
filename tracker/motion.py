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
    steady: tuple[float, float] = (0.0, 0.0)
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

    def remember(self, dt: float) -> None:
        """The body was seen well, so this velocity can be trusted."""
        share = min(1.0, dt / 0.2)
        x, y = self.steady
        self.steady = x + (self.vx - x) * share, y + (self.vy - y) * share

    def coast(self, dt: float, lasting_s: float) -> None:
        """It was seen badly or not at all, so fall back on the trusted velocity, which fades."""
        share, fading = min(1.0, dt / 0.15), math.exp(-dt / lasting_s)
        x, y = self.steady = self.steady[0] * fading, self.steady[1] * fading
        self.vx, self.vy = self.vx + (x - self.vx) * share, self.vy + (y - self.vy) * share

    def slow(self, share: float) -> None:
        self.vx, self.vy = self.steady = self.vx * share, self.vy * share
