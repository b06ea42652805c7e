// The start screen, with the person's puzzles and the catalogue as pictures, and the form for a new puzzle.

import { BOARD_COLOUR, cellsToDraw, gridNamed } from "../cells.js";
import {
  attempt,
  box,
  counted,
  faultLine,
  field,
  fill,
  form,
  html,
  link,
  numberInput,
  panel,
  remark,
  submit,
} from "../elements.js";
import { boardFields } from "../figures.js";
import { fileButton } from "../files.js";
import { addAndOpen, addressOf } from "../puzzle.js";
import { basics, call, contentOf } from "../server.js";
import { thumbnail } from "../solids.js";
import { noticesOnOpening } from "./tabs.js";

/** @import { Colour, Part, Shelf, Sketch } from "../data.js" */
/** @typedef {{ sketch: Sketch | null, colours: Colour[], pieces: number }} Glance */

/** @type {Map<string, Promise<Glance>>} */
const catalogueGlances = new Map();

/** @param {AbortSignal} signal */
export async function startScreen(signal) {
  const tileOf = tileMaker(signal);
  const [mine, said] = [box("tiles"), html("p", { className: "remark", role: "status" })];
  async function showMine() {
    /** @type {string[]} */
    const names = await call("mine");
    fill(mine, ...names.map((name) => box("own", tileOf("mine", name, name, name), removeButton(name))));
  }
  /** @param {string} name */
  function removeButton(name) {
    async function remove() {
      if (!confirm(`Move ${name} into the folder “removed”?`)) return;
      const path = await call("remove", { name });
      await showMine();
      said.textContent = `${name} has been moved to ${path}.`;
    }
    return html(
      "button",
      { className: "quiet", "aria-label": `Remove ${name}`, onclick: () => attempt(said, remove) },
      "Remove",
    );
  }
  await showMine();
  const opening = box("stack");
  const ways = box(
    "row",
    link("Draw a new puzzle", "#/new", "button primary"),
    fileButton("Open a file", (file) => openFile(file, opening)),
    link("Have one designed", "#/design"),
  );
  const welcome = html(
    "p",
    {},
    "Pick your puzzle below, or draw it. Then lay out the pieces, and ask for a hint.",
  );
  const folder = remark(
    mine.children.length ? "They are saved in " : "Those that you draw or open are saved in ",
    html("code", {}, basics.folder),
  );
  return box(
    "start",
    html(
      "section",
      { className: "welcome" },
      html("h1", {}, "Stuck on a packing puzzle?"),
      welcome,
      ways,
      opening,
    ),
    html("section", { className: "stack" }, html("h2", {}, "Your puzzles"), folder, said, mine),
    catalogue(tileOf),
  );
}

/** @param {ReturnType<typeof tileMaker>} tileOf */
function catalogue(tileOf) {
  const tiles = basics.catalogue.map(({ name, title, about }) => tileOf("catalogue", name, title, about));
  const none = html(
    "p",
    { className: "remark", hidden: true },
    "No built-in puzzle has these words. You can draw yours.",
  );
  const words = html("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the built-in puzzles",
  });
  words.oninput = () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    for (const [at, entry] of basics.catalogue.entries()) {
      const text = Object.values(entry).join(" ").toLowerCase();
      tiles[at].hidden = !wanted.every((word) => text.includes(word));
    }
    none.hidden = tiles.some((tile) => !tile.hidden);
  };
  const heading = box("row spread", html("h2", {}, "Built-in puzzles"), words);
  return html("section", { className: "stack" }, heading, box("tiles", ...tiles), none);
}

/**
 * Returns the maker of tiles. Each asks for its picture when it comes into sight.
 * @param {AbortSignal} signal
 */
function tileMaker(signal) {
  /** @type {Map<Element, () => void>} */
  const waiting = new Map();
  const sight = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        sight.unobserve(target);
        waiting.get(target)?.();
      }
    },
    { rootMargin: "200px" },
  );
  signal.addEventListener("abort", () => sight.disconnect());
  // One at a time, which leaves the browser's connections free for the puzzle that is chosen.
  let queue = Promise.resolve();
  /** @type {(shelf: Shelf, name: string, title: string, about: string) => HTMLElement} */
  return (shelf, name, title, about) => {
    const [picture, heading, line] = [box("picture"), html("strong", {}, title), remark(about)];
    const tile = html("a", { className: "tile", href: addressOf(shelf, name) }, picture, heading, line);
    async function draw() {
      if (signal.aborted) return;
      const glance = catalogueGlances.get(name) ?? call("glance", { shelf, name });
      const { sketch, colours, pieces } = await glance;
      if (shelf === "catalogue") catalogueGlances.set(name, glance);
      if (shelf === "mine" && sketch) fill(heading, sketch.title || name);
      if (sketch) fill(picture, ...picturesOf(sketch, colours));
      fill(line, shelf === "mine" && sketch ? `${counted(pieces, "piece")}, ${name}` : about);
    }
    waiting.set(tile, () => {
      queue = queue.then(draw).catch(() => fill(line, "It cannot be read. Open it to see why."));
    });
    sight.observe(tile);
    return tile;
  };
}

/** @type {(sketch: Sketch, colours: Colour[]) => HTMLElement[]} */
function picturesOf({ grid, flat, board, pieces }, colours) {
  /** @type {(part: Part, colour: Colour, width: number, height?: number) => HTMLElement} */
  const pictureOf = (part, colour, width, height) =>
    thumbnail(gridNamed(grid, part.layers), { cells: cellsToDraw(part), colour }, flat, width, height);
  return [
    pictureOf(board, BOARD_COLOUR, 132, 84),
    box("few", ...pieces.map((it, at) => pictureOf(it, colours[at], 33))),
  ];
}

/**
 * Copies the file into the folder, and opens it. A BurrTools file may first need a choice.
 * @type {(file: File, place: HTMLElement, problem?: number) => Promise<void>}
 */
function openFile(file, place, problem) {
  const fault = faultLine();
  fill(place, fault);
  return attempt(fault, async () => {
    const request = { file_name: file.name, content: await contentOf(file), problem };
    const { name, problems } = await call("upload", request, noticesOnOpening);
    if (name) {
      location.hash = addressOf("mine", name);
      return;
    }
    const number = numberInput(1, 1, problems);
    const choice = box(
      "row bottom",
      field(`${file.name} has ${problems} problems. Which one?`, number),
      submit("Open", "primary"),
    );
    noticesOnOpening.length = 0;
    fill(
      place,
      form(() => openFile(file, place, number.valueAsNumber), choice),
    );
  });
}

export function newScreen() {
  const [title, board, fault] = [
    html("input", { maxLength: 100, placeholder: "My puzzle" }),
    boardFields(),
    faultLine(),
  ];
  async function start() {
    await addAndOpen({ ...(await board.sketch()), title: title.value.trim() || title.placeholder }, "edit");
  }
  const later = remark("You can paint any other shape of board in the next step.");
  const fields = [
    field("Title", title),
    board.element,
    later,
    box("row", submit("Start drawing", "primary")),
    fault,
  ];
  return box(
    "narrow",
    html("h1", {}, "A new puzzle"),
    panel(
      "",
      form(() => attempt(fault, start), ...fields),
    ),
  );
}
