// The table to play on, and its two questions. Neither shows more of a solution than was asked for.

import { keyOf } from "../cells.js";
import { attempt, box, button, faultLine, folded, html, panel, remark } from "../elements.js";
import { fileButton } from "../files.js";
import { Runner } from "../runner.js";
import { contentOf } from "../server.js";
import { Tabletop } from "./tabletop.js";

/** @import { Cell, Placed, Screen } from "../data.js" */
/** @import { OpenPuzzle } from "../puzzle.js" */

const KEYS =
  "Tab to a piece and press Enter. R turns it and F flips it; in a solid puzzle T tips it and G rolls it. " +
  "The arrow keys move it, Page Up and Page Down change the layer, Enter lays it, and Esc puts it back.";

/** @type {(puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen>} */
export async function playScreen(puzzle, signal) {
  const [text, table, keeper] = [await puzzle.text(), await puzzle.table(), puzzle.position];
  const [top, runner, fault] = [new Tabletop(table, keeper, signal), new Runner(signal), faultLine()];
  keeper.addEventListener("change", () => runner.clear(), { signal }); // an answer is about one position

  /** @type {(name: string, more?: object) => ReturnType<Runner["run"]>} */
  async function ask(name, more = {}) {
    top.hand.putBack(); // on a phone, the answer makes way for a piece in the hand
    top.showHint([]);
    const answer = await runner.run(name, { asked: { text, ...top.position }, ...more });
    if (answer && top.isMarking)
      runner.addToAnswer(faultLine("The marked cells count only once you have put a piece there."));
    return answer;
  }

  async function hint() {
    /** @type {{ take_back?: Cell[][], place?: Placed | null }} */
    const { take_back: wrong = [], place } = (await ask("hint"))?.data ?? {};
    if (!place && !wrong.length) return;
    top.showHint([
      ...wrong.map((cells) => ({ cells, className: "wrong" })),
      ...(place ? [{ ...place, className: "hinted" }] : []),
    ]);
    const firsts = new Set(wrong.map(([cell]) => keyOf(cell)));
    const kept = top.position.pieces.filter(({ cells }) => !cells.some((cell) => firsts.has(keyOf(cell))));
    function follow() {
      keeper.change({ ...top.position, pieces: place ? [...kept, place] : kept });
      hintButton.focus({ preventScroll: true });
    }
    runner.addToAnswer(box("row", button("Follow the hint", follow)));
    top.board.layers.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {File} file */
  async function open(file) {
    const { pieces } = (await ask("read_position", { content: await contentOf(file) }))?.data ?? {};
    if (pieces) keeper.change({ ...top.position, pieces });
  }

  /** The first click takes the pieces, and a second frees the blocked cells. */
  const clear = () =>
    keeper.change({ pieces: [], blocked: top.position.pieces.length ? top.position.blocked : [] });
  const hintButton = button("Hint", hint, "primary");
  const conditions = table.conditions.map((each) => html("li", {}, each));
  const asking = panel(
    "Ask",
    box(
      "buttons",
      hintButton,
      button("Can this be finished?", () => ask("finish")),
    ),
    runner.element,
  );
  const more = panel(
    "",
    conditions.length > 0 && html("ul", { className: "remark", "aria-label": "Rules" }, ...conditions),
    folded(
      "Keys, and positions from files",
      remark(KEYS),
      box(
        "row",
        fileButton("Open a position", (file) => attempt(fault, () => open(file))),
      ),
      fault,
    ),
  );
  const element = box("beside play");
  const tools = box(
    "row spread tools",
    top.tools.element,
    box(
      "row",
      keeper.undoButtons(element, signal, () => {}),
      button("Clear", clear),
    ),
  );
  element.append(panel("", tools, top.element), asking, more);
  return { element };
}
