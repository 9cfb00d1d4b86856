// Pieces of a floor plan, in metres, drawn as someone who faces the camera would hold it.

import { svg } from "./dom.js";
import { facingCamera } from "./triangle.js";

const MARGIN_M = 0.8;

export const outline = (points) => points.map(facingCamera).join(" ");

// Drawn large and scaled down, since browsers will not set type a fraction of a pixel high.
export function caption(text, [x, y], size, kind = "") {
  const transform = `translate(${x} ${y}) scale(${size / 16})`;
  return svg("text", { class: kind, transform, "font-size": 16 }, text);
}

// Frames `points` and the camera. Gives the grid and the camera, and a size for things to touch.
export function frame(plan, points) {
  const seen = [[0, 0], ...points].map(facingCamera);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = seen.map((point) => point[axis]);
    return [Math.min(...values) - MARGIN_M, Math.max(...values) + MARGIN_M];
  });
  plan.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
  const unit = Math.max(right - left, bottom - top) / 26;
  const metres = (from, to) =>
    Array.from({ length: Math.floor(to) - Math.ceil(from) + 1 }, (_, n) => Math.ceil(from) + n);
  const lines = [
    ...metres(left, right).map((x) => `M${x} ${top}V${bottom}`),
    ...metres(top, bottom).map((y) => `M${left} ${y}H${right}`),
  ];
  const body = "M-.7-.5h1.4v.6h-.45l.2.4h-.9l.2-.4h-.45z";
  return {
    unit,
    bounds: { left, right, top, bottom },
    grid: svg("path", { class: "grid", d: lines.join("") }),
    camera: [
      svg("path", { class: "camera", d: body, transform: `scale(${unit})` }),
      caption("camera", [0, -1.2 * unit], 0.9 * unit),
    ],
  };
}
