// Starts the app, and shows the screen that the address names after its #.

import { attempt, box, button, faultLine, fill, html, link, panel } from "./elements.js";
import { leftUnsaved } from "./keeping.js";
import { saveAsCopy } from "./puzzle.js";
import { designScreen } from "./screens/design.js";
import { newScreen, startScreen } from "./screens/start.js";
import { PuzzleTabs } from "./screens/tabs.js";
import { basics, call } from "./server.js";

const MILLISECONDS_BETWEEN_POLLS = 1500;

const main = html("main", { tabIndex: -1 });
const heading = box("heading");
const warmingUp = html("p", { className: "warming", role: "status" });
const logo = html("img", { src: "app/page/icon.svg", alt: "" });
const home = html(
  "a",
  { href: "#/", className: "home", "aria-label": "packsat: all puzzles" },
  logo,
  html("span", {}, "packsat"),
);

let life = new AbortController(); // of what is shown
/** @type {PuzzleTabs | null} */
let tabs = null;

/** @type {(place: string, name: string, tab: string) => Promise<void>} */
async function show(place, name, tab) {
  if (tabs?.puzzle.shelf === place && tabs.puzzle.name === name) return tabs.show(tab);
  life.abort();
  life = new AbortController();
  const { signal } = life;
  tabs = null;
  document.title = "packsat";
  fill(heading);
  fill(main);
  if (place === "catalogue" || place === "mine") {
    const opened = await call("open", { shelf: place, name });
    if (signal.aborted) return;
    tabs = new PuzzleTabs(place, name, opened, signal);
    fill(heading, ...tabs.heading);
    fill(main, tabs.element);
    return tabs.show(tab);
  }
  const screen = await (place === "new"
    ? newScreen()
    : place === "design"
      ? designScreen(name, signal)
      : startScreen(signal));
  if (!signal.aborted) fill(main, screen);
}

async function followAddress() {
  const [, place = "", escapedName = "", tab = ""] = location.hash.split("/");
  let name = "";
  try {
    if (!basics.folder) Object.assign(basics, await call("basics"));
    name = decodeURIComponent(escapedName);
    await show(place, name, tab);
    scrollTo(0, 0);
    if (document.activeElement === document.body) main.focus({ preventScroll: true });
  } catch (error) {
    fill(main, failureScreen(error instanceof Error ? error.message : String(error), name));
  }
}

/** @type {(cause: string, name: string) => HTMLElement} It offers to rescue a drawing whose file is broken or gone. */
function failureScreen(cause, name) {
  const [left, fault] = [leftUnsaved("save", name), faultLine(cause)];
  const rescue =
    left &&
    button(
      "Save my drawing as a copy",
      () => attempt(fault, () => saveAsCopy(left.value, () => localStorage.removeItem(left.key))),
      "primary",
    );
  return box("narrow", panel("This cannot be opened", fault, box("row", rescue, link("All puzzles", "#/"))));
}

async function tellOfWarmingUp() {
  const status = await call("status").catch(() => null);
  const words =
    "Getting ready: packsat compiles its searches for this computer, so the first answers may be slow.";
  if (Boolean(status?.is_warming_up) !== warmingUp.hasChildNodes())
    fill(warmingUp, status?.is_warming_up && words);
  if (status?.is_warming_up) setTimeout(tellOfWarmingUp, MILLISECONDS_BETWEEN_POLLS);
}

document.body.append(html("header", {}, home, heading), main, warmingUp);
addEventListener("hashchange", followAddress);
followAddress();
tellOfWarmingUp();
