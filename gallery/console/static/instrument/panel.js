// The chosen token's controls. Each reads one thing from the token, and writes it back.

import { Control } from "../common/control.js";
import { html } from "../common/dom.js";
import { newSeed } from "./rack.js";

const field = (name, parse = (value) => value) => ({
  read: (token) => token.sound[name],
  write: (token, value) => (token.sound[name] = parse(value)),
});

const descriptions = ({ instruments, speeds }, usualPir) => ({
  on: {
    label: "On",
    key: "M",
    kind: "bool",
    read: (token) => token.on,
    write: (token, on) => (token.on = on),
  },
  off_beat: { label: "Off-beat", key: "O", kind: "bool", ...field("off_beat") },
  octave: {
    label: "Register",
    key: "R",
    kind: "int",
    ge: -2,
    le: 2,
    ...field("octave"),
    spell: (octave) => ["lowest", "low", "middle", "high", "highest"][octave + 2],
  },
  speed: {
    label: "Speed",
    key: "F",
    kind: "int",
    ge: 0,
    le: speeds.length - 1,
    spell: (at) => `× ${speeds[at].join("/").replace(/\/1$/, "")}`,
    read({ sound }) {
      const gaps = speeds.map(([up, down]) => Math.abs(up / down - sound.faster / sound.slower));
      return gaps.indexOf(Math.min(...gaps));
    },
    write: ({ sound }, at) => ([sound.faster, sound.slower] = speeds[at]),
  },
  volume: { label: "Volume", key: "V", kind: "float", ge: 0, le: 1, ...field("volume") },
  pir: {
    label: "PIR",
    key: "P",
    kind: "float",
    ge: 0,
    le: 1,
    ...field("pir"),
    help: "Predictive information rate, from the least to the most that this place allows",
    read: ({ sound }) => (sound.pir < 0 ? usualPir() : sound.pir),
  },
  instrument: {
    label: "Instrument",
    key: "I",
    kind: "choice",
    ...field("instrument", Number),
    choices: instruments.map((name, at) => [at, name]),
  },
});

export class Panel {
  token = null;

  constructor(element, live, changed) {
    const usualPir = () => live.parts.controls["music.pir"].value;
    this.controls = Object.entries(descriptions(live.parts.choices, usualPir)).map(
      ([name, about]) =>
        new Control(name, about, (value) => {
          about.write(this.token, value);
          changed();
        }),
    );
    this.reseed = () => {
      this.token.sound.seed = newSeed();
      changed();
    };
    const title = "The same place, with other notes";
    const attributes = { class: "button", title, onclick: this.reseed };
    const button = html("button", attributes, "New melody", html("kbd", {}, "N"));
    element.append(...this.controls.map((control) => control.element), button);
    this.element = element;
  }

  // Without a token, a visitor has been chosen, who is not ours to control.
  show(token) {
    this.token = token;
    this.element.disabled = !token;
    if (token) for (const control of this.controls) control.value = control.about.read(token);
  }
}
