// A picture of each gesture, as in a mirror: the visitor's left arm is on the left.

import { html, svg } from "./dom.js";

// What the left arm and the right arm do.
export const GESTURES = {
  double_tempo: ["out", "still"],
  halve_tempo: ["in", "still"],
  change_instrument: ["out", "out"],
  off_beat: ["out", "in"],
  triple_tempo: ["still", "out"],
  third_tempo: ["still", "in"],
  reset_tempo: ["in", "in"],
  keep: ["still", "slowly"],
};
// Degrees from hanging straight down: where the arm ends, and where it has been.
const MOVES = { still: [10], out: [90, 10], in: [10, 90], slowly: [10, 90, 63, 37] };
const SHOULDER = [6, 27];
const ARM = 31;

function reach(degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return [SHOULDER[0] + length * Math.sin(angle), SHOULDER[1] + length * Math.cos(angle)];
}

const limb = (degrees, kind) =>
  svg("path", { class: kind, d: `M${SHOULDER} L${reach(degrees, ARM)}` });

function arrow(move) {
  const [from, to] = move === "out" ? [28, 78] : [78, 28];
  const radius = ARM + 9;
  const behind = to + (move === "out" ? -8 : 8);
  const arc = `M${reach(from, radius)} A${radius} ${radius} 0 0 ${+(to < from)} ${reach(to, radius)}`;
  const head = `M${reach(behind, radius - 4)} L${reach(to, radius)} L${reach(behind, radius + 4)}`;
  return [
    svg("path", { class: `arrow ${move}`, d: arc }),
    svg("path", { class: "arrow", d: head }),
  ];
}

function arm(move, side) {
  const [now, ...before] = MOVES[move];
  return svg(
    "g",
    { transform: `scale(${side} 1)` },
    ...before.map((degrees) => limb(degrees, "ghost")),
    limb(now, before.length ? "moving" : "limb"),
    ...(before.length ? arrow(move) : []),
  );
}

export function gestureCard(name) {
  const [left, right] = GESTURES[name];
  const figure = svg(
    "svg",
    { viewBox: "-52 0 104 92", "aria-hidden": true },
    svg("circle", { cy: 11, r: 7.5 }),
    svg("path", { class: "trunk", d: "M0 29V52" }),
    svg("path", { class: "limb", d: "M-3 54-6 87M3 54 6 87" }),
    arm(left, -1),
    arm(right, 1),
  );
  const words = html(
    "figcaption",
    {},
    html("b", { "data-word": `gestures.${name}` }),
    html("span", { "data-word": `how.${name}` }),
  );
  return html("figure", { class: "gesture", "data-gesture": name }, figure, words);
}
