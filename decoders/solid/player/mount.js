// Puts a player into an element of another page.

import { Player } from "./player.js";

/**
 * Returns the player, which fills the element. Its `unmount()` removes it again.
 * A shadow root keeps its ids and styles from the page, and it takes keys only while it has the focus.
 * @param {Element} element
 * @param {import("./data.js").Data} data It is not changed, so players may share it.
 * @param {Pick<import("./player.js").Options, "step" | "onStep">} [options]
 */
export function mount(element, data, options = {}) {
  const host = element.appendChild(document.createElement("div"));
  const shadow = host.attachShadow({ mode: "open" });
  const href = new URL("player.css", import.meta.url).href;
  shadow.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  const player = new Player(shadow, data, options);
  player.signal.addEventListener("abort", () => host.remove());
  return player;
}
