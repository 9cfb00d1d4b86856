// The visitors' sign: the corners as the projection has them, the gestures, and a privacy line.

import { $, svg } from "../common/dom.js";
import { navigation, translate } from "../common/frame.js";
import { GESTURES, gestureCard } from "../common/gestures.js";
import { Live } from "../common/live.js";
import { cornerName, lies } from "../common/stage.js";
import { CORNERS, Triangle, orientation } from "../common/triangle.js";

navigation("/curator");
$("#print").onclick = () => print();
$("#gestures").append(...Object.keys(GESTURES).map(gestureCard));
const labels = CORNERS.map(cornerName);
$("#map").append(...labels);

const live = new Live("projection");
translate(live);
live.on("triangle screen", ({ triangle, screen }) => {
  const box = { left: 0, top: 0, width: 100, height: 100 };
  const { corners, unit } = new Triangle(orientation(triangle, screen), box);
  $("#outline").replaceChildren(
    svg("polygon", { points: corners.join(" ") }),
    ...corners.map(([cx, cy], i) => svg("circle", { class: CORNERS[i], cx, cy, r: 2.2 })),
  );
  corners.forEach(([x, y], i) => {
    labels[i].className = `${CORNERS[i]} ${lies(unit[i])}`;
    Object.assign(labels[i].style, { left: `${x}%`, top: `${y}%` });
  });
});
