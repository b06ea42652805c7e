// Finding, counting and browsing solutions, and playing the steps of one.

import { mount } from "../../../decoders/solid/player/mount.js";
import {
  box,
  button,
  checkbox,
  counted,
  faultLine,
  field,
  fill,
  folded,
  html,
  menu,
  panel,
  remark,
  tick,
} from "../elements.js";
import { Runner } from "../runner.js";
import { basics } from "../server.js";
import { BoardView } from "../table/board.js";

/** @import { Asked, Screen, Solution, Table } from "../data.js" */
/** @import { OpenPuzzle } from "../puzzle.js" */

const BACKENDS = { auto: "Automatic", bitset: "bitset", cpsat: "CP-SAT", pysat: "PySAT" };
const CONVENTIONS = {
  mirror: "Turned and mirrored solutions",
  rotation: "Only turned solutions",
  none: "No two solutions",
};

/** @type {(puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen>} */
export async function solveScreen(puzzle, signal) {
  const [table, { blocked }] = [await puzzle.table().catch(() => null), await puzzle.asked()];
  const [runner, viewer] = [new Runner(signal), new Viewer(puzzle, table, signal)];
  const [backend, upTo, buildable] = [menu(BACKENDS), menu(CONVENTIONS), checkbox()];
  const side = menu({
    "": "From any side",
    ...Object.fromEntries(basics.sides.map((it) => [it, `Straight from the ${it}`])),
  });
  const [keeps, position, outdated] = [checkbox(true), box(""), faultLine()];
  keeps.onchange = sayIfOutdated;
  buildable.onchange = () => Object.assign(side, { value: "", disabled: buildable.checked });

  async function positionToAsk() {
    return { ...(await puzzle.asked()), ...(keeps.checked ? {} : { pieces: [] }) };
  }

  /** The answer stays, since the person may be copying its solution onto the table. */
  async function sayIfOutdated() {
    const [now, askedFrom] = [(await positionToAsk()).pieces, viewer.asked.pieces];
    const isOutdated = askedFrom && JSON.stringify(askedFrom) !== JSON.stringify(now);
    outdated.textContent = isOutdated ? "The position has changed since you asked this:" : "";
  }

  /** @param {"solve" | "count" | "browse"} name */
  async function ask(name) {
    const choices = {
      backend: backend.value,
      up_to: upTo.value,
      buildable: buildable.checked,
      side: side.value || null,
    };
    const asked = { ...(await positionToAsk()), ...choices };
    outdated.textContent = "";
    async function more() {
      const values = name === "browse" ? { asked, skip: viewer.solutions.length } : { asked };
      const answer = await runner.run(name, values, (solutions) => viewer.add(solutions));
      if (answer) viewer.offerMore(name === "browse" && (answer.data.has_more ?? true) ? more : null);
    }
    viewer.start(name === "solve" ? asked : { ...asked, side: null });
    await more();
  }

  const isOfCubes = puzzle.drawing?.value.grid === "square" && !puzzle.drawing.value.flat;
  const questions = panel(
    "Ask",
    box(
      "buttons",
      button("Show a solution", () => ask("solve"), "primary"),
      button("Count all", () => ask("count")),
      button("Browse all", () => ask("browse")),
    ),
    position,
    blocked.length > 0 && remark(`${counted(blocked.length, "cell")} blocked on the table will stay open.`),
    folded(
      "Options",
      field("Count as the same", upTo),
      field("Back end", backend),
      isOfCubes && field("Pieces go in", side),
      isOfCubes && tick("Only those that come apart", buildable),
    ),
    outdated,
    runner.element,
  );
  async function onShow() {
    const { length } = (await puzzle.asked()).pieces;
    await sayIfOutdated();
    fill(position, length > 0 && tick(`Keep the ${counted(length, "piece")} on the table`, keeps));
  }
  return { element: box("beside", questions, viewer.element), onShow };
}

