// The puzzle that is open: its drawing and its position, and what the server makes of them.

import { Keeper } from "./keeping.js";
import { call } from "./server.js";
import { fitting } from "./table/fitting.js";

/** @import { Asked, Position, Review, Shelf, Sketch, Table } from "./data.js" */

/** @type {(shelf: Shelf, name: string, tab?: string) => string} */
export const addressOf = (shelf, name, tab = "") => `#/${shelf}/${encodeURIComponent(name)}/${tab}`;

/**
 * Saves a new puzzle in the folder, and goes to it.
 * @type {(sketch: Sketch, tab: string) => Promise<void>}
 */
export async function addAndOpen(sketch, tab) {
  location.hash = addressOf("mine", await call("add", { sketch }), tab);
}

/**
 * Saves a drawing that its own file cannot take, and loads the page anew, since it may get that file's name.
 * @type {(sketch: Sketch, onSaved: () => void) => Promise<void>}
 */
export async function saveAsCopy(sketch, onSaved) {
  const name = await call("add", { sketch });
  onSaved();
  history.pushState(null, "", addressOf("mine", name, "edit"));
  location.reload();
}

/**
 * Returns the function with a memory of its last result. A failure is not remembered.
 * @type {<Key, Value>(make: (key: Key) => Promise<Value>) => (key: Key) => Promise<Value>}
 */
function remembering(make) {
  /** @type {{ key: unknown, value: Promise<any> } | null} */
  let last = null;
  return (key) => {
    if (last && last.key === key) return last.value;
    last = { key, value: make(key) };
    last.value.catch(() => {
      last = null;
    });
    return last.value;
  };
}

export class OpenPuzzle {
  /** @type {{ asked: Asked, record: string } | null} The solution that was last shown. */
  shown = null;
  /** @type {(sketch: Sketch) => Promise<Review>} */
  review = remembering((sketch) => call("review", { sketch }));
  /** @type {(text: string) => Promise<Table>} */
  #tableOf = remembering((text) => call("table", { text }));
  #file;

  /**
   * @param {Shelf} shelf
   * @param {string} name
   * @param {any} opened What the server's `open` has returned.
   */
  constructor(shelf, name, { text, sketch, position }) {
    this.shelf = shelf;
    this.name = name;
    this.stem = shelf === "mine" ? name.replace(/\.\w+$/, "") : name;
    this.#file = { text: String(text), sketch: sketch.value };
    /** @type {Keeper<Sketch> | null} A puzzle on a grid that only BurrTools has cannot be drawn. */
    this.drawing = sketch.value && new Keeper("save", name, sketch);
    /** @type {Keeper<Position>} */
    this.position = new Keeper("save_position", name, {
      ...position,
      value: { pieces: [], blocked: [], ...position.value },
    });
  }

  get title() {
    return this.drawing?.value.title || this.stem;
  }

  /** @param {string} tab */
  address(tab) {
    return addressOf(this.shelf, this.name, tab);
  }

  /** Returns the puzzle's file as it now stands. */
  async text() {
    const sketch = this.drawing?.value;
    return !sketch || sketch === this.#file.sketch ? this.#file.text : (await this.review(sketch)).text;
  }

  /** Returns why the drawing is no puzzle yet, or "". */
  async fault() {
    if (this.shelf === "catalogue" || !this.drawing) return "";
    const { fault } = await this.review(this.drawing.value);
    if (typeof fault?.part !== "number") return fault?.cause ?? "";
    return `Piece ${this.drawing.value.pieces[fault.part].name}: ${fault.cause}`;
  }

  /** It fails if the puzzle cannot be played on a table. */
  async table() {
    return this.#tableOf(await this.text());
  }

  /** Returns the puzzle and what lies on its table, for a search. */
  async asked() {
    const table = await this.table().catch(() => null);
    const position = table ? fitting(table, this.position.value) : { pieces: [], blocked: [] };
    return { text: await this.text(), ...position };
  }
}
