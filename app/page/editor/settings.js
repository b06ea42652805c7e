// The fields beside the painting: all that the board or a piece has apart from its cells.

import {
  attempt,
  box,
  button,
  checkbox,
  faultLine,
  field,
  folded,
  form,
  html,
  menu,
  numberInput,
  remark,
  submit,
  tick,
} from "../elements.js";
import { figureFields } from "../figures.js";
import { basics, call } from "../server.js";

/** @import { Part, Sketch } from "../data.js" */
/** @import { Child } from "../elements.js" */
/** @import { Editor } from "./editor.js" */

/** The keys that a file may have and the editor has no field for, and what they are in words. */
const KEPT_KEYS = {
  colours: "colours",
  labels: "labels",
  fits: "colours that may meet",
  at: "a fixed place",
  distinct: "counts apart from its copies",
  group: "a group",
};
const TURNS = { any: "In any way", upright: "But not over", none: "Not at all" };

/** @type {(editor: Editor) => Child[]} */
export function boardSettings(editor) {
  const { sketch, part } = editor;
  const [figure, fault] = [figureFields(sketch.grid, sketch.flat), faultLine()];
  async function reshape() {
    const shape = { cells: undefined, box: undefined, layers: undefined, ...(await figure.sketch()).board };
    editor.setPart({
      ...shape,
      colours: undefined,
      labels: undefined,
      optional: undefined,
      comments: editor.part.comments,
    });
    editor.open();
  }
  const reshaping = form(
    () => attempt(fault, reshape),
    figure.element,
    box("row", submit("Replace the board")),
    fault,
  );
  const hasSize = part.box !== "any";
  return [
    sidesFields(editor),
    hasSize && gapsFields(editor),
    hasSize && sketch.grid === "square" && openingField(editor),
    hasSize && sketch.grid !== "sphere" && solidField(editor),
    folded("Start from a regular shape", reshaping),
    keptKeys(editor),
  ];
}

/** @param {Editor} editor */
function gapsFields(editor) {
  const { gaps } = editor.part;
  const most = numberInput(typeof gaps === "number" ? gaps : 1, 0, 1e9);
  const labels = { marked: "Only those marked", any: "Any", some: "Up to a number" };
  const which = menu(labels, typeof gaps === "number" ? "some" : gaps ? "any" : "marked");
  const mostField = Object.assign(field("At most", most), { hidden: which.value !== "some" });
  which.onchange = most.oninput = () => {
    mostField.hidden = which.value !== "some";
    if (!mostField.hidden && !most.validity.valid) return;
    editor.setPart({ gaps: { any: true, some: most.valueAsNumber }[which.value] }, most);
  };
  return box("fields", field("Cells that may stay empty", which), mostField);
}

/** @param {Editor} editor */
function openingField(editor) {
  const { opening = "" } = editor.part;
  const own = typeof opening === "string" ? null : { own: "Open at the cells in the file" };
  const labels = {
    "": "No walls",
    ...Object.fromEntries(basics.sides.map((it) => [it, `Open at the ${it}`])),
    ...own,
  };
  const sides = menu(labels, own ? "own" : String(opening));
  sides.onchange = () =>
    editor.setPart({ opening: sides.value === "own" ? opening : sides.value || undefined });
  return field("A box around it", sides);
}

/** @param {Editor} editor */
function solidField(editor) {
  const [solid, fault] = [checkbox(!editor.sketch.flat), faultLine()];
  solid.onchange = () => {
    const { cells = [], box: sides } = editor.part;
    const hasLayers = cells.some((cell) => cell[2]) || (Array.isArray(sides) && sides[2] > 1);
    fault.textContent =
      hasLayers && !solid.checked ? "A flat board has one layer. Erase the others first." : "";
    solid.checked ||= hasLayers;
    if (hasLayers) return;
    editor.set({ flat: !solid.checked });
    editor.open();
  };
  return box("", tick("Solid, with several layers", solid), fault);
}

/**
 * Returns the fields of a box that is too large to paint.
 * @param {Editor} editor
 */
function sidesFields(editor) {
  const { box: sides } = editor.part;
  if (!Array.isArray(sides)) return null;
  const inputs = sides.map((side) => numberInput(side, 1, 1e9, { oninput }));
  function oninput() {
    if (inputs.every((it) => it.validity.valid))
      editor.setPart({ box: inputs.map((it) => it.valueAsNumber) }, inputs);
  }
  return box("fields", ...inputs.map((input, at) => field(["Width", "Depth", "Height"][at], input)));
}

