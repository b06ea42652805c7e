// The pieces beside the board, and the one that is in the hand.

import { box, button, fill, html } from "../elements.js";
import { thumbnail } from "../solids.js";
import { handleOf } from "./fitting.js";

/** @import { Grid, Piece, Table } from "../data.js" */
/** @import { Room } from "./fitting.js" */

/** @type {Record<string, { label: string, key: string }>} */
const TURNS = {
  turn: { label: "Turn", key: "r" },
  flip: { label: "Flip", key: "f" },
  tip: { label: "Tip", key: "t" },
  roll: { label: "Roll", key: "g" },
};
const HANDLE_COLOUR = [30, 30, 30];

export class Hand {
  /** @type {Piece | null} */
  piece = null;
  #way = 0;
  #picture = box("held");
  #buttons;
  #tiles;

  /**
   * @param {Table} table
   * @param {Grid} grid
   * @param {(byKey?: boolean) => void} onChange It is told if a piece was picked with the keyboard.
   */
  constructor(table, grid, onChange) {
    this.table = table;
    this.grid = grid;
    this.onChange = onChange;
    this.#buttons = Object.entries(TURNS).map(([turn, { label, key }]) => {
      const element = button(label, () => this.#turn(turn));
      element.title = `Key: ${key.toUpperCase()}`;
      element.hidden = !table.pieces.some((piece) => piece.turns[turn]);
      return { turn, element };
    });
    const putBack = Object.assign(
      button("Put back", () => this.putBack(), "quiet"),
      { title: "Key: Esc" },
    );
    this.element = box(
      "row",
      this.#picture,
      box("row turns", ...this.#buttons.map(({ element }) => element), putBack),
    );
    this.#tiles = table.pieces.map((piece) => this.#tileOf(piece));
    this.tray = html(
      "div",
      { className: "tray", role: "group", "aria-label": "Pieces" },
      ...this.#tiles.map((it) => it.element),
    );
  }

  /** How the piece in the hand lies. */
  get way() {
    return this.piece?.ways[this.#way];
  }

  /** @type {(piece: Piece | null, way?: number) => void} */
  hold(piece, way = 0) {
    [this.piece, this.#way] = [piece, way];
  }

  putBack() {
    if (this.piece) this.#pick(null);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!this.piece || event.ctrlKey || event.metaKey || event.altKey) return;
    const turn = Object.keys(TURNS).find((each) => TURNS[each].key === event.key.toLowerCase());
    if (turn) this.#turn(turn);
    if (event.key === "Escape") this.putBack();
  }

  /** @param {Room} room */
  show(room) {
    for (const { piece, element, badge } of this.#tiles) {
      const left = room.copiesLeft(piece);
      badge.textContent = left === Infinity ? "×∞" : left > 1 ? `×${left}` : "";
      Object.assign(element, { disabled: left < 1, ariaPressed: String(piece === this.piece) });
    }
    for (const { turn, element } of this.#buttons) element.disabled = !this.piece?.turns[turn];
    this.element.hidden = !this.piece;
    fill(this.#picture, this.piece && this.#thumbnail(this.piece, this.#way, 76, true));
  }

  /** @param {Piece} piece */
  #tileOf(piece) {
    const badge = html("b");
    /** @param {MouseEvent} event */
    const onclick = (event) => this.#pick(piece === this.piece ? null : piece, event.detail === 0);
    const element = html(
      "button",
      { className: "tile", "aria-label": `Piece ${piece.name}`, onclick },
      this.#thumbnail(piece, 0, 52),
      html("span", { title: piece.name }, piece.name),
      badge,
    );
    return { piece, element, badge };
  }

  /** @type {(piece: Piece, number: number, size: number, showsHandle?: boolean) => HTMLElement} */
  #thumbnail({ ways, colour }, number, size, showsHandle) {
    const { cells, colours = [] } = ways[number];
    const handle = showsHandle && handleOf(this.grid, ways[number]);
    const dots = cells.map(
      (cell, at) => this.table.paints[colours[at]] ?? (cell === handle ? HANDLE_COLOUR : undefined),
    );
    return thumbnail(this.grid, { cells, colour, dots }, this.table.flat, size);
  }

  /** @type {(piece: Piece | null, byKey?: boolean) => void} */
  #pick(piece, byKey) {
    this.hold(piece);
    this.onChange(byKey);
  }

  /** @param {string} turn */
  #turn(turn) {
    this.#way = this.piece?.turns[turn]?.[this.#way] ?? this.#way;
    this.onChange();
  }
}
