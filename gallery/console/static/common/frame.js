// What the staff's pages have around them: the way to the others, and the one sentence.

import { $, html, write } from "./dom.js";

const PAGES = {
  "/": "Instrument",
  "/projection": "Projection",
  "/curator": "Console",
  "/study": "Study",
};

export function navigation(current) {
  const links = Object.entries(PAGES).map(([href, name]) =>
    html("a", href === current ? { href, "aria-current": "page" } : { href }, name),
  );
  const icon = html("img", { src: "/static/icon.svg", alt: "" });
  const name = html("span", { class: "brand" }, icon, html("span", {}, "Melody Triangle"));
  document.body.prepend(html("header", { class: "top" }, name, html("nav", {}, ...links)));
}

const PAIRING = [
  "To pair the first one, run ",
  html("code", {}, "sudo melody-triangle console --pair"),
  " on the gallery’s computer. If you started it by hand, open the address that it printed.",
];

export function sentence(live) {
  const help = html("p", { class: "pairing-help" }, ...PAIRING);
  $("#status").after(help);
  live.on("status", ({ status }) => {
    write($("#status"), status.sentence);
    const mood = status.well ? (status.open ? "well" : "closed") : "fault";
    document.body.dataset.mood = status.unpaired ? "unpaired" : status.lost ? "lost" : mood;
  });
}

// Fills each element that has data-word="section.line" from the wording file.
export function translate(live) {
  live.on("wording", ({ wording }) => {
    document.documentElement.lang = wording.language;
    for (const element of document.querySelectorAll("[data-word]")) {
      const [section, line] = element.dataset.word.split(".");
      element.dir = wording.direction;
      write(element, wording[section][line]);
    }
  });
}
