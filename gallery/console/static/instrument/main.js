// The instrument: joins the tokens, the panel and the keyboard to the console.

import { say } from "../common/api.js";
import { Crowd } from "../common/crowd.js";
import { $, write } from "../common/dom.js";
import { navigation, sentence, translate } from "../common/frame.js";
import { Live } from "../common/live.js";
import { colour, pulseWithNotes } from "../common/mark.js";
import { settings } from "../common/settings.js";
import { Stage } from "../common/stage.js";
import { voiceOf } from "../common/token.js";
import { showMatrix, showMeasures } from "./chain.js";
import { files } from "./files.js";
import { Panel } from "./panel.js";
import { Rack } from "./rack.js";
import { Roll } from "./roll.js";

navigation("/");
const live = new Live("instrument");
const stage = new Stage($("#stage"), { buffered: true });
const crowd = new Crowd(stage);
const roll = new Roll($("#roll"), live);
const rack = new Rack(stage, $("#tray"), () => live.wish({ tokens: rack.sounding() }));
const shared = settings(live);
let panel = null;
let marks = new Map();
// A token, or the id of someone else's voice.
let chosen = rack.tokens[0];

const chosenToken = () => (typeof chosen === "number" ? null : chosen);

function choose(what) {
  chosen = what;
  panel?.show(chosenToken());
  showChosen();
}

function showChosen() {
  const { voices = [], melodies = [], controls } = live.parts;
  const token = chosenToken();
  const voice = token
    ? voiceOf(live.parts, token.sound.id)
    : voices.find(({ id }) => id === chosen);
  if (!token && !voice) return choose(rack.tokens[0]);
  const id = voice?.id ?? 0;
  if (id !== roll.chosen) live.wish({ chosen: (roll.chosen = id) });
  for (const one of rack.tokens) one.element.ariaCurrent = one === token;
  for (const [other, mark] of crowd.marks) mark.element.classList.toggle("chosen", other === id);
  const whose = voice?.kind === "visitor" ? "A visitor" : "Someone else’s token";
  write($("#chosen"), token ? `Token ${token.sound.id}` : whose);
  for (const card of [$("#voice"), $("#melody")]) {
    card.style.setProperty("--colour", voice ? colour(voice) : "");
  }
  const melody = melodies.find((one) => one.voice === id);
  showMeasures(melody, controls?.["music.symbols"].value ?? 2);
}

live.on("voices melodies channels wording", (parts) => {
  marks = new Map();
  for (const { sound, mark } of rack.tokens) {
    const voice = voiceOf(parts, sound.id);
    mark.sound(voice);
    if (voice) marks.set(voice.id, mark);
  }
  crowd.show(
    parts.voices.filter(({ id }) => !marks.has(id)),
    parts.wording,
  );
  for (const melody of parts.melodies) marks.get(melody.voice)?.follow(melody);
  showChosen();
});
live.on("matrix", ({ matrix }) => showMatrix(matrix));
live.on("refused", ({ refused }) => {
  if (refused) say("Fifteen tokens are playing already, on this and other screens.");
});
live.on("choices controls", () => {
  panel ??= new Panel($("#panel"), live, rack.changed);
  panel.show(chosenToken());
});
pulseWithNotes(live, (id) => marks.get(id) ?? crowd.marks.get(id));

for (const token of rack.tokens) token.element.onfocus = () => choose(token);
stage.element.addEventListener("pointerdown", ({ target }) => {
  if (target.dataset.voice) choose(Number(target.dataset.voice));
});

function press(event) {
  const token = chosenToken();
  const letter = event.key.toUpperCase();
  const controls = [...shared, ...((token && panel?.controls) || [])];
  const control = controls.find(({ about }) => about.key === letter);
  // By position too, since on some keyboards the digits need Shift.
  const numbered = rack.tokens[Number(event.code.match(/^Digit(\d)$/)?.[1] ?? event.key) - 1];
  if (control) control.step(event.shiftKey ? -1 : 1);
  else if (numbered) {
    numbered.element.focus();
    choose(numbered);
  } else if (letter === "N" && token) panel?.reseed();
  else return !event.target.closest("aside, nav") && token?.press(event);
  return true;
}

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey) && press(event)) event.preventDefault();
});

sentence(live);
translate(live);
files(live, rack, () => choose(chosen));
rack.resume();
showChosen();