/** @param {Editor} editor */
function keptKeys(editor) {
  const kept = Object.entries(KEPT_KEYS).filter(([key]) => Reflect.get(editor.part, key));
  function drop() {
    editor.setPart(Object.fromEntries(kept.map(([key]) => [key, undefined])));
    editor.open();
  }
  const words = `Kept from the file: ${kept.map(([, each]) => each).join(", ")}.`;
  return kept.length > 0 && box("row", remark(words), button("Drop these", drop, "quiet"));
}

/** @type {(editor: Editor) => Child[]} */
export function pieceSettings(editor) {
  const { sketch, part } = editor;
  const turn = menu(TURNS, part.turn ?? "any", { onchange: () => editor.setPart({ turn: turn.value }) });
  const layers = menu({ square: "In squares", triangle: "In triangles" }, part.layers ?? "square");
  layers.onchange = () => {
    editor.setPart({ layers: layers.value });
    editor.open();
  };
  const fault = faultLine();
  async function mirror() {
    const before = editor.part;
    const image = await call("mirrored", {
      sketch: editor.sketch,
      index: editor.sketch.pieces.indexOf(before),
    });
    if (editor.part !== before) return;
    editor.setPart(image);
    editor.open();
  }
  return [
    nameField(editor),
    sidesFields(editor),
    !part.at && copiesFields(editor),
    sketch.grid === "sphere" ? field("Balls of a layer lie", layers) : field("May be turned", turn),
    keptKeys(editor),
    box(
      "row",
      !part.at && button("Mirror", () => attempt(fault, mirror)),
      button("Duplicate", () => editor.add([{ ...editor.part, at: undefined, comments: {} }])),
      button("Delete", () => editor.remove()),
    ),
    fault,
  ];
}

/** @param {Editor} editor */
function nameField(editor) {
  const [input, fault] = [html("input", { value: editor.part.name ?? "", maxLength: 100 }), faultLine()];
  input.oninput = () => {
    const [{ sketch, part }, name] = [editor, input.value.trim().replace(/\s+/g, " ")];
    const others = new Set(sketch.pieces.filter((piece) => piece !== part).map((piece) => piece.name));
    const isTaken = name !== part.name && others.has(name);
    fault.textContent = isTaken ? `Another piece is called ${name}.` : name ? "" : "A piece needs a name.";
    if (fault.textContent) return;
    const pieces = sketch.pieces.map((piece) => (piece === part ? { ...part, name } : piece));
    editor.set(
      { pieces, rules: others.has(part.name) ? sketch.rules : renamed(sketch, part.name, name) },
      input,
    );
  };
  return box("", field("Name", input), fault);
}

/** @type {(sketch: Sketch, from: string | undefined, to: string) => Sketch["rules"]} */
const renamed = ({ rules }, from, to) =>
  rules.map((rule) =>
    rule.name === "colourable"
      ? rule
      : { ...rule, arguments: rule.arguments.map((it) => (it === from ? to : it)) },
  );

/** @param {Editor} editor */
function copiesFields(editor) {
  const { count = 1 } = editor.part;
  const [least, most] = Array.isArray(count) ? count : [count === "any" ? 0 : count, count];
  const first = least === most ? "all" : most === "any" ? "more" : least === 0 ? "some" : "own";
  const copies = numberInput(Number(most === "any" ? least : most), 0, 1e6);
  const labels = { all: "All of them", some: "Any may be left over", more: "These, or more" };
  const use = menu({ ...labels, ...(first === "own" && { own: `At least ${least}` }) }, first);
  const fault = faultLine();
  copies.oninput = use.onchange = () => {
    const number = copies.valueAsNumber;
    /** @type {Record<string, Part["count"]>} */
    const counts = {
      all: number,
      some: [0, number],
      more: [number, "any"],
      own: [Math.min(Number(least), number), number],
    };
    fault.textContent = copies.validity.valid ? "" : "The copies must be a whole number.";
    if (copies.validity.valid) editor.setPart({ count: counts[use.value] }, copies);
  };
  return box("", box("fields", field("Copies", copies), field("To use", use)), fault);
}
