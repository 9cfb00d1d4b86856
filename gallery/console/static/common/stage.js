// The triangle on a page: it fills its element less the padding, and names its corners.

import { html, sharpen } from "./dom.js";
import { paintBuffer, paintField, paintPlain } from "./field.js";
import { CORNERS, Triangle, UPRIGHT } from "./triangle.js";

export function put(element, [x, y]) {
  element.style.transform = `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px)`;
}

export const cornerName = (name) =>
  html(
    "p",
    {},
    html("b", { "data-word": `corners.${name}` }),
    html("span", { "data-word": `corners.${name}_detail` }),
  );

export const lies = ([, down]) => (down < -0.1 ? "above" : down > 0.1 ? "below" : "level");

const label = (name) => html("div", { class: `corner ${name}` }, cornerName(name));

export class Stage extends EventTarget {
  #angles = UPRIGHT;

  constructor(element, { plain = false, buffered = false } = {}) {
    super();
    Object.assign(this, { element, plain, buffered });
    this.canvas = html("canvas", { "aria-hidden": true });
    this.labels = plain ? [] : CORNERS.map(label);
    element.prepend(this.canvas, ...this.labels);
    this.#lay();
    new ResizeObserver(() => this.#lay()).observe(element);
  }

  turn(angles) {
    if (String(angles) === String(this.#angles)) return;
    this.#angles = angles;
    this.#lay();
  }

  // How far beyond an edge a token still counts as on it, in pixels.
  get buffer() {
    return Math.max(this.triangle.side * 0.05, 22);
  }

  pointer({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #lay() {
    const { pen, width, height } = sharpen(this.canvas);
    const style = getComputedStyle(this.element);
    const [left, right, top, bottom] = ["Left", "Right", "Top", "Bottom"].map((side) =>
      parseFloat(style[`padding${side}`]),
    );
    const box = { left, top, width: width - left - right, height: height - top - bottom };
    this.triangle = new Triangle(this.#angles, box);
    if (this.buffered) paintBuffer(pen, this.triangle, this.buffer);
    (this.plain ? paintPlain : paintField)(pen, this.triangle);
    this.element.style.setProperty("--side", `${this.triangle.side}px`);
    this.element.style.setProperty("--centre-x", `${this.triangle.centre[0]}px`);
    this.element.style.setProperty("--centre-y", `${this.triangle.centre[1]}px`);
    this.labels.forEach((element, i) => {
      const [across] = this.triangle.unit[i];
      put(element, this.triangle.corners[i]);
      element.dataset.lies = lies(this.triangle.unit[i]);
      element.dataset.side = across < -0.1 ? "left" : across > 0.1 ? "right" : "middle";
    });
    this.dispatchEvent(new Event("laid"));
  }
}
