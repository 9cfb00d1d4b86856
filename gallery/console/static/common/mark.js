// One glowing mark, for a visitor or a token. Its animations are made once and played again,
// so nothing piles up however long the page is open.

import { html } from "./dom.js";

// Neighbours contrast, since the mapper hands them out in this order.
const COLOURS = [
  "#ffd45e",
  "#5cb8ff",
  "#ff6b6b",
  "#6fe89a",
  "#c58cff",
  "#ff9d4d",
  "#4fe3e3",
  "#ff8ad4",
  "#c5ec5a",
  "#8c95ff",
  "#f4e9d8",
  "#2fbf9b",
];
const RIPPLE = [
  { transform: "scale(0.3)", opacity: 0.8 },
  { transform: "scale(1)", opacity: 0 },
];
const BEAT = [{ transform: "scale(1.22)" }, { transform: "scale(1)" }];
const LOCK = [
  { transform: "scale(1.7)", opacity: 0.4 },
  { opacity: 1 },
  { transform: "scale(1)", opacity: 0 },
];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const colour = (voice) => COLOURS[voice.colour % COLOURS.length];

export const animation = (element, frames, duration, easing = "ease-out") =>
  new Animation(new KeyframeEffect(element, frames, { duration, easing }));

export function replay(played, delay = 0) {
  played.effect.updateTiming({ delay });
  played.currentTime = 0;
  played.play();
}

export class Mark {
  #turn = 0;
  #melody = null;

  constructor(element, text = "") {
    const [lock, core] = [html("i", { class: "lock" }), html("i", { class: "core" }, text)];
    const rings = [0, 1].map(() => html("i", { class: "ring" }));
    element.classList.add("mark");
    element.append(...rings, lock, core);
    this.element = element;
    this.ripples = rings.map((ring) => animation(ring, RIPPLE, 620));
    this.beat = animation(core, BEAT, 260);
    this.lock = animation(lock, LOCK, 520);
  }

  sound(voice) {
    this.element.classList.toggle("sounding", Boolean(voice));
    if (voice) this.element.style.setProperty("--colour", colour(voice));
    else this.element.style.removeProperty("--colour");
  }

  pulse(delayS) {
    const delay = Math.max(delayS * 1000, 0);
    replay(this.beat, delay);
    if (!calm.matches) replay(this.ripples[this.#turn++ % this.ripples.length], delay);
  }

  // A ring closes on the mark when its voice takes up another melody.
  follow(melody) {
    const now = melody && `${melody.voice} ${melody.number}`;
    if (now && now !== this.#melody) {
      this.element.dataset.melody = now;
      if (this.lock.playState !== "running") replay(this.lock);
    }
    this.#melody = now;
  }
}

// Pulses whichever mark `markOf` gives for each note's voice.
export function pulseWithNotes(live, markOf) {
  live.on("notes", ({ notes }) => {
    if (!document.hidden) for (const [voice, delay] of notes.list) markOf(voice)?.pulse(delay);
  });
}
