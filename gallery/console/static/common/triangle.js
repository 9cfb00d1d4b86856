// The triangle's geometry on a screen. Knows nothing of the page.
// A place is {entropy, redundancy}, as shares of log2 N; a point is [x, y], with y downwards.

export const CORNERS = ["repetition", "periodicity", "noise"];
// Where the three corners lie, in degrees clockwise from the right.
export const UPRIGHT = [270, 150, 30];
const TURNS = { ahead: 0, left: 90, behind: 180, right: 270 };

const direction = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));

export const pairs = (flat) => flat.flatMap((x, at) => (at % 2 ? [] : [[x, flat[at + 1]]]));

// Like a map held by someone who faces the camera: it is ahead, and its right is their left.
export const facingCamera = ([x, y]) => [-x, y];

// The even triangle that lies most like the one on the floor, for someone who faces the screen.
export function orientation(floor, screen) {
  if (!floor) return UPRIGHT;
  const seen = pairs(floor.corners).map(facingCamera);
  const likeness = (angles) =>
    angles.map(direction).reduce((sum, [x, y], i) => sum + x * seen[i][0] + y * seen[i][1], 0);
  const options = [120, -120].flatMap((step) =>
    Array.from({ length: 12 }, (_, n) => [0, 1, 2].map((i) => 30 * n + step * i)),
  );
  const best = options.reduce((one, other) => (likeness(other) > likeness(one) ? other : one));
  return best.map((angle) => (angle + TURNS[screen] + 360) % 360);
}

export class Triangle {
  // As large as fits, in the middle of the box.
  constructor(angles, { left, top, width, height }) {
    const unit = angles.map(direction);
    const [xs, ys] = [0, 1].map((axis) => unit.map((point) => point[axis]));
    const span = (values) => Math.max(...values) - Math.min(...values);
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const radius = Math.max(Math.min(width / span(xs), height / span(ys)), 1);
    this.centre = [left + width / 2 - radius * middle(xs), top + height / 2 - radius * middle(ys)];
    this.corners = unit.map(([x, y]) => [this.centre[0] + radius * x, this.centre[1] + radius * y]);
    this.side = radius * Math.sqrt(3);
    this.unit = unit;
  }

  point({ entropy, redundancy }) {
    const [a, b, c] = this.corners;
    return [0, 1].map((i) => a[i] + redundancy * (b[i] - a[i]) + entropy * (c[i] - a[i]));
  }

  // The nearest place in the triangle, and how many pixels away it is.
  nearest([x, y]) {
    const scale = 2 / (Math.sqrt(3) * this.side);
    const [dx, dy] = [x - this.centre[0], y - this.centre[1]];
    const weights = this.unit.map(([ux, uy]) => 1 / 3 + scale * (dx * ux + dy * uy));
    const [most, next] = [...weights].sort((a, b) => b - a);
    const excess = Math.max(most - 1, (most + next - 1) / 2, 0);
    const [, redundancy, entropy] = weights.map((w) => Math.min(Math.max(w - excess, 0), 1));
    const [px, py] = this.point({ entropy, redundancy });
    return { place: { entropy, redundancy }, away: Math.hypot(x - px, y - py) };
  }
}
