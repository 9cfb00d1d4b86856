// The page's line to the console. It reconnects by itself, and says its wishes again when it does.

import { LOST, ask, complain, post } from "./api.js";

const TICK_MS = 500;
// Counted in ticks and not by the clock, so that a busy page does not blame the console.
const LOST_TICKS = 6;
const BETWEEN_WISHES_MS = 6;

async function pair() {
  const secret = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  await post("/pair", { secret }).catch(complain);
}

export class Live {
  parts = {};
  #listeners = [];
  #wishes = null;
  #socket = null;
  #quiet = 0;
  #resting = false;
  #unsaid = false;
  #page = crypto.getRandomValues(new Uint32Array(2)).join("");

  constructor(view) {
    this.view = view;
    addEventListener("hashchange", pair);
    pair().then(() => this.#connect());
    setInterval(() => {
      if (this.#socket && ++this.#quiet > LOST_TICKS) this.#lose(LOST);
    }, TICK_MS);
  }

  // Calls `listener` with all the parts whenever one of those named changes, once all have come.
  on(names, listener) {
    this.#listeners.push({ names: names.split(" "), listener });
  }

  wish(wishes) {
    this.#wishes = { ...this.#wishes, ...wishes };
    this.#unsaid = true;
    this.#say();
  }

  #say() {
    if (this.#resting || !this.#unsaid || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(this.#wishes));
    this.#unsaid = false;
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      this.#say();
    }, BETWEEN_WISHES_MS);
  }

  #tell(news) {
    Object.assign(this.parts, news);
    for (const { names, listener } of this.#listeners) {
      const wanted = names.some((name) => name in news);
      if (wanted && names.every((name) => name in this.parts)) listener(this.parts);
    }
  }

  async #connect() {
    const path = this.view === "projection" ? "/live" : `/api/live/${this.view}`;
    try {
      // A refused WebSocket does not tell its page why.
      if (path !== "/live") await ask("/api/pairing", {}, LOST_TICKS * TICK_MS);
    } catch (error) {
      this.#lose(error.message, error.status === 401);
      return;
    }
    const socket = new WebSocket(`ws://${location.host}${path}?page=${this.#page}`);
    this.#socket = socket;
    this.#quiet = 0;
    socket.onopen = () => this.#wishes && this.wish({});
    socket.onclose = () => this.#lose(LOST);
    socket.onmessage = ({ data }) => {
      this.#quiet = 0;
      this.#tell(data instanceof Blob ? { picture: data } : JSON.parse(data));
    };
  }

  #lose(sentence, unpaired = false) {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    setTimeout(() => this.#connect(), TICK_MS * 2);
    const status = { sentence, well: false, lost: true, unpaired, open: true, codes: [] };
    this.#tell({ status, voices: [], visitors: [], trouble: [] });
  }
}
