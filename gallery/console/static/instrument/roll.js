// A piano roll of the last seconds: the chosen voice bright, the others behind it.

import { sharpen } from "../common/dom.js";
import { colour } from "../common/mark.js";

const SHOWN_S = 8;
const LEAST_SEMITONES = 24;

export class Roll {
  chosen = 0;
  #notes = [];
  #running = false;
  #range = [55, 79];

  constructor(canvas, live) {
    this.paper = sharpen(canvas);
    new ResizeObserver(() => (this.paper = sharpen(canvas))).observe(canvas);
    live.on("notes", ({ notes, voices }) => {
      const now = performance.now() / 1000;
      this.#forget(now);
      for (const [id, delay, length, pitch] of notes.list) {
        const voice = voices.find((one) => one.id === id);
        if (voice) this.#notes.push({ id, start: now + delay, length, pitch, ink: colour(voice) });
      }
      if (!this.#running) requestAnimationFrame(() => this.#draw());
      this.#running = true;
    });
  }

  #forget(now) {
    this.#notes = this.#notes.filter((note) => note.start + note.length > now - SHOWN_S);
  }

  // Glides to hold every note, so that the picture never jumps.
  #fit() {
    const pitches = this.#notes.map((note) => note.pitch);
    const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
    const spare = Math.max(LEAST_SEMITONES - high + low, 4) / 2;
    const wanted = [low - spare, high + spare];
    this.#range = this.#range.map((now, i) => now + (wanted[i] - now) * 0.1);
    return this.#range;
  }

  #draw() {
    const now = performance.now() / 1000;
    const { pen, width, height } = this.paper;
    this.#forget(now);
    pen.clearRect(0, 0, width, height);
    this.#running = this.#notes.length > 0;
    if (!this.#running) return;
    const [low, high] = this.#fit();
    const thickness = Math.max(height / (high - low), 3);
    for (const bright of [false, true]) {
      pen.globalAlpha = bright ? 1 : 0.28;
      for (const { id, start, length, pitch, ink } of this.#notes) {
        if ((id === this.chosen) !== bright) continue;
        const x = width * (1 + (start - now) / SHOWN_S);
        const y = (height * (high - pitch)) / (high - low) - thickness / 2;
        pen.fillStyle = ink;
        pen.fillRect(x, y, Math.max((width * length) / SHOWN_S - 1, 2), thickness);
      }
    }
    requestAnimationFrame(() => this.#draw());
  }
}
