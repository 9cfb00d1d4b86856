// The curator's console: joins its cards to the console process.

import { ask, attempt, get, post, say } from "../common/api.js";
import { $, html, write } from "../common/dom.js";
import { navigation, sentence, translate } from "../common/frame.js";
import { Live } from "../common/live.js";
import { settings } from "../common/settings.js";
import { camera } from "./camera.js";
import { floor } from "./floor.js";
import { showVisits } from "./visits.js";

function change(text, names) {
  const onclick = attempt(() => post("/api/settings", { reset: names }));
  const reset = html(
    "button",
    { class: "button", "aria-label": `Reset ${text}`, onclick },
    "Reset",
  );
  return html("li", {}, html("span", {}, text), reset);
}

function showChanges({ changes, controls }) {
  const spelt = (value) =>
    value === true ? "on" : value === false ? "off" : value === "" ? "none" : value;
  const names = Object.keys(changes);
  const floorNames = names.filter((name) => !controls[name]);
  $("#changes").replaceChildren(
    ...names
      .filter((name) => controls[name])
      .map((name) => change(`${controls[name].label}: ${spelt(changes[name])}`, [name])),
    ...(floorNames.length ? [change("The triangle and ignored areas", floorNames)] : []),
  );
}

async function showPairing() {
  const { link, closed } = await get("/api/pairing");
  const code = html("img", { alt: "QR code that pairs a phone" });
  if (link) code.src = "/api/pairing.svg";
  const advice = "Scan this with a phone on the same network. Whoever has it can change anything.";
  const words = html("p", { class: "soft" }, link ? advice : closed);
  $("#pairing").replaceChildren(...(link ? [code] : []), words);
  $("#pairing").hidden = !$("#pairing").hidden;
}

navigation("/curator");
const live = new Live("curator");
sentence(live);
settings(live);
camera(live);
floor(live);
translate(live);
live.on("visits", showVisits);
live.on("changes controls", showChanges);
live.on("shelf", ({ shelf }) => write($("#shelf"), shelf));
live.on("trouble", ({ trouble }) =>
  $("#trouble").replaceChildren(...trouble.map((line) => html("li", {}, line))),
);
live.on("outputs", ({ outputs }) =>
  write($("#output"), outputs ? `Playing on ${outputs.output}.` : ""),
);

$("#pair").onclick = attempt(showPairing);
$("#test").onclick = attempt(async () => {
  await post("/api/actions/test_sound");
  say("The test sound is playing. If you hear nothing, check Mute, the speakers and their cable.");
});
$("#reset").onclick = attempt(async () => {
  if (confirm("Forget every change made here, the triangle included?")) {
    await ask("/api/settings", { method: "DELETE" });
  }
});
