// Visits per day, and how long people stayed.

import { $, html, write } from "../common/dom.js";

const DAYS = 28;
const DAY_MS = 86400e3;

function stay({ visits, stayed }) {
  if (!visits) return "–";
  const seconds = Math.round(stayed / visits);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function showVisits({ visits: { today, days: counted } }) {
  const days = Array.from({ length: DAYS }, (_, n) => {
    const date = new Date(Date.parse(today) - (DAYS - 1 - n) * DAY_MS);
    const [visits, stayed] = counted[date.toISOString().slice(0, 10)] ?? [];
    const format = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" };
    return { name: date.toLocaleDateString("en-GB", format), visits, stayed };
  });
  const most = Math.max(1, ...days.map(({ visits = 0 }) => visits));
  const bar = ({ name, visits = 0 }) => {
    const element = html("i", { title: `${name}: ${visits}` });
    element.style.height = `${(100 * visits) / most}%`;
    return element;
  };
  const row = (day) =>
    html("tr", {}, ...[day.name, day.visits, stay(day)].map((cell) => html("td", {}, cell)));
  write($("#today"), String(days.at(-1).visits ?? 0));
  write($("#stayed"), stay(days.at(-1)));
  $("#days").replaceChildren(...days.map(bar));
  $("#totals").replaceChildren(
    ...days
      .filter(({ visits }) => visits >= 0)
      .reverse()
      .map(row),
  );
}
