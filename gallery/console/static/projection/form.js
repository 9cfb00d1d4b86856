// Under someone who stays: A A B B with the present section lit, and a word for it.

import { html, write } from "../common/dom.js";

const SECTIONS = ["a", "a_again", "b", "b_again"];

function strip(mark) {
  const letters = SECTIONS.map((name) => html("b", {}, name[0].toUpperCase()));
  const words = html("span");
  const element = html("span", { class: "form" }, html("span", {}, ...letters), words);
  mark.element.append(element);
  return { element, letters, words };
}

export function showForms(marks, { melodies, wording }) {
  for (const [id, mark] of marks) {
    const melody = melodies.find(({ voice }) => voice === id);
    const name = melody && melody.section.toLowerCase() + (melody.again ? "_again" : "");
    const at = SECTIONS.indexOf(name);
    if (at < 0 && !mark.form) continue;
    mark.form ??= strip(mark);
    mark.form.element.hidden = at < 0;
    mark.form.letters.forEach((letter, place) => letter.classList.toggle("now", place === at));
    write(mark.form.words, wording.form[name] ?? "");
  }
}
