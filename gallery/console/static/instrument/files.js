// Saves and loads arrangements, and downloads what was played.

import { LOST, ask, attempt, save, say } from "../common/api.js";
import { $ } from "../common/dom.js";

const MUSIC = ["tempo", "scale", "key", "symbols", "rest", "pir"];
const LARGEST_BYTES = 2 ** 16;

export function files(live, rack, loaded) {
  $("#save").onclick = () => {
    const { controls } = live.parts;
    if (!controls) return say(LOST);
    const music = Object.fromEntries(MUSIC.map((name) => [name, controls[`music.${name}`].value]));
    const text = JSON.stringify({ version: 1, music, tokens: rack.saved() }, null, 1);
    save("arrangement.json", new Blob([text], { type: "application/json" }));
  };
  $("#load").onclick = () => $("#file").click();
  $("#file").onchange = attempt(async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    const body = file.size > LARGEST_BYTES ? null : await file.arrayBuffer();
    target.value = "";
    if (!body) throw new Error(`${file.name} is over 64 kB, so it is not an arrangement.`);
    const answer = await ask("/api/arrangement", { method: "POST", body });
    rack.load((await answer.json()).tokens);
    loaded();
  });
  $("#midi").onclick = attempt(async () =>
    save("melody-triangle.mid", await (await ask("/api/played.mid")).blob()),
  );
  $("#clear").onclick = () => rack.tokens.forEach((token) => token.set(false));
}
