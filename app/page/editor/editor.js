// The editor: a list of the board and the pieces, the painting of one of them, and its settings.

import { BOARD_COLOUR, cellsToDraw, gridNamed } from "../cells.js";
import {
  attempt,
  box,
  button,
  counted,
  faultLine,
  field,
  fill,
  html,
  link,
  menu,
  panel,
  remark,
} from "../elements.js";
import { addAndOpen } from "../puzzle.js";
import { basics, call } from "../server.js";
import { thumbnail } from "../solids.js";
import { balanceOf, notesOn } from "./facts.js";
import { Painting } from "./painting.js";
import { RulesPanel } from "./rules.js";
import { boardSettings, pieceSettings } from "./settings.js";

/** @import { Part, Review, Screen, Sketch } from "../data.js" */
/** @import { Keeper } from "../keeping.js" */
/** @import { OpenPuzzle } from "../puzzle.js" */

const BOARD = -1; // in place of a piece's index
const MOST_PIECES = 1000; // each has a picture, and drawing more would hold up the page

/** @type {(puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen>} */
export async function editorScreen(puzzle, signal) {
  const { drawing } = puzzle;
  if (!drawing) throw new Error("The editor cannot draw on this puzzle's grid. BurrTools can.");
  if (drawing.value.pieces.length > MOST_PIECES)
    throw new Error(
      `The editor shows up to ${counted(MOST_PIECES, "piece")}. Change this file in a text editor.`,
    );
  if (puzzle.shelf === "mine") return new Editor(puzzle, drawing, signal);
  const fault = faultLine();
  const copy = button(
    "Edit a copy",
    () => attempt(fault, () => addAndOpen(drawing.value, "edit")),
    "primary",
  );
  const words = html("p", {}, "A built-in puzzle stays as it is. A copy goes into your own puzzles.");
  return { element: box("narrow", panel("Make it your own", words, box("row", copy), fault)) };
}

/**
 * Returns the wished name if it is free, and else the first free one of A, B, ..., Z, A2, B2 and so on.
 * @type {(taken: Set<string | undefined>, wish?: string) => string}
 */
function freeName(taken, wish) {
  for (let number = 0, name = wish; ; number++) {
    if (name && !taken.has(name)) return name;
    name = String.fromCharCode(65 + (number % 26)) + (number < 26 ? "" : Math.floor(number / 26) + 1);
  }
}

export class Editor {
  #chosen = BOARD;
  #isReviewing = false;
  /** @type {Review | null} The latest, which may be of an earlier sketch. */
  #review = null;
  /** @type {{ element: HTMLElement, part?: Part, words?: string }[]} */
  #tiles = [];
  #painting = new Painting((part) => part !== this.part && this.setPart(part));
  #rules = new RulesPanel(this);
  #parts = html("div", { className: "tray", role: "group", "aria-label": "The board and the pieces" });
  #balance = html("p", { role: "status" });
  #fault = faultLine();
  #heading = html("h2");
  #notes = html("div", { role: "status" });
  #settings = box("stack");
  #title = html("input", {
    maxLength: 1000,
    oninput: () => this.set({ title: this.#title.value }, this.#title),
  });
  element = box("editor");

