// The player's elements. Users' text is never part of the markup: it is set as text afterwards.

/** @typedef {ReturnType<typeof partsIn>} Parts */

const MARKUP = `
<div id="layout">
  <header><h1 id="title"></h1><p id="hint"></p></header>
  <div id="stage">
    <canvas id="view" role="img" aria-label="The pieces in three dimensions"></canvas>
    <div id="labels"></div>
    <div id="guide">
      <div id="card"></div>
      <div id="second" hidden></div>
      <canvas id="plan" role="img" aria-label="Each layer from above, with the front at the bottom"></canvas>
    </div>
    <div id="compass" hidden>
      <svg viewBox="-54 -36 108 72" role="img" aria-label="Where the front is">
        <g id="front"><line /><text>front</text></g>
        <g><line /><text>right</text></g>
        <g><line /><text>up</text></g>
      </svg>
    </div>
    <div id="name" hidden></div>
    <button id="reset" type="button" hidden>Reset view</button>
    <p id="no-webgl" hidden>This browser cannot draw the pieces, because WebGL is missing or switched off.
      Try another browser, or switch on its hardware acceleration.</p>
  </div>
  <section id="player" aria-label="Steps">
    <p id="caption" aria-live="polite"></p>
    <div id="buttons">
      <button id="back" type="button">Back</button>
      <button id="play" type="button">Play</button>
      <button id="next" type="button">Next</button>
    </div>
    <input id="step" type="range" min="0" value="0" aria-label="Step" autocomplete="off">
  </section>
  <aside id="aside">
    <p id="notes"></p>
    <p id="facts"></p>
    <div id="tools">
      <label>Pull apart
        <input id="apart" type="range" min="0" max="1" step="0.02" value="0" autocomplete="off">
      </label>
      <button id="solution" type="button"></button>
    </div>
    <div id="drawer">
      <div id="more">
        <div id="pieces" role="group" aria-label="Pieces to show"></div>
        <p>Untick a piece to hide it. Drag the picture to turn it, and pinch or scroll to zoom.</p>
        <p id="keys">Keys: ← is Back, → is Next, and the space bar plays.
          Home and End go to the start and the finish.</p>
      </div>
      <button id="unfold" type="button" aria-expanded="false" aria-controls="more"></button>
    </div>
  </aside>
</div>`;

/**
 * Fills an element with the markup, and returns the parts that the scripts change.
 * @param {HTMLElement} root
 */
export function partsIn(root) {
  root.innerHTML = MARKUP;
  /** @type {<T>(id: string, type: new () => T) => T} */
  const find = (id, type) => {
    const element = root.querySelector(`#${id}`);
    if (!(element instanceof type)) throw new Error(`the markup lacks #${id}`);
    return element;
  };
  /** @type {<Id extends string, T>(type: new () => T, ...ids: Id[]) => Record<Id, T>} */
  const all = (type, ...ids) => Object.assign({}, ...ids.map((id) => ({ [id]: find(id, type) })));
  return {
    ...all(HTMLElement, "title", "hint", "stage", "labels", "guide", "card", "second", "compass", "name"),
    ...all(HTMLElement, "no-webgl", "player", "caption", "notes", "facts", "drawer", "pieces", "keys"),
    ...all(HTMLCanvasElement, "view", "plan"),
    ...all(HTMLButtonElement, "back", "play", "next", "solution", "reset", "unfold"),
    ...all(HTMLInputElement, "step", "apart"),
  };
}
