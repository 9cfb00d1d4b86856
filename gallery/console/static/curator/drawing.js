// The floor plan that is dragged. It draws a layout, {corners, masks}, and changes it in place.

import { ARROWS, clamp, draggable, svg } from "../common/dom.js";
import { caption, frame, outline } from "../common/plan.js";
import { CORNERS, facingCamera, pairs } from "../common/triangle.js";

const LAYERS = ["tracked", "gestures", "furniture"];
const STEP_M = 0.05;

const centimetres = (metres) => Math.round(metres * 100) / 100;
const middle = (points) =>
  [0, 1].map((i) => points.reduce((sum, p) => sum + p[i], 0) / points.length);

export class Drawing {
  #people = svg("g");
  #placers = [];

  constructor(plan, moved) {
    Object.assign(this, { plan, moved });
    // Safari ignores touch-action inside a drawing, and would scroll the page instead.
    const hold = (event) => event.target.closest("[tabindex]") && event.preventDefault();
    plan.addEventListener("touchmove", hold, { passive: false });
  }

  draw(layout, areas, names) {
    const shapes = areas.map(({ kind, outline: flat }) => ({ kind, points: pairs(flat) }));
    const floor = shapes.flatMap(({ kind, points }) => (kind === "tracked" ? points : []));
    const { unit, bounds, grid, camera } = frame(this.plan, [
      ...floor,
      ...layout.corners,
      ...layout.masks.flat(),
    ]);
    Object.assign(this, { unit, bounds });
    this.#placers = [];
    const [, level] = middle(layout.corners);
    this.corners = layout.corners.map((at, i) =>
      this.#corner(at, CORNERS[i], names, at[1] < level),
    );
    this.plan.replaceChildren(
      ...LAYERS.flatMap((layer) => shapes.filter(({ kind }) => kind === layer)).map(
        ({ kind, points }) => svg("polygon", { class: kind, points: outline(points) }),
      ),
      grid,
      ...camera,
      this.#polygon("triangle", layout.corners),
      ...layout.masks.flatMap((mask) => this.#mask(mask, layout)),
      this.#people,
      ...this.corners,
    );
    this.#place();
  }

  showPeople(visitors) {
    const dot = ({ x, y }) => {
      const [cx, cy] = facingCamera([x, y]);
      return svg("circle", { class: "visitor", cx, cy, r: 0.17 });
    };
    this.#people.replaceChildren(...visitors.map(dot));
  }

  #place() {
    for (const place of this.#placers) place();
  }

  #polygon(kind, points) {
    const polygon = svg("polygon", { class: kind });
    this.#placers.push(() => polygon.setAttribute("points", outline(points)));
    return polygon;
  }

  #pin(kind, where, ...children) {
    const reach = svg("circle", { class: "reach", r: 1.7 * this.unit });
    const pin = svg("g", { class: kind }, reach, ...children);
    this.#placers.push(() => pin.setAttribute("transform", `translate(${facingCamera(where())})`));
    return pin;
  }

  #corner(point, name, names, upper) {
    const spot = svg("circle", { class: "spot", r: 0.7 * this.unit });
    const label = caption(names[name], [0, (upper ? -1.5 : 1.6) * this.unit], this.unit);
    return this.#movable(
      this.#pin(`handle ${name}`, () => point, spot, label),
      [point],
      names[name],
    );
  }

  #mask(points, layout) {
    const grips = points.map((point) => {
      const grip = svg("circle", { class: "grip", r: 0.35 * this.unit });
      return this.#movable(
        this.#pin("", () => point, grip),
        [point],
        "Corner of an ignored area",
      );
    });
    const body = this.#movable(this.#polygon("mask", points), points, "Ignored area");
    const above = () => [middle(points)[0], Math.min(...points.map(([, y]) => y)) - this.unit];
    const cross = this.#pin("remove", above, caption("remove", [0, 0], 0.9 * this.unit));
    const remove = () => {
      layout.masks.splice(layout.masks.indexOf(points), 1);
      this.moved(true);
    };
    cross.addEventListener("click", remove);
    body.addEventListener("keydown", ({ key }) => key === "Delete" && remove());
    return [cross, body, ...grips];
  }

  // Dragging `element`, or pressing arrows on it, shifts `points` together, within the plan.
  #movable(element, points, label) {
    const shift = (from, by) => {
      const { left, right, top, bottom } = this.bounds;
      const [x, y] = facingCamera(middle(from));
      const [dx, dy] = facingCamera([
        clamp(by[0], left - x, right - x),
        clamp(by[1], top - y, bottom - y),
      ]);
      from.forEach(([px, py], i) =>
        points[i].splice(0, 2, centimetres(px + dx), centimetres(py + dy)),
      );
      this.#place();
      this.moved(false);
    };
    const onPlan = ({ clientX, clientY }) =>
      new DOMPoint(clientX, clientY).matrixTransform(this.plan.getScreenCTM().inverse());
    let start, from;
    draggable(element, {
      grab: (event) => ([start, from] = [onPlan(event), structuredClone(points)]),
      move: (event) => shift(from, [onPlan(event).x - start.x, onPlan(event).y - start.y]),
    });
    element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      shift(
        structuredClone(points),
        ARROWS[event.key].map((way) => way * STEP_M),
      );
    });
    for (const [name, value] of Object.entries({
      tabindex: 0,
      role: "button",
      "aria-label": label,
    })) {
      element.setAttribute(name, value);
    }
    return element;
  }
}
