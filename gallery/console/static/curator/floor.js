// Setting the triangle and the masks. Edits are a draft until kept, and the last Keep can be undone.

import { attempt, oneAtATime, post, say } from "../common/api.js";
import { $, html, write } from "../common/dom.js";
import { CORNERS, pairs } from "../common/triangle.js";
import { Drawing } from "./drawing.js";

const NAMES = [...CORNERS, "masks", "calibration"].map((name) => `floor.${name}`);
const SQUARE = [
  [-0.6, -0.6],
  [0.6, -0.6],
  [0.6, 0.6],
  [-0.6, 0.6],
];
const MOST_MASKS = 32;

const toCentimetres = (point) => point.map((metres) => +metres.toFixed(2));

export function floor(live) {
  let layout = null;
  // While there is a draft: the corners that it began with.
  let began = null;
  // After a Keep: the console's floor changes from before it.
  let before = null;
  const drawing = new Drawing($("#plan"), edited);
  const calibration = () => live.parts.room.mount?.calibration ?? live.parts.floor.calibration;

  const warn = oneAtATime(async () => {
    const reachable = await post("/api/floor/check", layout);
    drawing.corners.forEach((pin, i) => pin.classList.toggle("unreachable", !reachable[i]));
    const names = CORNERS.filter((_, i) => !reachable[i]).map((n) => live.parts.wording.corners[n]);
    const advice = "Move it to free floor where people are seen.";
    write(
      $("#unreachable"),
      names.length ? `Nobody can reach “${names.join("” or “")}”. ${advice}` : "",
    );
  });

  function offer() {
    $("#decide").hidden = !began && !before;
    $("#keep").hidden = !began;
    // With no camera, the triangle is only an example.
    const { triangle, room } = live.parts;
    $("#pin").hidden = $("#fitted").hidden = Boolean(began) || !(triangle?.fitted && room.mount);
    write($("#draft"), began ? "Not in use yet" : "Kept");
  }

  function draw() {
    drawing.draw(layout, live.parts.room.areas, live.parts.wording.corners);
    warn();
  }

  function follow() {
    const { triangle, floor: kept } = live.parts;
    if (!began && triangle) {
      // Masks from another calibration lie in the wrong place, and the mapper ignores them.
      const masks = ["", calibration()].includes(kept.calibration) ? kept.masks : [];
      layout = { corners: pairs(triangle.corners), masks: structuredClone(masks) };
      draw();
    }
    offer();
  }

  function edited(redraw) {
    began ??= live.parts.triangle ?? {};
    offer();
    if (redraw) draw();
    else warn();
  }

  async function keep(corners) {
    const points = corners?.map(toCentimetres) ?? [null, null, null];
    const values = [...points, layout.masks, calibration()];
    const earlier = Object.entries(live.parts.changes).filter(([name]) => NAMES.includes(name));
    await post("/api/settings", {
      values: Object.fromEntries(NAMES.map((n, i) => [n, values[i]])),
    });
    [began, before] = [null, Object.fromEntries(earlier)];
    follow();
  }

  const withLayout = (action) =>
    attempt(async () => (layout ? action() : say("There is no floor plan yet. Wait a moment.")));

  // A triangle that was fitted and not moved stays fitted, and so makes way for a new mask.
  $("#keep").onclick = withLayout(() => {
    const untouched = began.fitted && String(layout.corners) === String(began.corners);
    return keep(untouched ? null : layout.corners);
  });
  $("#pin").onclick = withLayout(() => keep(layout.corners));
  $("#fit").onclick = withLayout(() => keep(null));
  $("#undo").onclick = attempt(async () => {
    if (!began) await post("/api/settings", { values: before, reset: NAMES });
    began = before = null;
    follow();
  });
  $("#mask").onclick = withLayout(() => {
    if (layout.masks.length >= MOST_MASKS) return say(`There can be at most ${MOST_MASKS} areas.`);
    const [x, y] = [0, 1].map((i) =>
      layout.corners.reduce((sum, corner) => sum + corner[i] / 3, 0),
    );
    layout.masks.push(SQUARE.map(([dx, dy]) => toCentimetres([x + dx, y + dy])));
    edited(true);
  });

  function stand(corner) {
    const { visitors } = live.parts;
    if (!visitors.length) return say("The camera sees nobody. Stand where people are seen.");
    if (visitors.length > 1)
      return say(`The camera sees ${visitors.length} people. Stand there alone.`);
    layout.corners[corner] = toCentimetres([visitors[0].x, visitors[0].y]);
    edited(true);
  }

  const button = (name, i) =>
    html("button", {
      class: `button ${name}`,
      "data-word": `corners.${name}`,
      onclick: withLayout(() => stand(i)),
    });
  $("#stand").append(...CORNERS.map(button));
  live.on("triangle floor room wording", follow);
  live.on("visitors", ({ visitors }) => drawing.showPeople(visitors));
}