/** Shows the solutions that have been found, one at a time. */
class Viewer {
  /** @type {Solution[]} */
  solutions = [];
  #wanted = 0;
  /** @type {Asked} */
  asked = { text: "" };
  /** @type {(() => void) | null} */
  #more = null;
  /** @type {{ unmount: () => void } | null} */
  #player = null;
  #heading = html("h2", { "aria-live": "polite" });
  #previous = button("Previous", () => this.#go(-1));
  #next = button("Next", () => this.#go(1));
  #steps = button("Show the steps", () => (this.#player ? this.#show() : this.#showSteps()));
  #bar = box("row spread", this.#heading, box("row", this.#previous, this.#next, this.#steps));
  #picture = box("");

  /**
   * @param {OpenPuzzle} puzzle
   * @param {Table | null} table
   * @param {AbortSignal} signal
   */
  constructor(puzzle, table, signal) {
    this.puzzle = puzzle;
    this.board = table && new BoardView(table, "The solution");
    this.runner = new Runner(signal);
    this.element = panel("", this.#bar, this.runner.element, this.#picture);
    signal.addEventListener("abort", () => this.#player?.unmount());
    this.#show();
  }

  /** @param {Asked} asked */
  start(asked) {
    [this.asked, this.solutions, this.#wanted, this.#more] = [asked, [], 0, null];
    this.#show();
  }

  /** @param {Solution[]} solutions */
  add(solutions) {
    const isWaiting = this.#wanted >= this.solutions.length;
    this.solutions.push(...solutions);
    if (isWaiting) this.#show();
    else this.#showButtons();
  }

  /** @param {(() => void) | null} more It asks for further solutions, if there may be any. */
  offerMore(more) {
    this.#more = more;
    this.#wanted = Math.max(Math.min(this.#wanted, this.solutions.length - 1), 0);
    this.#showButtons();
  }

  /** @param {number} step */
  #go(step) {
    const more = this.#more;
    this.#wanted += step;
    if (this.#wanted < this.solutions.length) return this.#show();
    this.#more = null;
    this.#showButtons();
    more?.();
  }

  #show() {
    const solution = this.solutions[this.#wanted];
    this.runner.clear();
    this.#player?.unmount();
    this.#player = null;
    this.#showButtons();
    if (!solution) return fill(this.#picture, box("blank", "Solutions appear here, but only when you ask."));
    this.puzzle.shown = { asked: this.asked, record: solution.record };
    const number = this.solutions.length > 1 || this.#wanted ? ` ${this.#wanted + 1}` : "";
    this.#heading.textContent = `Solution${number}${solution.level && `, of level ${solution.level}`}`;
    if (this.board && solution.pieces) {
      this.board.show({ pieces: solution.pieces, blocked: this.asked.blocked ?? [] });
      return fill(this.#picture, this.board.element);
    }
    const src = URL.createObjectURL(new Blob([solution.picture ?? ""], { type: "image/svg+xml" }));
    fill(
      this.#picture,
      html("img", { className: "paper", src, alt: "The solution", onload: () => URL.revokeObjectURL(src) }),
    );
  }

  #showButtons() {
    const { length } = this.solutions;
    this.#bar.hidden = !length;
    this.#previous.hidden = this.#next.hidden = length < 2 && !this.#more;
    this.#previous.disabled = this.#wanted === 0;
    this.#next.disabled = this.#wanted >= length - 1 && !this.#more;
    this.#steps.textContent = this.#player ? "Hide the steps" : "Show the steps";
  }

  async #showSteps() {
    const answer = await this.runner.run("steps", { asked: this.asked, record: this.puzzle.shown?.record });
    if (answer?.kind !== "found") return;
    const stage = box("paper player");
    fill(this.#picture, stage);
    this.#player = mount(stage, answer.data);
    this.#showButtons();
    stage.scrollIntoView({ block: "nearest" });
  }
}
