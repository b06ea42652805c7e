// The puzzle's rules: a list of them in words, and a form to add one.

import {
  box,
  checkbox,
  faultLine,
  field,
  fill,
  folded,
  form,
  html,
  menu,
  numberInput,
  submit,
  tick,
} from "../elements.js";
import { basics } from "../server.js";

/** @import { Review, Sketch } from "../data.js" */
/** @import { Editor } from "./editor.js" */

/**
 * A rule that `suits` only some grids says which.
 * @type {Record<string, { label: string, suits?: (sketch: Sketch) => boolean }>}
 */
const RULES = {
  border: { label: "Pieces must reach the edge or a hole" },
  inside: { label: "Pieces must avoid the edge and holes" },
  touch: { label: "One piece must touch another" },
  apart: { label: "Pieces may not touch" },
  "no-crossroads": {
    label: "No four pieces meet",
    suits: (it) => it.grid === "square" && it.flat,
  },
  "fault-free": { label: "Every grid line cuts a piece", suits: (it) => it.grid === "square" },
  colourable: { label: "A few colours are enough" },
};

export class RulesPanel {
  #list = html("ul", { className: "rules" });
  #form = box("");
  #fault = faultLine();
  #basis = "";
  element = box("stack", this.#list, this.#fault, folded("Add a rule", this.#form));

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** @type {(sketch: Sketch, review: Review) => void} */
  show(sketch, { rules, fault }) {
    const items = rules.map((words, at) => {
      const onclick = () =>
        this.editor.set({ rules: this.editor.sketch.rules.filter((it) => it !== sketch.rules[at]) });
      const remove = html(
        "button",
        { className: "quiet", "aria-label": `Remove the rule: ${words}`, onclick },
        "Remove",
      );
      return html("li", {}, html("span", {}, words), remove);
    });
    fill(this.#list, ...items);
    this.#fault.textContent = fault?.part === "rules" ? fault.cause : "";
    const names = [...new Set(sketch.pieces.map((piece) => piece.name ?? ""))];
    const basis = JSON.stringify([names, sketch.flat]);
    if (basis !== this.#basis) fill(this.#form, this.#adding(sketch, names));
    this.#basis = basis;
  }

  /** @type {(sketch: Sketch, names: string[]) => HTMLElement} */
  #adding(sketch, names) {
    const suitable = Object.entries(RULES).filter(([, { suits }]) => suits?.(sketch) ?? true);
    const rule = menu(Object.fromEntries(suitable.map(([name, { label }]) => [name, label])));
    const [fields, fault] = [box(""), faultLine()];
    let chosen = () => /** @type {string[]} */ ([]);
    rule.onchange = () => {
      const { element, values } = argumentFields(rule.value, names);
      chosen = values;
      fill(fields, element);
      fill(fault);
    };
    rule.dispatchEvent(new Event("change"));
    const add = () => {
      const added = { name: rule.value, arguments: chosen() };
      fault.textContent =
        added.arguments.length < basics.rules[rule.value][0] ? "Choose the pieces that it is about." : "";
      if (!fault.textContent) this.editor.set({ rules: [...this.editor.sketch.rules, added] });
    };
    return form(add, field("Rule", rule), fields, fault, box("row", submit("Add the rule")));
  }
}

/** @type {(rule: string, names: string[]) => { element: HTMLElement | null, values: () => string[] }} */
function argumentFields(rule, names) {
  const [fewest, most] = basics.rules[rule];
  if (rule === "colourable") {
    const colours = numberInput(3, 1, 100);
    return {
      element: field("Colours, so that touching pieces differ", colours),
      values: () => [String(colours.valueAsNumber)],
    };
  }
  if (most === 2) {
    const labels = Object.fromEntries(names.map((name) => [name, name]));
    const pair = [menu(labels, names[0]), menu(labels, names[1] ?? names[0])];
    const element = box("fields", field("Piece", pair[0]), field("Must touch", pair[1]));
    return { element, values: () => pair.map((each) => each.value).filter(Boolean) };
  }
  const ticks = most ? names.map(() => checkbox()) : [];
  const legend = html("legend", {}, fewest ? "Pieces" : "Pieces (all, if none is ticked)");
  const element = most
    ? html("fieldset", {}, legend, box("row", ...ticks.map((each, at) => tick(names[at], each))))
    : null;
  return { element, values: () => names.filter((_, at) => ticks[at]?.checked) };
}
