// Leads one participant through the study. The console makes the plan and keeps the results.

import { attempt, post } from "../common/api.js";
import { $, write } from "../common/dom.js";
import { navigation, sentence, translate } from "../common/frame.js";
import { Live } from "../common/live.js";
import { animation, pulseWithNotes, replay } from "../common/mark.js";
import { Stage } from "../common/stage.js";
import { Token, voiceOf } from "../common/token.js";
import { CORNERS, UPRIGHT } from "../common/triangle.js";
import { timeLingering } from "./lingering.js";

const KEPT = "melody-triangle sitting 1";
const OWN = { id: 1, instrument: 0 };
const BACKGROUND = { id: 2, instrument: 2, octave: -1, volume: 0.65 };

navigation("/study");
const live = new Live("study");
const stage = new Stage($("#stage"), { plain: true, buffered: true });
const token = new Token(stage, $("#tray"), "", sound);
const marked = animation($("#marked"), [{ opacity: 1 }, { opacity: 0 }], 1400, "ease-in");
// A reload carries on at the same round.
let { sitting, round } = JSON.parse(sessionStorage.getItem(KEPT)) ?? {};

const trial = () => sitting?.trials[round];
const path = (action) => `/api/study/${sitting.id}/${action}`;
const own = () => (token.inside ? voiceOf(live.parts, OWN.id) : undefined);
const flush = timeLingering(
  () => trial() && own() && { path: path("linger"), trial: round, place: token.place },
);

function sound() {
  const tokens = [];
  if (trial()) {
    const { faster, slower, seed, background } = trial();
    if (token.inside) tokens.push({ ...OWN, ...token.place, faster, slower, seed });
    const { area, ...melody } = background ?? {};
    if (area) tokens.push({ ...BACKGROUND, ...melody });
  }
  live.wish({ tokens });
}

function label() {
  const words = live.parts.wording?.study;
  if (!words || !trial()) return;
  token.element.ariaLabel = words.token;
  write(
    $("#round"),
    words.round.replace("{round}", round + 1).replace("{rounds}", sitting.trials.length),
  );
  write($("#task"), trial().part === 1 ? words.part_one : words.part_two);
}

function show(step = trial() ? "trial" : sitting ? "end" : "welcome") {
  sessionStorage.setItem(KEPT, JSON.stringify({ sitting, round }));
  for (const section of $("main").children) section.hidden = section.id !== step;
  if (sitting) stage.turn(CORNERS.map((corner) => UPRIGHT[sitting.axes.indexOf(corner)]));
  label();
  token.place = { entropy: 1 / 3, redundancy: 1 / 3 };
  token.set(false);
  token.element.focus();
}

const like = attempt(async () => {
  const background = voiceOf(live.parts, BACKGROUND.id)?.id;
  const { marks } = await post(path("mark"), { trial: round, voice: own()?.id ?? 0, background });
  write($("#marked"), `${live.parts.wording.study.marked} · ${marks}`);
  replay(marked);
  replay(token.mark.lock);
});

function onSubmit(form, action) {
  form.onsubmit = attempt(async (event) => {
    event.preventDefault();
    form.inert = true;
    await action().finally(() => (form.inert = false));
    form.reset();
  });
}

onSubmit($("#welcome"), async () => {
  sitting = await post("/api/study", { participant: $("#participant").value });
  round = 0;
  show();
});
onSubmit($("#end"), async () => {
  await flush();
  await post(path("finish"), { score: $("#score").value ? $("#score").valueAsNumber : null });
  sitting = null;
  show("thanks");
});
onSubmit($("#thanks"), async () => show());
$("#like").onclick = like;
// The second click of a double click must not skip a round.
$("#next").onclick = ({ detail }) => {
  if (detail > 1) return;
  flush();
  round += 1;
  show();
};

addEventListener("keydown", (event) => {
  if (!trial() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && !event.repeat) like();
  const onButton = event.key === "Enter" && event.target.closest(".button");
  if (event.key === " " || (!onButton && token.press(event))) event.preventDefault();
});
addEventListener("keyup", (event) => trial() && event.key === " " && event.preventDefault());

live.on("wording", label);
live.on("voices channels", () => {
  token.element.classList.toggle("sounding", Boolean(own()));
  $("#like").disabled = !own();
});
token.element.style.setProperty("--colour", "#f3efe8");
pulseWithNotes(live, (id) => (id === own()?.id ? token.mark : null));
sentence(live);
translate(live);
show();
