// Paints the triangle as a field of dots that looks the way it sounds: all alike towards
// repetition, in waves towards periodicity, and scattered towards noise.

const TINTS = [
  [255, 189, 112],
  [92, 220, 210],
  [255, 127, 174],
];

const rgb = (tint, alpha) => `rgb(${tint.join(" ")} / ${alpha})`;
// The same scatter at every redraw.
const chance = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;

function outline(pen, { corners }) {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.closePath();
}

export function paintBuffer(pen, triangle, width) {
  outline(pen, triangle);
  Object.assign(pen, { lineJoin: "round", lineWidth: 2 * width, strokeStyle: "#ffffff09" });
  pen.stroke();
}

// With nothing to tell one corner from another, for the study.
export function paintPlain(pen, triangle) {
  outline(pen, triangle);
  Object.assign(pen, { fillStyle: "#1a1928", strokeStyle: "#8b87a3", lineWidth: 1.5 });
  pen.fill();
  pen.stroke();
}

function paintDots(pen, triangle) {
  const rows = triangle.side > 500 ? 36 : 24;
  const gap = triangle.side / rows;
  for (let b = 1; b < rows; b++) {
    for (let c = 1; b + c < rows; c++) {
      const weights = [rows - b - c, b, c].map((steps) => steps / rows);
      const [, redundancy, entropy] = weights;
      const [dx, dy, size] = [1, 2, 3].map((n) => chance(b * 131 + c * 7.3 + n * 977) - 0.5);
      const [x, y] = triangle.point({ entropy, redundancy });
      const stray = gap * 1.25 * entropy ** 1.3;
      const wave = Math.cos(((rows - b) * Math.PI) / 2);
      const radius = gap * 0.095 * (1 + 1.15 * redundancy * wave + 2.3 * entropy * size);
      const tint = [0, 1, 2].map((i) => weights.reduce((sum, w, k) => sum + w * TINTS[k][i], 0));
      pen.fillStyle = rgb(tint, 0.26 + 0.7 * Math.max(...weights) ** 1.5);
      pen.beginPath();
      pen.arc(x + stray * dx, y + stray * dy, Math.max(radius, 0.5), 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

export function paintField(pen, triangle) {
  const { corners, side } = triangle;
  pen.save();
  outline(pen, triangle);
  pen.clip();
  pen.fillStyle = "#0e0d1a";
  pen.fill();
  corners.forEach((corner, i) => {
    pen.fillStyle = pen.createRadialGradient(...corner, 0, ...corner, side * 0.72);
    for (const at of [0, 0.25, 0.5, 0.75, 1]) {
      pen.fillStyle.addColorStop(at, rgb(TINTS[i], 0.42 * (1 - at) ** 2));
    }
    pen.fill();
  });
  paintDots(pen, triangle);
  pen.restore();
  corners.forEach((corner, i) => {
    const next = (i + 1) % 3;
    pen.strokeStyle = pen.createLinearGradient(...corner, ...corners[next]);
    pen.strokeStyle.addColorStop(0, rgb(TINTS[i], 0.9));
    pen.strokeStyle.addColorStop(1, rgb(TINTS[next], 0.9));
    pen.lineWidth = Math.max(side / 500, 1);
    pen.lineCap = "round";
    pen.beginPath();
    pen.moveTo(...corner);
    pen.lineTo(...corners[next]);
    pen.stroke();
  });
}
