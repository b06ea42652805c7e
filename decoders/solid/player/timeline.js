// Which step is shown, and how far its animation has come. It draws nothing.
//
// The stops are numbered: 0 is the start, then come the steps, and the last stop is the finished packing.
// A moment of an animation is four numbers from 0 to 1:
//   alone   how much the step's pieces have the picture to themselves
//   wide    how far the camera has pulled back to show where they come from
//   away    how much of their way they have still to go
//   gone    how far they have faded, when a step that brought them is undone

const AT_REST = { alone: 0, wide: 0, away: 0, gone: 0 };

// Each phase takes so many milliseconds to reach its moment.
const FORWARDS = [
  [0, { alone: 1, wide: 1, away: 1 }],
  [900, { alone: 1, wide: 1, away: 1 }],
  [500, { wide: 1, away: 1 }],
  [1100, { wide: 1 }],
  [400, {}],
];
const BACKWARDS = [
  [0, {}],
  [200, { wide: 1 }],
  [600, { wide: 1, away: 1 }],
  [250, { away: 1, gone: 1 }],
];
const PAUSE_BETWEEN_STEPS = 900;

const durationOf = (phases) => phases.reduce((sum, [duration]) => sum + duration, 0);

function momentOf(phases, time) {
  let from = AT_REST;
  for (const [duration, changes] of phases) {
    const to = { ...AT_REST, ...changes };
    if (time < duration) {
      const eased = (1 - Math.cos((Math.PI * time) / duration)) / 2;
      return Object.fromEntries(Object.keys(to).map((key) => [key, mix(from[key], to[key], eased)]));
    }
    [from, time] = [to, time - duration];
  }
  return from;
}

class Timeline {
  constructor(stepCount) {
    this.finish = stepCount + 1;
    this.lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
    this.jumpTo(stepCount ? 0 : this.finish);
  }

  jumpTo(stop, phases = null) {
    Object.assign(this, { stop, phases, time: 0, isPlaying: false, isPaused: false });
  }

  get isAtStep() {
    return this.stop > 0 && this.stop < this.finish;
  }

  get isAnimated() {
    return this.phases !== null && this.time < durationOf(this.phases) && !this.lessMotion.matches;
  }

  get needsClock() {
    return this.isPlaying || (this.isAnimated && !this.isPaused);
  }

  // While a step is being undone, the picture still shows it.
  get shown() {
    if (!this.isAnimated) return { stop: this.stop, ...AT_REST };
    return { stop: this.stop + (this.phases === BACKWARDS ? 1 : 0), ...momentOf(this.phases, this.time) };
  }

  next() {
    const stop = Math.min(this.stop + 1, this.finish);
    this.jumpTo(stop, stop < this.finish ? FORWARDS : null);
  }

  back() {
    const hasArrived = this.isAtStep && (this.phases === BACKWARDS || this.shown.away === 0);
    this.jumpTo(Math.max(this.stop - 1, 0), hasArrived ? BACKWARDS : null);
  }

  playOrPause() {
    const wasPlaying = this.isPlaying;
    if (!wasPlaying && this.stop === this.finish) this.jumpTo(0);
    if (!wasPlaying && !(this.isAnimated && this.phases === FORWARDS)) this.next();
    this.isPlaying = !wasPlaying && this.isAtStep;
    this.isPaused = wasPlaying;
  }

  advance(milliseconds) {
    if (!this.needsClock) return;
    this.time += milliseconds;
    if (this.isPlaying && this.time >= durationOf(FORWARDS) + PAUSE_BETWEEN_STEPS) {
      this.next();
      this.isPlaying = this.isAtStep;
    }
  }
}
