// Has a board cut into pieces that fit it in only one way.

import { gridNamed } from "../cells.js";
import {
  attempt,
  box,
  button,
  checkbox,
  faultLine,
  field,
  fill,
  folded,
  form,
  html,
  numberIn,
  numberInput,
  panel,
  remark,
  submit,
  tick,
} from "../elements.js";
import { boardFields } from "../figures.js";
import { startOfKey } from "../keeping.js";
import { addAndOpen } from "../puzzle.js";
import { Runner } from "../runner.js";
import { call } from "../server.js";
import { thumbnail } from "../solids.js";

/** @import { Review, Sketch } from "../data.js" */

/**
 * @param {string} name Of the person's puzzle whose board is to be cut, or "" to choose a board.
 * @param {AbortSignal} signal
 */
export async function designScreen(name, signal) {
  /** @type {Sketch | null} */
  const own = name ? (await call("open", { shelf: "mine", name })).sketch.value : null;
  const board = own
    ? { element: remark(`On the board of ${own.title || name}.`), sketch: async () => own }
    : boardFields();
  const [parts, holes, seconds] = [numberInput(5, 2, 32), numberInput(0, 0, 999), numberInput(30, 1, 86400)];
  const [level, highest] = [numberInput("", 1, 999, { placeholder: "any" }), checkbox()];
  const sizes = html("input", { placeholder: "such as 4-6", pattern: "\\s*\\d+\\s*(-\\s*\\d+\\s*)?" });
  const [runner, result, fault] = [new Runner(signal), box("stack"), faultLine()];
  // The browser keeps the last design until it is saved, since no search would find it again.
  const key = startOfKey("design", name);
  async function design() {
    const wishes = {
      parts: numberIn(parts),
      holes: numberIn(holes),
      seconds: numberIn(seconds),
      sizes: sizes.value.trim() || null,
      level: highest.checked ? "max" : numberIn(level),
      seed: Math.floor(Math.random() * 1e6),
    };
    fill(result);
    const sketch = (await runner.run("design", { sketch: await board.sketch(), wishes }))?.data.sketch;
    if (sketch) localStorage.setItem(key, JSON.stringify(sketch));
    if (sketch) fill(result, ...(await designShown(sketch, key)));
    main.scrollIntoView({ block: "end" });
  }
  const last = JSON.parse(localStorage.getItem(key) ?? "null");
  if (last) fill(result, html("h2", {}, "Your last design is not saved"), ...(await designShown(last, key)));
  const fields = [
    board.element,
    box("fields", field("Pieces", parts)),
    folded(
      "More choices",
      box("fields", field("Cells in a piece", sizes), field("Empty cells", holes)),
      box("fields", field("Level", level), field("Seconds to search", seconds)),
      tick("As high a level as the time allows", highest),
      remark(
        "The level of a puzzle of cubes is the number of slides that free its first piece. Above 1, it needs an empty cell.",
      ),
    ),
    box("row", submit("Design", "primary")),
  ];
  const about = html(
    "p",
    {},
    "packsat cuts a board into pieces that fit it in exactly one way. Each try gives another puzzle.",
  );
  const main = panel(
    "",
    form(() => attempt(fault, design), ...fields),
    fault,
    runner.element,
    result,
  );
  return box("narrow", html("h1", {}, "Design a puzzle"), about, main);
}

/** @type {(sketch: Sketch, key: string) => Promise<HTMLElement[]>} The key is that of the browser's copy. */
async function designShown(sketch, key) {
  /** @type {Review} */
  const review = await call("review", { sketch });
  const pictures = sketch.pieces.map(({ cells = [], layers }, at) =>
    thumbnail(gridNamed(sketch.grid, layers), { cells, colour: review.pieces[at].colour }, sketch.flat, 76),
  );
  const [title, fault] = [html("input", { maxLength: 100, value: sketch.title || "My design" }), faultLine()];
  async function keep() {
    await addAndOpen({ ...sketch, title: title.value }, "play");
    localStorage.removeItem(key);
  }
  return [
    box("row", ...pictures),
    box(
      "row bottom",
      field("Title", title),
      button("Save and play", () => attempt(fault, keep), "primary"),
    ),
    fault,
  ];
}
