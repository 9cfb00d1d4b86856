// A labelled slider, switch, menu or text field, made from a description.

import { clamp, html, write } from "./dom.js";

const KINDS = {
  bool: () => html("input", { type: "checkbox", role: "switch" }),
  str: () => html("input", { type: "text" }),
  choice: () => html("select"),
  int: ({ ge, le }) => html("input", { type: "range", min: ge, max: le }),
  float: ({ ge, le }) =>
    html("input", { type: "range", min: ge, max: le, step: le > 1 ? 1 : 0.01 }),
};

const plainly = (value, { kind, le }) =>
  kind === "float" && le === 1 ? `${Math.round(value * 100)}%` : String(value);

export class Control {
  #choices = [];

  // `about` has kind and label, and may have ge, le, choices, help, unit, key and spell.
  constructor(name, about, changed) {
    Object.assign(this, { about, changed });
    this.input = KINDS[about.kind](about);
    this.input.name = name;
    this.input.ariaLabel = about.label;
    this.output = html("span", { class: "value" });
    this.offer(about.choices ?? []);
    const key = about.key ? [html("kbd", {}, about.key)] : [];
    const label = html("span", { class: "label" }, about.label, ...key);
    const attributes = { class: `control ${about.kind}`, title: about.help ?? "" };
    this.element = html("label", attributes, label, this.output, this.input);
    this.input.addEventListener(about.kind === "str" ? "change" : "input", () => this.#edited());
  }

  // Each choice is a value, or [value, name].
  offer(choices) {
    if (JSON.stringify(choices) === JSON.stringify(this.#choices)) return;
    this.#choices = choices;
    const named = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
    this.input.replaceChildren(...named.map(([value, name]) => new Option(name, value)));
  }

  get value() {
    const { type, checked, value } = this.input;
    return type === "checkbox" ? checked : type === "range" ? Number(value) : value;
  }

  set value(value) {
    this.input[this.input.type === "checkbox" ? "checked" : "value"] = value;
    if (this.input.type !== "range") return;
    const { ge, le, spell = plainly, unit } = this.about;
    write(this.output, `${spell(value, this.about)} ${unit ?? ""}`.trim());
    this.input.ariaValueText = this.output.textContent;
    this.input.style.setProperty("--filled", `${(100 * (value - ge)) / (le - ge)}%`);
  }

  #edited(value = this.value) {
    this.value = value;
    this.changed(this.value);
  }

  // One press of the control's key: `by` is 1 or -1.
  step(by) {
    const { kind, ge, le } = this.about;
    const { options, selectedIndex } = this.input;
    if (kind === "bool") this.#edited(!this.value);
    else if (options) this.#edited([...options].at((selectedIndex + by) % options.length).value);
    else this.#edited(clamp(this.value + by * (kind === "int" ? 1 : le > 1 ? 4 : 0.1), ge, le));
  }
}
