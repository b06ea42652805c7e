// Keeps a drawing or a position: with its past for undo, on the server, and until then in the browser.

import { button, html } from "./elements.js";
import { basics, Conflict, call, Gone } from "./server.js";

const MOST_UNDO_STEPS = 200;

/** @type {(method: string, name: string) => string} For the browser's storage. A keeper adds its tab's id. */
export const startOfKey = (method, name) => JSON.stringify([basics.folder, method, name]);

/**
 * Returns a change that a tab has left unsaved in the browser's storage, with its `key` there.
 * @type {(method: string, name: string) => { key: string, value: any, version: string, unanswered: any } | null}
 */
export function leftUnsaved(method, name) {
  const key = Object.keys(localStorage).find((each) => each.startsWith(startOfKey(method, name)));
  return key ? { key, ...JSON.parse(localStorage.getItem(key) ?? "") } : null;
}

/**
 * Each change is saved at once. One that the server has not taken waits in the browser's storage, and is
 * sent when the puzzle is next opened. It fires "change" for a new value, and "state" as saving goes on.
 * @template Value
 */
export class Keeper extends EventTarget {
  /** @type {Error | null} Why the last save failed. */
  fault = null;
  isSaving = false;
  /** @type {Value | null} It was sent, and may or may not be in the file. Sending it again tells the version. */
  #unanswered = null;
  #key;
  /** @type {Value[]} */
  #past = [];
  /** @type {Value[]} */
  #future = [];
  /** @type {unknown} */
  #lastCause;
  #method;
  #name;
  #version = "";
  #saved;

  /**
   * @param {string} method The server's function that saves it.
   * @param {string} name The puzzle's.
   * @param {{ value: Value, version: string }} stored
   */
  constructor(method, name, { value, version }) {
    super();
    /** @type {Value} */
    this.value = value;
    this.#saved = value;
    this.#method = method;
    this.#name = name;
    this.#version = version;
    this.#key = startOfKey(method, name) + crypto.randomUUID();
    const left = leftUnsaved(method, name);
    if (!left) return;
    [this.value, this.#version, this.#unanswered] = [left.value, left.version, left.unanswered];
    localStorage.removeItem(left.key);
    this.#store();
    this.save();
  }

  /**
   * @param {Value} value
   * @param {unknown} [cause] Changes that follow each other for one cause, such as typing, are undone as one.
   */
  change(value, cause) {
    if (!cause || cause !== this.#lastCause) this.#past = [...this.#past.slice(-MOST_UNDO_STEPS), this.value];
    this.#future = [];
    this.#set(value, cause);
  }

  /**
   * Returns the buttons for undo and redo. Their keys work while the screen is shown.
   * @type {(screen: HTMLElement, signal: AbortSignal, onStep: () => void) => HTMLElement}
   */
  undoButtons(screen, signal, onStep) {
    /** @type {(from: Value[], to: Value[]) => void} */
    const step = (from, to) => {
      const value = from.pop();
      if (!value) return;
      to.push(this.value);
      this.#set(value);
      onStep();
    };
    const undo = button("Undo", () => step(this.#past, this.#future));
    const redo = button("Redo", () => step(this.#future, this.#past));
    const enable = () => {
      [undo.disabled, redo.disabled] = [!this.#past.length, !this.#future.length];
    };
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      const key = event.key.toLowerCase();
      if (!screen.isConnected || !(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
      if (event.target instanceof HTMLInputElement && event.target.type !== "checkbox") return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? redo : undo).click();
    }
    enable();
    this.addEventListener("change", enable, { signal });
    addEventListener("keydown", onKey, { signal });
    return html("div", { className: "row" }, undo, redo);
  }

  /** Sends the value, and then any that has come meanwhile. */
  async save() {
    if (this.isSaving) return;
    this.#tell(true, this.fault);
    try {
      while (this.#unanswered || this.value !== this.#saved) {
        const value = this.#unanswered ?? this.value;
        this.#unanswered = value;
        this.#store();
        this.#version = await call(this.#method, { name: this.#name, value, version: this.#version });
        [this.#saved, this.#unanswered] = [value, null];
      }
      this.dropUnsaved();
      this.#tell(false, null);
    } catch (error) {
      if (!(error instanceof Gone)) this.#unanswered = null;
      this.#store();
      this.#tell(false, error instanceof Error ? error : new Error(String(error)));
    }
  }

  /** @param {string} version The newer one, which the person has chosen to replace. */
  async saveOver(version) {
    // It must be sent even if an undo has made it the value that this tab saved last.
    [this.#version, this.#unanswered] = [version, this.value];
    await this.save();
  }

  /** @param {string} version The file's. */
  isBehind(version) {
    return !this.isSaving && !this.fault && version !== this.#version;
  }

  dropUnsaved() {
    localStorage.removeItem(this.#key);
  }

  /** @type {(value: Value, cause?: unknown) => void} */
  #set(value, cause) {
    [this.value, this.#lastCause] = [value, cause];
    this.#store();
    this.dispatchEvent(new Event("change"));
    if (!(this.fault instanceof Conflict)) this.save();
  }

  #store() {
    const unsaved = { value: this.value, version: this.#version, unanswered: this.#unanswered };
    try {
      localStorage.setItem(this.#key, JSON.stringify(unsaved));
    } catch {
      // The storage is full. The server still gets the change.
    }
  }

  /** @type {(isSaving: boolean, fault: Error | null) => void} */
  #tell(isSaving, fault) {
    Object.assign(this, { isSaving, fault });
    this.dispatchEvent(new Event("state"));
  }
}
