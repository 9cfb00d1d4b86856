// The floor triangle's measurements, for someone with a tape measure.

import { $, html, svg, write } from "../common/dom.js";
import { navigation, sentence } from "../common/frame.js";
import { Live } from "../common/live.js";
import { caption, frame, outline } from "../common/plan.js";
import { CORNERS, facingCamera, pairs } from "../common/triangle.js";

const metres = (value) => `${Math.abs(value).toFixed(2)} m`;
const sides = (corners) => corners.map((corner, i) => [corner, corners[(i + 1) % 3]]);
const length = ([[ax, ay], [bx, by]]) => Math.hypot(ax - bx, ay - by);

function draw(corners, names) {
  const { unit, bounds, grid, camera } = frame($("#plan"), corners);
  const seen = corners.map(facingCamera);
  const offsets = seen.map(([x, y]) => `M0 ${y}H${x}`).join("");
  const centre = [0, 1].map((i) => seen.reduce((sum, point) => sum + point[i] / 3, 0));
  const beside = ([a, b]) => {
    const out = centre.map((value, i) => (a[i] + b[i]) / 2 - value);
    const clear = [2.4 * unit, unit];
    return out.map((value, i) => centre[i] + value * (1 + clear[i] / Math.hypot(...out)));
  };
  $("#plan").replaceChildren(
    grid,
    svg("path", { class: "line", d: `M0 0V${bounds.bottom}${offsets}` }),
    svg("polygon", { class: "triangle", points: outline(corners) }),
    ...camera,
    ...sides(seen).map((side) => caption(metres(length(side)), beside(side), unit, "length")),
    ...seen.flatMap(([cx, cy], i) => [
      svg("circle", { class: `spot ${CORNERS[i]}`, cx, cy, r: unit / 2.5 }),
      caption(names[CORNERS[i]], [cx, cy + (cy < centre[1] ? -1.1 : 1.2) * unit], unit, CORNERS[i]),
    ]),
  );
}

function row([x, y], name, names) {
  const along = `${metres(y)}${y < 0 ? " behind" : ""}`;
  const aside = Math.abs(x) < 0.005 ? "on the line" : `${metres(x)} ${x > 0 ? "left" : "right"}`;
  const cells = [names[name], along, aside, metres(Math.hypot(x, y))];
  return html("tr", { class: name }, ...cells.map((cell) => html("td", {}, cell)));
}

navigation("/curator");
$("#print").onclick = () => print();
const live = new Live("curator");
sentence(live);
live.on("triangle room wording", ({ triangle, room: { mount }, wording }) => {
  if (!triangle) return;
  const corners = pairs(triangle.corners);
  const around = sides(corners).reduce((sum, side) => sum + length(side), 0);
  const fitted =
    " This triangle was fitted, and may yet move: before you tape it, press “Pin the triangle here” in the console.";
  draw(corners, wording.corners);
  $("#corners").replaceChildren(...corners.map((at, i) => row(at, CORNERS[i], wording.corners)));
  write(
    $("#tape"),
    `The three sides take ${metres(around)} of tape.${triangle.fitted ? fitted : ""}`,
  );
  const hangs =
    mount &&
    `Measured with the camera ${metres(mount.height)} up, looking ${mount.pitch.toFixed(0)}° down.`;
  write(
    $("#mount"),
    hangs ?? "No camera has found the floor, so these measurements are only an example.",
  );
});
