// A mark for each voice that the page does not hold a token for.

import { html, write } from "./dom.js";
import { Mark, animation, replay } from "./mark.js";
import { put } from "./stage.js";

const CUE = [
  { opacity: 0 },
  { opacity: 1, offset: 0.06 },
  { opacity: 1, offset: 0.8 },
  { opacity: 0 },
];
const CUE_MS = 2400;

export class Crowd {
  marks = new Map();

  // `cued` hears each gesture's name, and the mark of whoever made it.
  constructor(stage, cued = () => {}) {
    Object.assign(this, { stage, cued });
    stage.addEventListener("laid", () => this.marks.forEach((mark) => this.#place(mark)));
  }

  #place(mark) {
    put(mark.element, this.stage.triangle.point(mark.voice));
  }

  #add(voice) {
    const mark = new Mark(html("div", { class: voice.kind, "data-voice": voice.id }));
    mark.caption = html("span", { class: "caption" });
    mark.cue = html("span", { class: "cue" });
    mark.showCue = animation(mark.cue, CUE, CUE_MS, "linear");
    mark.showCue.onfinish = () => (mark.element.style.zIndex = "");
    mark.voice = voice;
    mark.element.append(mark.caption, mark.cue);
    this.#place(mark);
    this.stage.element.append(mark.element);
    this.marks.set(voice.id, mark);
    return mark;
  }

  show(voices, wording) {
    for (const [id, mark] of this.marks) {
      if (voices.some((voice) => voice.id === id)) continue;
      mark.element.remove();
      this.marks.delete(id);
    }
    for (const voice of voices) {
      const mark = this.marks.get(voice.id) ?? this.#add(voice);
      if (voice.cue && voice.cue_count !== mark.voice.cue_count) {
        write(mark.cue, wording.gestures[voice.cue]);
        mark.element.style.zIndex = 1;
        replay(mark.showCue);
        this.cued(voice.cue, mark);
      }
      mark.voice = voice;
      mark.sound(voice);
      // Someone who has left gives up their turn, but is not waiting for another.
      const waiting = voice.waiting && voice.volume > 0;
      mark.element.classList.toggle("waiting", waiting);
      mark.element.classList.toggle("faint", !voice.volume);
      write(mark.caption, waiting ? wording.room.waiting : "");
      this.#place(mark);
    }
  }
}
