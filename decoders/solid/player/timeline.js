// Which step is shown, and how far its animation has come. It draws nothing.
// The stops are numbered: 0 is the start, then come the steps, and the last stop is the finished packing.

import { clamp, mix } from "./vectors.js";

/**
 * How far an animation has come, as four numbers from 0 to 1.
 * @typedef {object} Progress
 * @property {number} alone How much the step's pieces have the picture to themselves.
 * @property {number} wide How far the camera has pulled back to show where they come from.
 * @property {number} away How much of their way they have still to go.
 * @property {number} gone How far they have faded, when a step that brought them is undone.
 */
/** @typedef {Progress & { stop: number }} Moment */
/** @typedef {[number, Partial<Progress>][]} Phases Each takes so many milliseconds to get so far. */

const AT_REST = { alone: 0, wide: 0, away: 0, gone: 0 };

/** @type {Phases} */
const FORWARDS = [
  [0, { alone: 1, wide: 1, away: 1 }],
  [900, { alone: 1, wide: 1, away: 1 }],
  [500, { wide: 1, away: 1 }],
  [1100, { wide: 1 }],
  [400, {}],
];
/** @type {Phases} */
const BACKWARDS = [
  [0, {}],
  [200, { wide: 1 }],
  [600, { wide: 1, away: 1 }],
  [250, { away: 1, gone: 1 }],
];
const PAUSE_BETWEEN_STEPS = 900;

/** @param {Phases} phases */
const durationOf = (phases) => phases.reduce((sum, [duration]) => sum + duration, 0);

/** @type {(phases: Phases, time: number) => Progress} */
function progressAt(phases, time) {
  let from = AT_REST;
  for (const [duration, changes] of phases) {
    const to = { ...AT_REST, ...changes };
    if (time < duration) {
      const eased = (1 - Math.cos((Math.PI * time) / duration)) / 2;
      /** @param {keyof Progress} key */
      const now = (key) => mix(from[key], to[key], eased);
      return { alone: now("alone"), wide: now("wide"), away: now("away"), gone: now("gone") };
    }
    [from, time] = [to, time - duration];
  }
  return from;
}

export class Timeline {
  stop = 0;
  place = 0; // the last stop before the finish at which the reader stayed
  /** @type {Phases} */
  phases = [];
  time = 0;
  isPlaying = false;
  isPaused = false;
  lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

  /**
   * @param {number} stepCount
   * @param {number} stop
   */
  constructor(stepCount, stop) {
    this.finish = stepCount + 1;
    this.place = stepCount;
    this.jumpTo(stop);
  }

  /**
   * Shows a stop without making it the reader's place, as while the slider is dragged past it.
   * @param {number} stop
   */
  passBy(stop) {
    this.stop = clamp(stop, 0, this.finish);
    Object.assign(this, { phases: [], time: 0, isPlaying: false, isPaused: false });
  }

  stay() {
    if (this.stop < this.finish) this.place = this.stop;
  }

  /**
   * @param {number} stop
   * @param {Phases} phases
   */
  jumpTo(stop, phases = []) {
    this.passBy(stop);
    this.stay();
    this.phases = phases;
  }

  /** The stop to come back to after a reload. A mere look at the finish does not count. */
  get bookmark() {
    return this.stop === this.finish && this.place === this.finish - 1 ? this.finish : this.place;
  }

  get isAtStep() {
    return this.stop > 0 && this.stop < this.finish;
  }

  get isAnimated() {
    return this.time < durationOf(this.phases) && !this.lessMotion.matches;
  }

  get needsClock() {
    return this.isPlaying || (this.isAnimated && !this.isPaused);
  }

  /** @returns {Moment} While a step is being undone, the picture still shows it. */
  get shown() {
    if (!this.isAnimated) return { stop: this.stop, ...AT_REST };
    return { stop: this.stop + (this.phases === BACKWARDS ? 1 : 0), ...progressAt(this.phases, this.time) };
  }

  next() {
    this.jumpTo(this.stop + 1, this.stop + 1 < this.finish ? FORWARDS : []);
  }

  /** From the finish it returns to the reader's step, or to the last one if the reader has not begun. */
  back() {
    const hasArrived = this.isAtStep && (this.phases === BACKWARDS || this.shown.away === 0);
    const stop = (this.stop === this.finish && this.place) || this.stop - 1;
    this.jumpTo(stop, hasArrived ? BACKWARDS : []);
  }

  showOrHideFinish() {
    this.jumpTo(this.stop === this.finish ? this.place : this.finish);
  }

  playOrPause() {
    const wasPlaying = this.isPlaying;
    if (!wasPlaying && this.stop === this.finish) this.jumpTo(this.bookmark < this.finish ? this.place : 0);
    if (!wasPlaying && !(this.isAnimated && this.phases === FORWARDS)) this.next();
    this.isPlaying = !wasPlaying && this.isAtStep;
    this.isPaused = wasPlaying;
  }

  /** @param {number} milliseconds */
  advance(milliseconds) {
    if (!this.needsClock) return;
    this.time += milliseconds;
    if (this.isPlaying && this.time >= durationOf(FORWARDS) + PAUSE_BETWEEN_STEPS) {
      this.next();
      this.isPlaying = this.isAtStep;
    }
  }
}
