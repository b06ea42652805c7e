// Starts the player on a page of its own, where it has all the keys and keeps its step in the address.

import { Player } from "./player.js";

/** @type {import("./data.js").Data} */
const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

function stepInAddress() {
  const found = /^#step=(\d+)$/.exec(location.hash);
  return found && pageData.steps.length > 1 ? Number(found[1]) : undefined;
}

/** @param {number} step */
function keepInAddress(step) {
  try {
    if (pageData.steps.length > 1) history.replaceState(null, "", `#step=${step}`);
  } catch {
    // The preview of an attachment may have no address of its own. The player works all the same.
  }
}

const pagePlayer = new Player(document.body, pageData, {
  step: stepInAddress(),
  onStep: keepInAddress,
  keys: document,
});
addEventListener("hashchange", () => pagePlayer.goTo(stepInAddress() ?? 0));
Object.assign(window, { packsatPlayer: pagePlayer }); // for the browser's console, and for tests
