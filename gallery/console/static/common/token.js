// A token that is moved by mouse, finger or keyboard. Out of the triangle it rests in the tray.

import { ARROWS, draggable, html } from "./dom.js";
import { Mark } from "./mark.js";
import { put } from "./stage.js";

const STEP = 0.04;
const FINE_STEP = 0.008;
// Less than this is a tap, which must not shift a melody that someone has just found.
const TAP_PX = 3;

export class Token {
  place = { entropy: 1 / 3, redundancy: 1 / 3 };
  inside = false;
  #held = null;

  // `moved` is called whenever `place` or `inside` changes.
  constructor(stage, tray, text, moved) {
    Object.assign(this, { stage, moved });
    this.home = tray.appendChild(html("span", { class: "home" }));
    this.element = stage.element.appendChild(html("button", { class: "token", type: "button" }));
    this.mark = new Mark(this.element, text);
    let offset, from;
    draggable(this.element, {
      grab: (event) => {
        from = stage.pointer(event);
        offset = this.#resting().map((value, i) => value - from[i]);
        this.element.focus({ preventScroll: true });
      },
      move: (event) => {
        const at = stage.pointer(event);
        if (!this.#held && Math.hypot(at[0] - from[0], at[1] - from[1]) < TAP_PX) return;
        this.#drag(at.map((value, i) => value + offset[i]));
      },
      drop: () => {
        this.#held = null;
        this.draw();
      },
    });
    stage.addEventListener("laid", () => this.draw());
  }

  #resting() {
    if (this.inside) return this.stage.triangle.point(this.place);
    const { x, y, width, height } = this.home.getBoundingClientRect();
    return this.stage.pointer({ clientX: x + width / 2, clientY: y + height / 2 });
  }

  #drag(point) {
    const { place, away } = this.stage.triangle.nearest(point);
    this.#held = point;
    this.set(away <= this.stage.buffer, place);
  }

  set(inside, place = this.place) {
    this.inside = inside;
    if (inside) this.place = place;
    this.moved();
    this.draw();
  }

  // True if the key was one of the token's own. Arrows stop at the edges.
  press({ key, shiftKey }) {
    const { triangle } = this.stage;
    if (key in ARROWS && this.inside) {
      const step = triangle.side * (shiftKey ? FINE_STEP : STEP);
      const point = triangle.point(this.place).map((value, i) => value + step * ARROWS[key][i]);
      this.set(true, triangle.nearest(point).place);
    } else if (key in ARROWS) this.set(true);
    else if (key === "Enter") this.set(!this.inside);
    else if (key === "Delete" || key === "Backspace") this.set(false);
    else return false;
    return true;
  }

  draw() {
    this.element.classList.toggle("held", Boolean(this.#held));
    this.element.classList.toggle("inside", this.inside);
    put(this.element, (!this.inside && this.#held) || this.#resting());
  }
}

// The voice that the mapper made of one of this page's tokens.
export const voiceOf = ({ voices, channels }, id) =>
  voices?.find((voice) => voice.sender === "console" && voice.owner === channels?.[id]);
