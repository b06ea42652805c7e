// Laying out a position by hand: pieces go on and off the board, and cells are blocked.

import { keyOf, keysOf } from "../cells.js";
import { box, button, counted, fill, html, switches } from "../elements.js";
import { BoardView } from "./board.js";
import { fitting, Room } from "./fitting.js";
import { Hand } from "./hand.js";

/** @import { Cell, Placed, Position, Table } from "../data.js" */
/** @import { Keeper } from "../keeping.js" */
/** @import { Mark } from "../layers.js" */

const LABEL = "The board. The arrow keys choose a cell, Page Up and Page Down a layer, and Enter presses it";
const TRACED_COLOUR = [110, 150, 230];

export class Tabletop {
  /** @type {Mark[]} */
  #hint = [];
  /** @type {Cell | null} Where the pointer or the keyboard is. */
  #pointed = null;
  /** @type {Cell | null} Where the press that is going on has lifted a piece. */
  #liftedAt = null;
  /** @type {Map<string, Cell>} The cells that are marked as those of one piece. */
  #traced = new Map();
  #isTracing = false;
  #isBlocking = false;
  #advice = html("div", { className: "row advice", role: "status" });

  /**
   * @param {Table} table
   * @param {Keeper<Position>} keeper
   * @param {AbortSignal} signal
   */
  constructor(table, keeper, signal) {
    this.table = table;
    this.keeper = keeper;
    this.position = fitting(table, keeper.value);
    this.room = new Room(table, this.position);
    this.board = new BoardView(table, LABEL, {
      press: (cell) => this.#press(cell),
      drag: (cells) => this.#drag(cells),
      release: (cell) => this.#release(cell),
      point: (cell) => this.#point(cell),
    });
    this.hand = new Hand(table, this.room.grid, (byKey) => {
      this.#use(false);
      if (byKey && this.hand.piece) this.board.layers.element.focus();
    });
    this.tools = switches("A click on the board", { pieces: "Lay pieces", block: "Block cells" }, (tool) =>
      this.#use(tool === "block"),
    );
    this.element = box(
      "stack",
      this.board.element,
      box("hand", this.hand.element, this.#advice),
      this.hand.tray,
    );
    addEventListener("keydown", (event) => this.element.isConnected && this.hand.onKey(event), { signal });
    keeper.addEventListener("change", () => this.#follow(), { signal });
    this.#follow();
  }

  /** @param {Mark[]} marks They stay until the position changes. */
  showHint(marks) {
    this.#hint = marks;
    this.#mark();
  }

  /** Whether cells are marked for a piece that has not been put there yet. */
  get isMarking() {
    return this.#traced.size > 0;
  }

  #follow() {
    const wasShort = this.#cellsToBlock > 0;
    this.position = fitting(this.table, this.keeper.value);
    this.room = new Room(this.table, this.position);
    this.#hint = [];
    if (this.hand.piece && this.room.copiesLeft(this.hand.piece) < 1) this.hand.hold(null);
    this.board.show({ ...this.position, pieces: [...this.table.fixed, ...this.position.pieces] });
    // A calendar begins with the choice of its date, and goes on with the pieces.
    const begins = this.#cellsToBlock > 0 && !this.position.pieces.length;
    this.#use(begins || (this.#isBlocking && !(wasShort && this.#cellsToBlock === 0)));
  }

  get #cellsToBlock() {
    return this.table.cells_to_block - this.position.blocked.length;
  }

