// Asks the console for things. A refusal becomes an Error that holds the console's own sentence.

import { html } from "./dom.js";

export const LOST =
  "The console is not answering: check that the computer is on, and this device is on its network.";
const TOAST_MS = 6000;

export async function ask(path, options = {}, patienceMs = 30000) {
  const answer = await fetch(path, { signal: AbortSignal.timeout(patienceMs), ...options }).catch(
    () => Promise.reject(new Error(LOST)),
  );
  if (!answer.ok) throw Object.assign(new Error(await answer.text()), { status: answer.status });
  return answer;
}

export const get = async (path) => (await ask(path)).json();

export const post = async (path, value = {}) =>
  (await ask(path, { method: "POST", body: JSON.stringify(value) })).json();

const toast = document.body.appendChild(html("p", { id: "toast", role: "alert" }));
let timer;

export function say(sentence) {
  toast.textContent = sentence;
  clearTimeout(timer);
  timer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

export const complain = (error) => say(error.message);

// For an event handler: whatever goes wrong is shown.
export const attempt = (action) => (event) => action(event).catch(complain);

// One call at a time, and of those that pile up meanwhile, only the last.
export function oneAtATime(action) {
  let busy = false;
  let next = null;
  return async (...values) => {
    next = values;
    if (busy) return;
    busy = true;
    while (next) {
      const now = next;
      next = null;
      await action(...now).catch(complain);
    }
    busy = false;
  };
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
