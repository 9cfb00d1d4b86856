// Puts a control in each element that has data-setting="section.name", as the console declares it.

import { oneAtATime, post } from "./api.js";
import { Control } from "./control.js";

// A control is left alone for this long after a change, until the console's echo has caught up.
const SETTLE_MS = 800;

function bind(live, slot) {
  const { setting: name, example = "", ...own } = slot.dataset;
  const isPort = name === "sound.midi_port";
  let settling = null;
  const send = oneAtATime(async (value) => {
    clearTimeout(settling);
    try {
      await post("/api/settings", { values: { [name]: value } });
    } finally {
      settling = setTimeout(() => {
        settling = null;
        show();
      }, SETTLE_MS);
    }
  });
  const about = { ...live.parts.controls[name], ...own, ...(isPort && { kind: "choice" }) };
  const control = new Control(name, about, (value) => {
    settling ??= 0;
    send(value);
  });
  control.input.placeholder = example;

  function show() {
    const { value, kind, choices } = live.parts.controls[name];
    const typing = kind === "str" && !isPort && document.activeElement === control.input;
    if (settling !== null || typing) return;
    const ports = [...new Set([value, ...(live.parts.outputs?.ports ?? [])])].filter(Boolean);
    control.offer(isPort ? [["", "the built-in synth"], ...ports] : choices);
    control.value = value;
  }

  slot.replaceWith(control.element);
  live.on("controls", show);
  live.on("outputs", show);
  show();
  return control;
}

// The list fills once the console has answered.
export function settings(live) {
  const controls = [];
  live.on("controls", () => {
    for (const slot of document.querySelectorAll("[data-setting]")) controls.push(bind(live, slot));
  });
  return controls;
}
