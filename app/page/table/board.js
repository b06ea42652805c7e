// A board with its pieces: each layer from above, and for a solid puzzle also in three dimensions.

import { BOARD_COLOUR, gridNamed, keyOf, keysOf, wordsOf } from "../cells.js";
import { box } from "../elements.js";
import { Layers } from "../layers.js";
import { SolidView } from "../solids.js";
import { handleOf } from "./fitting.js";

/** @import { Placed, Position, Table } from "../data.js" */
/** @import { Handlers, Look, Mark } from "../layers.js" */

export class BoardView {
  /** @type {Position} */
  #position = { pieces: [], blocked: [] };

  /**
   * @param {Table} table
   * @param {string} label
   * @param {Handlers} [handlers]
   */
  constructor(table, label, handlers) {
    this.table = table;
    this.grid = gridNamed(table.grid, table.layers);
    this.layers = new Layers(this.grid, label, handlers);
    this.layers.layOut(table.board.cells);
    this.solid = table.flat ? null : new SolidView();
    this.element = box("board", this.layers.element, this.solid?.element);
  }

  /** @param {Position} position With every piece that is to be seen. */
  show(position) {
    const { board, paints, flat } = this.table;
    const [blocked, optional] = [keysOf(position.blocked), keysOf(board.optional)];
    const [colours, labels] = [
      wordsOf(board.cells, board.colours),
      new Map(board.labels.map(([it, cell]) => [keyOf(cell), it])),
    ];
    const covered = new Map(position.pieces.flatMap((piece) => this.#looksOf(piece, flat)));
    this.#position = position;
    this.layers.paint((key) => {
      const [text, colour] = [labels.get(key), colours.get(key)];
      const className = blocked.has(key) ? "blocked" : optional.has(key) ? "optional" : "free";
      const says = [text, colour, className].filter(Boolean).join(", ");
      const owner = this.grid.has_balls ? undefined : className === "blocked" ? className : "board";
      return (
        covered.get(key) ?? {
          says,
          className,
          owner,
          text: text ?? (blocked.has(key) ? "✕" : ""),
          dot: paints[colour ?? ""],
        }
      );
    });
    this.mark([]);
  }

  /** @type {(piece: Placed, isFlat: boolean) => [string, Look][]} */
  #looksOf(piece, isFlat) {
    const { name, colour, cells, colours = [] } = piece;
    const handle = handleOf(this.grid, piece);
    return cells.map((cell, at) => {
      // A solid piece may show as separate cells in a layer, so each has the name.
      const text = !isFlat || cell === handle ? name : "";
      return [
        keyOf(cell),
        { says: `piece ${name}`, colour, text, owner: piece, dot: this.table.paints[colours[at]] },
      ];
    });
  }

  /** @param {Mark[]} marks Those that have a colour appear in three dimensions too. */
  mark(marks) {
    this.layers.mark(marks);
    if (!this.solid) return;
    const added = marks.flatMap(({ cells, colour }) => (colour ? [{ cells, colour }] : []));
    const marked = keysOf(added.flatMap(({ cells }) => cells));
    const lying = this.#position.pieces.map(({ cells, colour }) => ({
      colour,
      cells: cells.filter((it) => !marked.has(keyOf(it))),
    }));
    const taken = keysOf([...this.#position.blocked, ...[...lying, ...added].flatMap(({ cells }) => cells)]);
    const room = {
      cells: this.table.board.cells.filter((cell) => !taken.has(keyOf(cell))),
      colour: BOARD_COLOUR,
      isRoom: true,
    };
    this.solid.show(this.grid, [room, ...lying, ...added]);
  }
}
