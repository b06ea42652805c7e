// Runs one search at a time, and shows its progress, a Stop button and its answer.

import { box, button, fill, html, remark } from "./elements.js";
import { call, search } from "./server.js";

/** @import { Answer, SearchState, Solution } from "./data.js" */

const SIGNS = { found: "✓", none: "✕", unknown: "?", refused: "!" };

export class Runner {
  #running = new AbortController();
  #answer = html("div", { role: "status" });
  #progress = box("progress");
  element = box("runner", this.#progress, this.#answer);

  /** @param {AbortSignal} signal It ends any search, when the screen is given up. */
  constructor(signal) {
    signal.addEventListener("abort", () => this.clear());
  }

  /** Ends the search, and takes its answer away. */
  clear() {
    this.#running.abort();
    fill(this.#progress);
    fill(this.#answer);
  }

  /**
   * Returns the answer, or null if the search was cleared or replaced by another.
   * @param {string} name Of the server's search.
   * @param {object} values
   * @param {(solutions: Solution[]) => void} [onSolutions]
   * @returns {Promise<Answer | null>}
   */
  async run(name, values, onSolutions) {
    this.clear();
    this.#running = new AbortController();
    const [{ signal }, ticket] = [this.#running, crypto.randomUUID()];
    const update = this.#showProgress(ticket);
    try {
      for await (const state of search(name, ticket, values, signal)) {
        if (signal.aborted) break;
        if (state.items.length) onSolutions?.(state.items);
        if (state.answer) return this.#showAnswer(state.answer, state.notices);
        update(state);
      }
    } catch (error) {
      const headline = error instanceof Error ? error.message : String(error);
      if (!signal.aborted) return this.#showAnswer({ kind: "refused", headline, detail: "", data: {} }, []);
    }
    return null;
  }

  /** @param {HTMLElement} element It goes below the answer's words. */
  addToAnswer(element) {
    this.#answer.querySelector(".stack")?.append(element);
  }

  /** @type {(ticket: string) => (state: SearchState) => void} */
  #showProgress(ticket) {
    const [bar, line] = [html("progress", { "aria-label": "Progress" }), remark("Working…")];
    const stop = button("Stop", () => {
      stop.disabled = true;
      call("stop", { ticket }).catch(() => {}); // the search itself tells if the server has gone
    });
    fill(this.#progress, box("stack", bar, line), stop);
    return ({ share, words, seconds = 0, notices }) => {
      if (share) bar.value = share;
      line.textContent = `${words || notices.at(-1) || "Working…"} (${Math.floor(seconds)} s)`;
    };
  }

  /** @type {(answer: Answer, notices: string[]) => Answer} */
  #showAnswer(answer, notices) {
    const { kind, headline, detail } = answer;
    const said = box(
      "stack",
      html("strong", {}, headline),
      detail && html("p", {}, detail),
      ...notices.map((it) => remark(it)),
    );
    fill(this.#progress);
    fill(
      this.#answer,
      headline && box(`answer ${kind}`, html("span", { "aria-hidden": true }, SIGNS[kind]), said),
    );
    return answer;
  }
}
