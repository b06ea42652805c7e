// Ties the buttons, keys and sliders to the timeline and the picture.

import { Camera, followGestures } from "./camera.js";
import { partsIn } from "./markup.js";
import { Scene } from "./scene.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

/** @import { Colour, Data } from "./data.js" */

/**
 * @typedef {object} Options
 * @property {number} [step] Where to begin: 0 is the start, and one more than the last step is the finish.
 * @property {(step: number) => void} [onStep] Is told each new step at which to begin next time.
 * @property {EventTarget} [keys] Whose keys to take, if not just those pressed inside the player.
 */

/**
 * A screen reader speaks a text again whenever it is set.
 * @type {(element: Element, text: string) => void}
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export class Player {
  #life = new AbortController();
  /** @type {number | null} */
  #frame = null;
  /** @type {number | null} It is null while nothing moves. */
  #lastFrameTime = null;
  #reported;
  #onStep;

  /**
   * @param {ParentNode} parent It must have the rules of `player.css`.
   * @param {Data} data
   * @param {Options} options
   */
  constructor(parent, data, { step, onStep, keys }) {
    this.data = data;
    this.root = Object.assign(document.createElement("div"), { id: "packsat", tabIndex: -1 });
    parent.append(this.root);
    this.parts = partsIn(this.root);
    this.hasStops = data.steps.length + data.takenBack.length > 0;
    // The reader of a hint has asked for its step, unless something must be taken back first.
    const first = this.hasStops && (!data.hint || data.takenBack.length) ? 0 : 1;
    this.timeline = new Timeline(data.steps.length, (this.hasStops ? step : null) ?? first);
    this.camera = new Camera(data.view);
    this.scene = new Scene(data, this.camera);
    this.stage = new Stage(this.parts, this.scene, this.camera);
    this.#reported = this.timeline.bookmark;
    this.#onStep = onStep;
    this.#fillIn();
    this.#followControls();
    this.#followPicture();
    if (this.hasStops) this.#followKeys(keys ?? this.root);
    this.#refresh();
  }

  /** It is aborted when the player is unmounted. */
  get signal() {
    return this.#life.signal;
  }

  /** @param {number} step As in the options. */
  goTo(step) {
    if (this.hasStops) this.#move(() => this.timeline.jumpTo(step));
  }

  unmount() {
    if (this.#frame !== null) cancelAnimationFrame(this.#frame);
    this.#life.abort();
    this.stage.release();
    this.root.remove();
  }

  #fillIn() {
    const { data, parts } = this;
    setText(parts.title, data.title);
    setText(parts.hint, data.hint);
    setText(parts.notes, data.note);
    setText(parts.facts, data.facts);
    for (const piece of this.scene.pieces) this.#addTickBox(piece);
    if (data.box) this.#addTickBox(data.box.glass);
    for (const part of [parts.player, parts.keys]) part.hidden = !this.hasStops;
    parts.solution.hidden = !this.hasStops || Boolean(data.hint);
    parts["no-webgl"].hidden = Boolean(this.stage.gl);
    parts.step.max = String(this.timeline.finish);
    this.#unfold(false);
  }

  /** @param {{ title: string, colour: Colour }} body */
  #addTickBox(body) {
    const { hidden } = this.scene;
    const label = this.parts.pieces.appendChild(document.createElement("label"));
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    label.style.background = `rgba(${body.colour}, 0.7)`;
    label.append(box, body.title);
    box.onchange = () => this.#act(() => (box.checked ? hidden.delete(body) : hidden.add(body)));
  }

  /** @param {boolean} isOpen Whether a narrow player shows all tick boxes, or only their first row. */
  #unfold(isOpen) {
    this.parts.drawer.classList.toggle("open", isOpen);
    this.parts.unfold.setAttribute("aria-expanded", String(isOpen));
    setText(this.parts.unfold, isOpen ? "Less ▾" : "More ▴");
  }

  #followControls() {
    const { parts, timeline, root } = this;
    parts.back.onclick = () => this.#move(() => timeline.back());
    parts.next.onclick = () => this.#move(() => timeline.next());
    parts.play.onclick = () => this.#move(() => timeline.playOrPause());
    parts.solution.onclick = () => this.#move(() => timeline.showOrHideFinish());
    parts.step.oninput = () => this.#showAll(() => timeline.passBy(parts.step.valueAsNumber));
    parts.step.onchange = () => this.#act(() => timeline.stay());
    parts.apart.oninput = () => this.#refresh();
    parts.reset.onclick = () => this.#showAll(() => this.camera.reset());
    parts.unfold.onclick = () => this.#unfold(!parts.drawer.classList.contains("open"));
    // A control that has the focus takes the space bar or the arrows, so a click must not leave it there.
    root.addEventListener("click", (event) => event.detail && root.focus({ preventScroll: true }));
  }

  /** @param {EventTarget} source */
  #followKeys(source) {
    const { timeline, parts, signal } = this;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => timeline.back(),
      ArrowRight: () => timeline.next(),
      " ": () => timeline.playOrPause(),
      Home: () => timeline.jumpTo(0),
      End: () => timeline.jumpTo(timeline.finish),
    };
    /** @param {Event} event */
    const onKey = (event) => {
      if (!(event instanceof KeyboardEvent) || event.altKey || event.ctrlKey || event.metaKey) return;
      const { key, target } = event;
      const isButton = target instanceof Element && target.matches("button, [type=checkbox]");
      if (!actions[key] || (key === " " ? isButton : target === parts.apart)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#move(actions[key]);
    };
    source.addEventListener("keydown", onKey, { signal });
  }

  #followPicture() {
    const { stage, signal } = this;
    const { view, name } = this.parts;
    const refresh = () => this.#refresh();
    /** @param {MouseEvent} event */
    const showName = (event) => {
      const isDragging = event.type === "pointermove" && event.buttons;
      const piece = isDragging ? null : stage.pieceAt(event);
      Object.assign(name, { hidden: !piece, textContent: piece?.title });
      Object.assign(name.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
    };
    followGestures(view, this.camera, (event) => stage.spotOf(event), refresh);
    view.onpointermove = view.onclick = showName;
    view.onpointerleave = () => Object.assign(name, { hidden: true });
    // A phone may take the graphics card away from a page in the background. This asks to get it back.
    view.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    view.addEventListener("webglcontextrestored", () => this.#act(() => stage.restart()), { signal });
    const sizes = new ResizeObserver(refresh);
    sizes.observe(view);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  /** @param {() => unknown} action It leaves the stop at which the reader has stayed. */
  #move(action) {
    this.timeline.stay();
    this.#showAll(action);
  }

  /**
   * Puts back what was hidden or pulled apart, so that a step always shows what it speaks of.
   * @param {() => unknown} action
   */
  #showAll(action = () => {}) {
    this.scene.hidden.clear();
    for (const box of this.parts.pieces.querySelectorAll("input")) box.checked = true;
    this.parts.apart.value = "0";
    this.#act(action);
  }

  /** @param {() => unknown} action */
  #act(action) {
    action();
    this.parts.name.hidden = true;
    this.#refresh();
  }

  /** Frames are drawn only while something changes, which spares a phone's battery. */
  #refresh() {
    if (this.signal.aborted) return;
    this.#updateControls();
    if (!this.timeline.needsClock) this.#lastFrameTime = null;
    this.#frame ??= requestAnimationFrame((now) => this.#drawFrame(now));
    if (this.#reported === this.timeline.bookmark) return;
    this.#reported = this.timeline.bookmark;
    this.#onStep?.(this.#reported);
  }

  /** @param {number} now */
  #drawFrame(now) {
    const { timeline } = this;
    const { stop } = timeline;
    this.#frame = null;
    timeline.advance(now - (this.#lastFrameTime ?? now));
    this.#lastFrameTime = timeline.needsClock ? now : null;
    if (timeline.stop !== stop) this.#showAll();
    else if (timeline.needsClock) this.#refresh();
    if (!this.signal.aborted) this.stage.draw(timeline.shown);
  }

  #updateControls() {
    const { parts, scene, camera } = this;
    const { steps, words } = this.data;
    const { stop, finish, isPlaying } = this.timeline;
    setText(parts.caption, steps[stop - 1]?.text ?? (stop ? words?.finish : words?.start) ?? "");
    setText(parts.play, isPlaying ? "Pause" : "Play");
    setText(parts.solution, `${stop === finish ? "Hide" : "Show"} ${words?.whole ?? ""}`);
    parts.step.value = String(stop);
    parts.back.disabled = stop === 0;
    parts.next.disabled = stop === finish;
    parts.apart.disabled = !scene.posesAfter(stop).length;
    scene.apart = parts.apart.valueAsNumber;
    parts.reset.hidden = !(camera.isMoved || scene.apart || scene.hidden.size);
  }
}
