// The frame around an open puzzle: its title, its tabs, and whether its changes are saved.

import { editorScreen } from "../editor/editor.js";
import { attempt, box, button, faultLine, fill, html, link, panel, remark } from "../elements.js";
import { OpenPuzzle, saveAsCopy } from "../puzzle.js";
import { Conflict, call, Gone } from "../server.js";
import { playScreen } from "../table/play.js";
import { cardsScreen, downloadScreen } from "./making.js";
import { solveScreen } from "./solve.js";

/** @import { Screen, Shelf } from "../data.js" */
/** @import { Keeper } from "../keeping.js" */

/** @type {Record<string, { label: string, make: (puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen> }>} */
const TABS = {
  play: { label: "Play", make: playScreen },
  solve: { label: "Solve", make: solveScreen },
  edit: { label: "Edit", make: editorScreen },
  cards: { label: "Cards", make: cardsScreen },
  download: { label: "Download", make: downloadScreen },
};

/** @type {string[]} What the server said of the file that is about to be opened. */
export const noticesOnOpening = [];

export class PuzzleTabs {
  /** @type {Map<string, { screen: Promise<Screen>, life: AbortController, basis: string }>} */
  #screens = new Map();
  #title = html("h1");
  #saved = html("span", { className: "saved" });
  #banners = box("stack");
  #notice = box("banner calm");
  #body = box("");
  #tab = "";

  /**
   * @param {Shelf} shelf
   * @param {string} name
   * @param {unknown} opened What the server's `open` has returned.
   * @param {AbortSignal} signal It is aborted when the puzzle is closed.
   */
  constructor(shelf, name, opened, signal) {
    const puzzle = new OpenPuzzle(shelf, name, opened);
    this.puzzle = puzzle;
    this.links = Object.entries(TABS).map(([tab, { label }]) => link(label, puzzle.address(tab), ""));
    this.heading = [this.#title, this.#saved, html("nav", { "aria-label": "This puzzle" }, ...this.links)];
    const said = noticesOnOpening.splice(0).join(" ");
    if (said)
      fill(
        this.#notice,
        html("p", {}, said),
        button("Close", () => fill(this.#notice)),
      );
    addEventListener("focus", () => this.#lookForChanges(), { signal });
    this.element = box("stack", this.#banners, this.#notice, this.#body);
    for (const keeper of [puzzle.drawing, puzzle.position])
      keeper?.addEventListener("state", () => this.#showState(), { signal });
    signal.addEventListener("abort", () => {
      for (const { life } of this.#screens.values()) life.abort();
    });
    this.#showState();
  }

  /**
   * A screen lives on behind the others, and so does its search, until the puzzle changes under it.
   * @param {string} wanted Any other name than a tab's leaves the choice to the puzzle.
   */
  async show(wanted) {
    const tab = Object.hasOwn(TABS, wanted) ? wanted : await this.#firstTab();
    const { puzzle } = this;
    this.#tab = tab;
    for (const [at, each] of Object.keys(TABS).entries())
      this.links[at].ariaCurrent = each === tab ? "page" : null;
    fill(this.#body);
    const { element, onShow } = await this.#screenFor(tab).catch((error) => {
      this.#screens.delete(tab);
      const others = box("row", tab !== "solve" && link("Go to Solve", puzzle.address("solve")));
      return {
        element: box("narrow", panel("Not for this puzzle", html("p", {}, error.message), others)),
        onShow() {},
      };
    });
    if (this.#tab !== tab) return;
    fill(this.#body, element);
    onShow?.();
  }

  async #firstTab() {
    const isFinished = !(await this.puzzle.fault().catch(() => "unread"));
    return isFinished
      ? this.puzzle.table().then(
          () => "play",
          () => "solve",
        )
      : "edit";
  }

  /** @type {(tab: string) => Promise<Screen>} */
  async #screenFor(tab) {
    const { puzzle } = this;
    const fault = tab === "edit" ? "" : await puzzle.fault();
    if (fault) {
      const edit = box("row", link("Go on drawing", puzzle.address("edit"), "button primary"));
      return { element: box("narrow", panel("This puzzle is not finished", html("p", {}, fault), edit)) };
    }
    const blocked = tab === "play" ? "" : puzzle.position.value.blocked.join(" ");
    const basis = tab === "edit" ? "" : blocked + (await puzzle.text());
    const earlier = this.#screens.get(tab);
    if (earlier?.basis === basis) return earlier.screen;
    earlier?.life.abort();
    const life = new AbortController();
    const screen = TABS[tab].make(puzzle, life.signal);
    this.#screens.set(tab, { screen, life, basis });
    return screen;
  }

  /** The person may come back from another tab, or from a text editor. */
  async #lookForChanges() {
    const { shelf, name, drawing } = this.puzzle;
    const before = drawing?.value;
    // A file that no longer opens has changed too, and loading it will tell its fault.
    const version = await call("open", { shelf, name }).then(
      (opened) => opened.sketch.version,
      (error) => (error instanceof Gone ? null : "unreadable"),
    );
    if (version === null || before !== drawing?.value || !drawing?.isBehind(version)) return;
    const words = html("p", { role: "alert" }, "This puzzle has been changed in another tab or program.");
    fill(
      this.#notice,
      words,
      button("Load the change", () => location.reload(), "primary"),
    );
  }

  #showState() {
    const { drawing, position, title, shelf } = this.puzzle;
    const keepers = drawing ? [drawing, position] : [position];
    this.#title.textContent = title;
    document.title = `${title} · packsat`;
    const state = keepers.some((it) => it.fault)
      ? "Not saved"
      : keepers.some((it) => it.isSaving)
        ? "Saving…"
        : "Saved";
    this.#saved.textContent = shelf === "mine" || state === "Not saved" ? state : "";
    fill(
      this.#banners,
      drawing?.fault && this.#banner(drawing, "drawing"),
      position.fault && this.#banner(position, "position"),
    );
  }

  /** @type {(keeper: Keeper<any>, what: "drawing" | "position") => HTMLElement} */
  #banner(keeper, what) {
    const { shelf, name } = this.puzzle;
    const fault = faultLine();
    const words = html(
      "p",
      { role: "alert" },
      html("strong", {}, `Your ${what} is not saved. `),
      keeper.fault?.message,
    );
    if (!(keeper.fault instanceof Conflict)) {
      const kept = remark("This browser keeps it, and tries again when you next open the puzzle.");
      return box(
        "banner",
        box("stack", words, kept),
        button("Try again", () => keeper.save()),
      );
    }
    async function keepMine() {
      if (what === "position") return keeper.saveOver((await call("open", { shelf, name })).position.version);
      await saveAsCopy(keeper.value, () => keeper.dropUnsaved());
    }
    function takeTheirs() {
      keeper.dropUnsaved();
      location.reload();
    }
    const mine = button(
      what === "drawing" ? "Save mine as a copy" : "Keep mine",
      () => attempt(fault, keepMine),
      "primary",
    );
    return box(
      "banner",
      box("stack", words, fault),
      box("row", mine, button("Drop mine, and load the other", takeTheirs)),
    );
  }
}
