// Lists who has taken part.

import { complain, get } from "../common/api.js";
import { $, html, write } from "../common/dom.js";
import { navigation } from "../common/frame.js";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function row({ started, participant, score, marks, finished }) {
  const when = started.slice(0, 16).replace("T", " ");
  const cells = [when, participant, score ?? "", marks, finished ? "yes" : "no"];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

navigation("/study");
get("/api/study").then(({ sittings, left_out: leftOut }) => {
  const marks = sittings.reduce((sum, sitting) => sum + sitting.marks, 0);
  write($("#summary"), `${counted(sittings.length, "participant")}, ${counted(marks, "mark")}`);
  write($("#left-out"), leftOut.map((line) => `Left out: ${line}`).join(" "));
  $("#sittings").replaceChildren(...sittings.reverse().map(row));
}, complain);
