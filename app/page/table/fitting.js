// Where a piece fits on the table. This only guides the hand: the server checks every position again.

import { mean, minus, plus } from "../../../decoders/solid/player/vectors.js";
import { centreOf, gridNamed, keyOf, keysOf, nearestFirst, sortOf, wordsOf } from "../cells.js";

/** @import { Cell, Grid, Piece, Placed, Position, Shape, Table } from "../data.js" */

/** @type {(cells: Cell[]) => Cell[]} In the order that the ways of a piece have. */
const sorted = (cells) => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);

/**
 * Returns the cell by which a piece is held: the middle one of its lowest layer.
 * @type {(grid: Grid, way: Shape) => Cell}
 */
export function handleOf(grid, { cells }) {
  const lowest = cells.filter((cell) => cell[2] === Math.min(...cells.map((each) => each[2])));
  return nearestFirst(grid, lowest, mean(cells.map((cell) => centreOf(grid, cell))))[0];
}

/** The free cells of a position, and the pieces that are left. */
export class Room {
  /**
   * @param {Table} table
   * @param {Position} position
   */
  constructor(table, { pieces, blocked }) {
    this.table = table;
    this.grid = gridNamed(table.grid, table.layers);
    this.boardColours = wordsOf(table.board.cells, table.board.colours);
    this.free = keysOf(table.board.cells);
    /** @type {Placed[]} */
    this.pieces = [];
    for (const cell of [...blocked, ...table.fixed.flatMap((piece) => piece.cells)])
      this.free.delete(keyOf(cell));
    for (const piece of pieces) this.add(piece);
  }

  /** @param {Placed} piece */
  add(piece) {
    this.pieces.push(piece);
    for (const cell of piece.cells) this.free.delete(keyOf(cell));
  }

  /** @param {Piece} piece */
  copiesLeft({ name, most }) {
    return (most ?? Infinity) - this.pieces.filter((each) => each.name === name).length;
  }

  /** @param {Shape} shape */
  takes({ cells, colours = [] }) {
    return cells.every((cell, at) => {
      const pair = [colours[at], this.boardColours.get(keyOf(cell))];
      const clashes = this.table.clashes.some(([own, under]) => own === pair[0] && under === pair[1]);
      return this.free.has(keyOf(cell)) && !clashes;
    });
  }

  /**
   * Returns every place at which the piece, lying this way, covers the cell. It is held by its handle in
   * the first, and further from that in each of the others.
   * @type {(piece: Piece, way: Shape, cell: Cell) => Placed[]}
   */
  placesOver({ name, colour }, way, cell) {
    const { grid } = this;
    const alike = way.cells.filter((own) => sortOf(grid, own) === sortOf(grid, cell));
    return nearestFirst(grid, alike, centreOf(grid, handleOf(grid, way))).map((held) => ({
      ...way,
      name,
      colour,
      cells: way.cells.map((own) => plus(own, minus(cell, held))),
    }));
  }

  /**
   * Returns each piece that is left and can lie on just these cells, with the number of its way.
   * @param {Cell[]} cells
   */
  piecesOn(cells) {
    const wanted = sorted(cells);
    return this.table.pieces.flatMap((piece) =>
      piece.ways.flatMap((way, number) => {
        if (way.cells.length !== wanted.length) return [];
        const isAlike = sortOf(this.grid, way.cells[0]) === sortOf(this.grid, wanted[0]);
        const moved = way.cells.map((own) => plus(own, minus(wanted[0], way.cells[0])));
        const placed = { ...way, name: piece.name, colour: piece.colour, cells: moved };
        const suits =
          isAlike && String(moved) === String(wanted) && this.copiesLeft(piece) > 0 && this.takes(placed);
        return suits ? [{ piece, number, placed }] : [];
      }),
    );
  }

  /**
   * Returns what `piecesOn` has for a piece that is known to lie there, or nothing if it cannot.
   * @param {Placed} piece
   */
  match({ name, cells, colours }) {
    const matches = this.piecesOn(cells).filter(({ placed }) => String(placed.colours) === String(colours));
    return matches.find(({ piece }) => piece.name === name) ?? matches.at(0);
  }
}

/**
 * Returns the position without what the puzzle has no room for, since it may have been edited.
 * @type {(table: Table, position: Position) => Position}
 */
export function fitting(table, { pieces, blocked }) {
  const open = new Room(table, { pieces: [], blocked: [] }).free;
  const room = new Room(table, { pieces: [], blocked });
  for (const piece of pieces) {
    const found = room.match(piece);
    if (found) room.add(found.placed);
  }
  return { pieces: room.pieces, blocked: blocked.filter((cell) => open.has(keyOf(cell))) };
}