  /**
   * @param {OpenPuzzle} puzzle
   * @param {Keeper<Sketch>} keeper
   * @param {AbortSignal} signal
   */
  constructor(puzzle, keeper, signal) {
    this.puzzle = puzzle;
    this.keeper = keeper;
    const undo = keeper.undoButtons(this.element, signal, () => this.open());
    const adding = box(
      "row adding",
      button("Add a piece", () => this.#addBlank(), "primary"),
      this.#setMenu(),
    );
    const designing = link(
      "Have this board cut into pieces",
      `#/design/${encodeURIComponent(puzzle.name)}`,
      "",
    );
    const file = remark("Saved as ", html("code", {}, puzzle.name), " in ", html("code", {}, basics.folder));
    this.element.append(
      panel("", this.#parts, adding, this.#balance, this.#fault),
      panel("", box("row spread", this.#heading, undo), this.#painting.element, this.#notes),
      panel("", this.#painting.solid.element, this.#settings),
      panel("The puzzle", field("Title", this.#title), this.#rules.element, designing, file),
    );
    keeper.addEventListener("change", () => this.#follow(), { signal });
    this.open();
    this.#follow();
  }

  get sketch() {
    return this.keeper.value;
  }

  /** The board or the piece that is open. */
  get part() {
    return this.sketch.pieces[this.#chosen] ?? this.sketch.board;
  }

  /** @type {(changes: Partial<Sketch>, cause?: unknown) => void} The cause is as for a keeper. */
  set(changes, cause) {
    this.keeper.change({ ...this.sketch, ...changes }, cause);
  }

  /** @type {(changes: Part, cause?: unknown) => void} A key that is undefined is not saved. */
  setPart(changes, cause) {
    const [{ pieces }, part] = [this.sketch, { ...this.part, ...changes }];
    this.set(
      this.#chosen === BOARD
        ? { board: part }
        : { pieces: pieces.map((it, at) => (at === this.#chosen ? part : it)) },
      cause,
    );
  }

  /** @param {Part[]} pieces They keep their names where those are free. */
  add(pieces) {
    const [first, taken] = [
      this.sketch.pieces.length,
      new Set(this.sketch.pieces.map((piece) => piece.name)),
    ];
    const added = pieces.map((piece) => {
      const name = freeName(taken, piece.name);
      taken.add(name);
      return { ...piece, name };
    });
    this.set({ pieces: [...this.sketch.pieces, ...added] });
    this.open(first);
  }

  remove() {
    const chosen = this.#chosen;
    this.set({ pieces: this.sketch.pieces.filter((_, at) => at !== chosen) });
    this.open(chosen);
    this.#tiles[this.#chosen + 1].element.focus();
  }

  /** Shows a part afresh, with its settings as they now are. */
  open(index = this.#chosen) {
    this.#chosen = Math.min(index, this.sketch.pieces.length - 1);
    this.#title.value = this.sketch.title;
    this.#painting.open(this.sketch, this.part, this.#chosen === BOARD);
    fill(this.#settings, ...(this.#chosen === BOARD ? boardSettings(this) : pieceSettings(this)));
    this.#show();
    // Only the list scrolls, so that the painting stays where it is.
    const { offsetLeft, offsetTop } = this.#tiles[this.#chosen + 1].element;
    this.#parts.scrollTo(offsetLeft - this.#parts.clientWidth / 2, offsetTop - this.#parts.clientHeight / 2);
  }

  #addBlank() {
    this.add([{ cells: [], layers: this.sketch.board.layers }]);
    this.#painting.element.scrollIntoView({ block: "nearest" });
  }

  #setMenu() {
    const { grid } = this.sketch;
    const sets = Object.entries(basics.sets[grid]).map(([name, size]) => [
      name,
      `${name} (${counted(size, "piece")})`,
    ]);
    const choice = menu({ "": "Add a set…", ...Object.fromEntries(sets) }, "", {
      "aria-label": "A set of pieces",
    });
    async function add(/** @type {Editor} */ editor) {
      editor.add((await call("expand", { grid, section: "pieces", key: "set", value: choice.value })).pieces);
      Object.assign(choice, { value: "" }).dispatchEvent(new Event("change"));
    }
    const adding = Object.assign(
      button("Add the set", () => attempt(this.#fault, () => add(this))),
      { hidden: true },
    );
    choice.onchange = () => Object.assign(adding, { hidden: !choice.value });
    return box("row", choice, adding);
  }

  /** Shows a change at once, and again with its review. Only one review is asked for at a time. */
  async #follow() {
    this.#show();
    if (this.#isReviewing) return;
    this.#isReviewing = true;
    /** @type {Sketch | null} */
    let reviewed = null;
    while (reviewed !== this.sketch) {
      const { sketch } = this;
      await attempt(this.#fault, async () => {
        const review = await this.puzzle.review(sketch).catch((error) => {
          fill(this.#balance); // it would be of an earlier drawing
          throw error;
        });
        this.#take(sketch, review);
      });
      reviewed = sketch;
    }
    this.#isReviewing = false;
  }

  /** @type {(sketch: Sketch, review: Review) => void} */
  #take(sketch, review) {
    if (sketch !== this.sketch) return;
    const { adds, words } = balanceOf(review);
    this.#review = review;
    Object.assign(this.#balance, { className: adds ? "balance adds" : "balance", textContent: words });
    if (review.fault?.part === "board" && review.least_cells) this.#fault.textContent = review.fault.cause;
    this.#rules.show(sketch, review);
    this.#show();
  }

  #show() {
    const { sketch, part } = this;
    const notes = this.#review ? notesOn(this.#review, this.#chosen) : [];
    this.#heading.textContent = part === sketch.board ? "The board" : `Piece ${part.name}`;
    this.#painting.show(part, this.#colourOf(this.#chosen), this.#review?.paints ?? {});
    fill(
      this.#notes,
      ...notes.map((note) => html("p", { className: note.isWarning ? "fault" : "note" }, note.sentence)),
    );
    for (const { element } of this.#tiles.splice(sketch.pieces.length + 1)) element.remove();
    for (const [at, each] of [sketch.board, ...sketch.pieces].entries()) this.#showTile(at - 1, each);
  }

  /** @param {number} index */
  #colourOf(index) {
    return this.#review?.pieces[index]?.colour ?? BOARD_COLOUR;
  }

  /**
   * Draws a tile again only if it has changed, since there may be hundreds.
   * @type {(index: number, part: Part) => void}
   */
  #showTile(index, part) {
    this.#tiles[index + 1] ??= {
      element: this.#parts.appendChild(
        html("button", { className: "tile", onclick: () => this.open(index) }),
      ),
    };
    const [tile, { grid, flat }, colour] = [this.#tiles[index + 1], this.sketch, this.#colourOf(index)];
    const [note] = this.#review ? notesOn(this.#review, index) : [];
    const words = JSON.stringify([note, colour, flat]);
    tile.element.ariaPressed = String(index === this.#chosen);
    if (tile.part === part && tile.words === words) return;
    Object.assign(tile, { part, words });
    const copies = typeof part.count === "number" && part.count !== 1 ? ` ×${part.count}` : "";
    const name = index === BOARD ? "Board" : `${part.name}${copies}`;
    tile.element.ariaLabel = [index === BOARD ? name : `Piece ${name}`, note?.word]
      .filter(Boolean)
      .join(", ");
    fill(
      tile.element,
      thumbnail(gridNamed(grid, part.layers), { cells: cellsToDraw(part), colour }, flat, 52),
      html("span", {}, name),
      note && html("small", { className: note.isWarning ? "fault" : "" }, note.word),
    );
  }
}
