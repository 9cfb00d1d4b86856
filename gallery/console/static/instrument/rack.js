// The page's tokens and what each plays. They outlast a reload, and a restart of the console.

import { Token } from "../common/token.js";

const COUNT = 8;
const KEPT = "melody-triangle tokens 1";

export const newSeed = () => 1 + Math.floor(Math.random() * (2 ** 31 - 2));

const plain = (id) => ({
  id,
  pir: -1,
  faster: 1,
  slower: 1,
  off_beat: false,
  instrument: id - 1,
  octave: 0,
  volume: 0.8,
  seed: newSeed(),
});

export class Rack {
  constructor(stage, tray, changed) {
    this.changed = changed;
    this.tokens = Array.from({ length: COUNT }, (_, at) => {
      const token = new Token(stage, tray, String(at + 1), changed);
      token.element.ariaLabel = `Token ${at + 1}`;
      return Object.assign(token, { sound: plain(at + 1), on: true });
    });
    addEventListener("pagehide", () => sessionStorage.setItem(KEPT, JSON.stringify(this.saved())));
  }

  resume() {
    this.load(JSON.parse(sessionStorage.getItem(KEPT)) ?? []);
  }

  saved() {
    return this.tokens.map(({ sound, place, inside, on }) => ({
      token: { ...sound, ...place },
      inside,
      on,
    }));
  }

  sounding() {
    return this.saved().flatMap(({ token, inside, on }) => (inside && on ? [token] : []));
  }

  load(saved) {
    this.tokens.forEach((token, at) => {
      const found = saved.find((one) => one.token.id === at + 1);
      const { entropy, redundancy, ...sound } = found?.token ?? {
        ...plain(at + 1),
        ...token.place,
      };
      const { triangle } = token.stage;
      const beyond = entropy + redundancy > 1;
      const place = { entropy, redundancy };
      Object.assign(token, { sound, on: found?.on ?? true });
      token.set(
        found?.inside ?? false,
        beyond ? triangle.nearest(triangle.point(place)).place : place,
      );
    });
  }
}
