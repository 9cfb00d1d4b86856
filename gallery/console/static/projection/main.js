// The projection: the visitors on the triangle, the gestures around it, and a word when it is empty.

import { Crowd } from "../common/crowd.js";
import { $, html, write } from "../common/dom.js";
import { translate } from "../common/frame.js";
import { GESTURES, gestureCard } from "../common/gestures.js";
import { Live } from "../common/live.js";
import { animation, colour, pulseWithNotes, replay } from "../common/mark.js";
import { Stage } from "../common/stage.js";
import { orientation } from "../common/triangle.js";
import { showForms } from "./form.js";
import { kiosk } from "./kiosk.js";

// With one of these faults, an invitation would be a promise that the room cannot keep.
const SILENCING = /silent|starting|no_camera|covered|no_floor|no_sound|muted/;
const SIX_DAYS_MS = 6 * 86400e3;

const glows = {};
Object.keys(GESTURES).forEach((name, at, all) => {
  const card = $(at < all.length / 2 ? "#left" : "#right").appendChild(gestureCard(name));
  const glow = card.appendChild(html("i", { class: "glow" }));
  glows[name] = animation(glow, [{ opacity: 1 }, { opacity: 0 }], 2400, "ease-in");
});

const live = new Live("projection");
const stage = new Stage($("#stage"));
const crowd = new Crowd(stage, (gesture, { voice }) => {
  glows[gesture].effect.target.style.color = colour(voice);
  replay(glows[gesture]);
});

function opening({ opens }, { language, room }) {
  if (!opens) return "";
  const when = new Date(opens);
  const far = when - Date.now() > SIX_DAYS_MS && { day: "numeric", month: "long" };
  const format = { weekday: "long", hour: "numeric", minute: "2-digit", ...far };
  return room.opens.replace("{when}", when.toLocaleString(language, format));
}

function scene({ status, voices, wording }) {
  const { room } = wording;
  if (!status.open) return ["closed", room.closed, opening(status, wording)];
  if (voices.length) return ["playing"];
  const paused = status.lost || status.codes.some((code) => SILENCING.test(code));
  if (paused) return ["paused", room.paused, room.paused_detail];
  return ["empty", room.invitation, room.invitation_detail];
}

live.on("status voices wording", (parts) => {
  const [name, headline, detail] = scene(parts);
  if (document.body.dataset.scene !== name) document.body.dataset.scene = name;
  if (name !== "playing") {
    write($("#headline"), headline);
    write($("#detail"), detail);
  }
  crowd.show(name === "playing" ? parts.voices : [], parts.wording);
});
live.on("status voices melodies wording", (parts) => showForms(crowd.marks, parts));
live.on("status", ({ status }) => ($("#lost").hidden = !status.lost));
live.on("recorded", ({ recorded }) => ($("#recording").hidden = !recorded));
// While the mapper restarts there is no triangle, and the picture should not flip.
live.on(
  "triangle screen",
  ({ triangle, screen }) => triangle && stage.turn(orientation(triangle, screen)),
);
pulseWithNotes(live, (id) => crowd.marks.get(id));
translate(live);
kiosk();
