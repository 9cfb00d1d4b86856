// The live depth picture, recording, and finding the floor again.

import { attempt, post, say } from "../common/api.js";
import { $, write } from "../common/dom.js";

const STALE_MS = 2500;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export function camera(live) {
  const canvas = $("#depth");
  let inView = false;
  let stale;

  // Pictures cost the tracker time, so they are asked for only while someone can see them.
  const watch = () => live.wish({ watching: inView && !document.hidden });
  new IntersectionObserver((seen) => {
    inView = seen.at(-1).isIntersecting;
    watch();
  }).observe($("#camera"));
  document.addEventListener("visibilitychange", watch);

  live.on("picture", async ({ picture }) => {
    const bitmap = await createImageBitmap(picture);
    canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
    canvas.hidden = false;
    clearTimeout(stale);
    stale = setTimeout(() => (canvas.hidden = true), STALE_MS);
  });
  live.on("room", ({ room: { mount } }) => {
    const hangs =
      mount && `It is ${mount.height.toFixed(1)} m up, looking ${mount.pitch.toFixed(0)}° down.`;
    write($("#mount"), hangs ?? "");
  });
  live.on("recording", ({ recording }) => {
    write(
      $("#record"),
      recording ? `Stop recording · ${clock(recording.seconds)}` : "Start a recording",
    );
    $("#record").classList.toggle("running", Boolean(recording));
  });

  $("#record").onclick = attempt(async () => {
    const { recording } = live.parts;
    await post(`/api/actions/${recording ? "stop" : "start"}_recording`);
    if (recording) say(`The recording is in ${recording.path}`);
  });
  $("#recalibrate").onclick = attempt(async () => {
    if (!confirm("Clear the room first. Corners and ignored areas may need setting again.")) return;
    await post("/api/actions/recalibrate");
    say("The camera is looking for the floor.");
  });
}
