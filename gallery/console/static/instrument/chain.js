// The chosen voice's transition matrix and its three measures.

import { $, html, write } from "../common/dom.js";

const MEASURES = {
  entropy: "Entropy rate",
  redundancy: "Redundancy",
  pir: "PIR",
};

const rows = Object.entries(MEASURES).map(([name, label]) =>
  html("div", { "data-measure": name }, html("dt", {}, label), html("dd")),
);
$("#measures").append(...rows);

export function showMeasures(melody, symbols) {
  for (const row of rows) {
    const bits = melody?.[row.dataset.measure];
    write(row.lastChild, melody ? `${Math.abs(bits).toFixed(2)} bits` : "–");
    row.style.setProperty("--filled", `${(100 * (bits ?? 0)) / Math.log2(symbols)}%`);
  }
}

export function showMatrix(matrix) {
  const symbols = Math.sqrt(matrix?.length ?? 1);
  const cells = (matrix ?? []).map((chance, at) => {
    const title = `${Math.floor(at / symbols) + 1} to ${(at % symbols) + 1}: ${chance}`;
    const cell = html("i", { title });
    // The root lets small chances show.
    cell.style.setProperty("--chance", `${100 * Math.sqrt(chance)}%`);
    return cell;
  });
  $("#matrix").style.setProperty("--symbols", symbols);
  $("#matrix").replaceChildren(...cells);
}
