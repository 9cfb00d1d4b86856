// Times where the token sounds, and hands that to the console every few seconds.

import { post } from "../common/api.js";

const SAMPLE_MS = 100;
const BATCH = 20;
// A longer step means that the page was asleep.
const LONGEST_S = 0.5;
const MOST_UNSENT = 300;

// `look` gives {path, trial, place} while the token is heard. Returns a function that sends now.
export function timeLingering(look) {
  const unsent = [];
  let batch = null;
  let sending = Promise.resolve();
  let last = performance.now();

  async function send() {
    while (unsent.length) {
      const { path, ...lingered } = unsent[0];
      try {
        await post(path, lingered);
      } catch (error) {
        if (!error.status) return; // The console is away: these go with the next batch.
      }
      unsent.shift();
    }
  }

  function flush() {
    if (batch && unsent.length < MOST_UNSENT) unsent.push(batch);
    batch = null;
    return (sending = sending.then(send));
  }

  setInterval(() => {
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, LONGEST_S);
    const seen = !document.hidden && look();
    last = now;
    if (batch && (!seen || seen.trial !== batch.trial || batch.places.length >= BATCH)) flush();
    if (!seen) return;
    batch ??= { path: seen.path, trial: seen.trial, places: [] };
    batch.places.push([seen.place.entropy, seen.place.redundancy, seconds]);
  }, SAMPLE_MS);
  return flush;
}