  /** @param {boolean} isBlocking */
  #use(isBlocking) {
    this.#isBlocking = isBlocking;
    this.#traced.clear();
    if (isBlocking) this.hand.hold(null);
    this.tools.choose(isBlocking ? "block" : "pieces");
    this.hand.show(this.room);
    this.#advise();
    this.#mark();
  }

  /** @param {Cell} cell */
  #press(cell) {
    const { pieces, blocked } = this.position;
    const key = keyOf(cell);
    const lying = pieces.find((piece) => keysOf(piece.cells).has(key));
    if (lying) return this.#lift(lying, cell);
    if (keysOf(blocked).has(key) && !this.hand.piece) {
      this.#isBlocking = true;
      return this.keeper.change({ pieces, blocked: blocked.filter((each) => keyOf(each) !== key) });
    }
    if (this.hand.piece) return this.#point(cell);
    if (!this.room.free.has(key)) return;
    if (this.#isBlocking) return this.keeper.change({ pieces, blocked: [...blocked, cell] });
    this.#isTracing = !this.#traced.delete(key);
    this.#drag([cell]);
  }

  /** @type {(piece: Placed, cell: Cell) => void} */
  #lift(piece, cell) {
    this.keeper.change({ ...this.position, pieces: this.position.pieces.filter((each) => each !== piece) });
    const found = this.room.match(piece);
    this.hand.hold(found?.piece ?? null, found?.number);
    [this.#liftedAt, this.#pointed] = [cell, null];
    this.#use(false);
  }

  /** @param {Cell[]} cells */
  #drag(cells) {
    if (this.hand.piece) return this.#point(cells.at(-1) ?? this.#pointed);
    for (const cell of this.#isTracing ? cells : []) {
      if (this.room.free.has(keyOf(cell))) this.#traced.set(keyOf(cell), cell);
    }
    this.#advise();
    this.#mark();
  }

  /** @param {Cell | null} cell */
  #release(cell) {
    const [{ piece }, isDrop] = [this.hand, cell && cell !== this.#liftedAt];
    [this.#isTracing, this.#liftedAt] = [false, null];
    if (!piece || !cell || !isDrop) return;
    const placed = this.#placesOver(cell).find((each) => this.room.takes(each));
    if (placed) this.#put(placed);
    else
      fill(
        this.#advice,
        html("p", { className: "fault" }, `${piece.name} does not fit there this way round.`),
      );
  }

  /** @param {Placed} placed */
  #put(placed) {
    this.#pointed = null;
    this.keeper.change({ ...this.position, pieces: [...this.position.pieces, placed] });
  }

  /** @param {Cell | null} cell */
  #point(cell) {
    if (cell === this.#pointed || (cell === this.#liftedAt && !this.#pointed)) return;
    this.#pointed = cell;
    if (this.hand.piece) this.#mark();
  }

  /** @param {Cell} cell */
  #placesOver(cell) {
    const { piece, way } = this.hand;
    return piece && way ? this.room.placesOver(piece, way, cell) : [];
  }

  #mark() {
    const places = this.#pointed ? this.#placesOver(this.#pointed) : [];
    const fit = places.find((each) => this.room.takes(each));
    const held = fit
      ? [{ ...fit, className: "ghost" }]
      : places.slice(0, 1).map(({ cells }) => ({ cells, className: "misfit" }));
    const traced = { cells: [...this.#traced.values()], className: "ghost", colour: TRACED_COLOUR };
    this.board.mark([...this.#hint, ...held, traced]);
  }

  /** Says what a click would do now. */
  #advise() {
    const { piece } = this.hand;
    const matches = new Map(
      this.room.piecesOn([...this.#traced.values()]).map(({ placed }) => [placed.name, placed]),
    );
    const offers = [...matches.values()]
      .slice(0, 4)
      .map((it) => button(`Put ${it.name} here`, () => this.#put(it), "primary"));
    const unmark = this.#traced.size > 0 && button("Unmark", () => this.#use(false), "quiet");
    fill(
      this.#advice,
      ...offers,
      !offers.length && html("p", { className: "remark" }, this.#words(piece?.name)),
      unmark,
    );
  }

  /** @param {string} [held] The name of the piece in the hand. */
  #words(held) {
    if (held) return `Click the cell where the dot of ${held} goes.`;
    if (this.#traced.size)
      return `No piece that is left has just the ${counted(this.#traced.size, "marked cell")}.`;
    if (this.#isBlocking && this.#cellsToBlock > 0) {
      return `Click the cells that no piece may cover, such as a date or blockers: ${this.#cellsToBlock} more.`;
    }
    if (this.#isBlocking) return "Click a cell to block it, or to free it again.";
    if (this.table.pieces.every((piece) => this.room.copiesLeft(piece) < 1))
      return "All the pieces are laid. Click one to take it back.";
    return "Pick a piece below, or mark the cells where it lies. Click a piece on the board to take it back.";
  }
}
