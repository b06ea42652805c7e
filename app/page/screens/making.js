// The screens that make files: challenge cards, and all other downloads.

import {
  box,
  button,
  checkbox,
  counted,
  field,
  fill,
  form,
  html,
  menu,
  numberIn,
  numberInput,
  panel,
  remark,
  submit,
  tick,
} from "../elements.js";
import { downloadLink } from "../files.js";
import { Runner } from "../runner.js";
import { basics } from "../server.js";

/** @import { Placed, Screen } from "../data.js" */
/** @import { OpenPuzzle } from "../puzzle.js" */

const paperMenu = () =>
  menu({ a4: "A4", letter: "Letter" }, /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4");

/** @type {(value: number) => HTMLInputElement} */
const millimetres = (value) => numberInput(value, 0, 100000, { step: "any" });

/** @type {(puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen>} */
export async function cardsScreen(puzzle, signal) {
  const { text, blocked } = await puzzle.asked();
  const [number, given] = [numberInput(20, 1, 500), numberInput("", 0, 9999, { placeholder: "varies" })];
  const [paper, runner, deck] = [paperMenu(), new Runner(signal), box("stack")];
  /** @type {(card: { tier: string, pieces: Placed[] }, at: number) => HTMLElement} */
  const cardButton = ({ tier, pieces }, at) =>
    button(`${at + 1} · ${tier}`, () => {
      puzzle.position.change({ pieces, blocked });
      location.hash = puzzle.address("play");
    });
  let seed = 0;
  async function make() {
    fill(deck);
    const wishes = { number: numberIn(number), given: numberIn(given), paper: paper.value, seed: seed++ };
    const { file, cards } = (await runner.run("cards", { asked: { text, blocked }, ...wishes }))?.data ?? {};
    if (!file) return;
    runner.addToAnswer(downloadLink(file, `${puzzle.stem}-cards`));
    fill(deck, html("h2", {}, "Or lay one on the table"), box("row", ...cards.map(cardButton)));
  }
  const about = html(
    "p",
    {},
    "Each card is a start position with exactly one way to finish. They run from easy to hard, and the booklet has the solutions at the back.",
  );
  const fields = box(
    "fields",
    field("Cards", number),
    field("Pieces on each card", given),
    field("Paper", paper),
  );
  const asking = form(make, fields, box("row", submit("Make cards", "primary")));
  return { element: box("narrow", panel("Challenge cards", about, asking, runner.element, deck)) };
}

/** @type {(puzzle: OpenPuzzle, signal: AbortSignal) => Promise<Screen>} */
export async function downloadScreen(puzzle, signal) {
  const { text, blocked } = await puzzle.asked();

  /**
   * Returns a panel with a button for each format, which downloads the file that a search makes.
   * @param {string} heading
   * @param {string} search
   * @param {Record<string, string>} formats
   * @param {() => object} values
   * @param {import("../elements.js").Child[]} children
   */
  function offer(heading, search, formats, values, ...children) {
    const runner = new Runner(signal);
    /** @param {string} format */
    async function download(format) {
      const file = (await runner.run(search, { asked: { text }, format, ...values() }))?.data.file;
      if (!file) return;
      const link = downloadLink(file, search === "instructions" ? `${puzzle.stem}-solution` : puzzle.stem);
      runner.addToAnswer(link);
      link.click();
    }
    const buttons = Object.entries(formats).map(([format, label]) => submit(label, "", format));
    return panel(heading, form(download, ...children, box("row", ...buttons)), runner.element);
  }

  const [paper, which] = [paperMenu(), remark()];
  function shown() {
    const { asked, record } = puzzle.shown ?? {};
    return asked?.text === text && String(asked.blocked) === String(blocked) ? { asked, record } : null;
  }
  function onShow() {
    const open = blocked.length ? `, with ${counted(blocked.length, "cell")} blocked as on the table` : "";
    which.textContent = `Step by step, for ${shown() ? "the solution last shown under Solve" : "one solution"}${open}. The web page works offline, so you can send it to someone.`;
  }
  const isFlat = Boolean(puzzle.drawing?.value.flat);
  const [printed, cut] = [measureFields(isFlat, false), measureFields(isFlat, true)];
  const panels = [
    offer(
      "Instructions",
      "instructions",
      { pdf: "PDF", html: "Web page", svg: "Picture (SVG)" },
      () => ({ asked: { text, blocked }, record: null, ...shown(), paper: paper.value }),
      which,
      box("fields", field("Paper", paper)),
    ),
    offer(
      "The puzzle",
      "puzzle_file",
      { toml: "TOML", xmpuzzle: "BurrTools" },
      () => ({}),
      remark("The board and the pieces, to open again here or in another program."),
    ),
    offer("For a 3D printer", "parts", { "3mf": "3MF", stl: "STL" }, printed.values, ...printed.elements),
    isFlat &&
      offer(
        "For a laser cutter",
        "parts",
        { cut: "Cut file (SVG)", dxf: "Cut file (DXF)" },
        cut.values,
        ...cut.elements,
      ),
  ];
  return { element: box("panels", ...panels), onShow };
}

/** @type {(isFlat: boolean, isCut: boolean) => { elements: HTMLElement[], values: () => object }} */
function measureFields(isFlat, isCut) {
  const last = isCut ? "kerf" : "thickness";
  const [unit, clearance, third] = ["unit", "clearance", last].map((it) => millimetres(basics.measures[it]));
  const bed = (isCut ? [600, 300] : [220, 220]).map(millimetres);
  const [withBox, surface] = [checkbox(true), isCut ? "Sheet" : "Bed"];
  const elements = [
    remark(
      `All sizes are in mm. Parts that need more than one ${surface.toLowerCase()} come as a ZIP archive.`,
    ),
    box(
      "fields",
      field("Cell size", unit),
      field("Clearance", clearance),
      isFlat && field(isCut ? "Kerf" : "Thickness", third),
    ),
    box("fields", field(`${surface} width`, bed[0]), field(`${surface} depth`, bed[1])),
    tick(isFlat ? "With a tray" : "With a box", withBox),
  ];
  const values = () => ({
    measures: {
      unit: numberIn(unit),
      clearance: numberIn(clearance),
      [last]: numberIn(third),
      bed: bed.map(numberIn),
      with_box: withBox.checked,
    },
  });
  return { elements, values };
}
