// Runs before each page of the browser tests. It stops the page's clock, and reads what the page shows.

const requestRealFrame = window.requestAnimationFrame.bind(window);
let now = 0;
const waiting = new Map();
let lastRequest = 0;
window.requestAnimationFrame = (draw) => {
  waiting.set(++lastRequest, draw);
  return lastRequest;
};
window.cancelAnimationFrame = (request) => waiting.delete(request);

const find = (id, player = window.packsatPlayer) => player.root.querySelector(`#${id}`);

function rectOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** Visits the pixels in strong colour, which leaves out the pale pieces. The view comes without its cards. */
function eachStrongPixel(part, player, visit) {
  const [view, guide, { gl }] = [find("view", player), find("guide", player), player.stage];
  const [left, top] = [find(part, player).offsetLeft, find(part, player).offsetTop];
  const [width, height] = [find(part, player).offsetWidth, find(part, player).offsetHeight];
  const data = new Uint8Array(4 * width * height);
  gl.readPixels(left, view.height - top - height, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  const hasCards = part === "view" && guide.matches(".shown");
  const [cardsWidth, cardsHeight] = hasCards ? [guide.offsetWidth, guide.offsetHeight] : [0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = y < cardsHeight ? cardsWidth : 0; x < width; x++) {
      const at = 4 * ((height - 1 - y) * width + x);
      const most = Math.max(data[at], data[at + 1], data[at + 2]);
      if (most - Math.min(data[at], data[at + 1], data[at + 2]) < 50) continue;
      visit(x, y, data[at] / most, data[at + 1] / most, data[at + 2] / most);
    }
  }
}

window.probe = {
  find,
  rectOf,

  /** The page gets a frame only from here. */
  tick(milliseconds) {
    now += milliseconds;
    const due = [...waiting.values()];
    waiting.clear();
    for (const draw of due) draw(now);
    return due.length;
  },

  /** Resolves once the browser has put what was drawn on its screen, and has told the page of new sizes. */
  painted: () => new Promise((done) => requestRealFrame(() => requestRealFrame(done))),

  useRealClock() {
    window.requestAnimationFrame = requestRealFrame;
  },

  async atRest() {
    do await this.painted();
    while (window.packsatPlayer.timeline.needsClock);
  },

  /** Goes to a step, and counts the pixels of each colour in the picture and in its cards. */
  countsAt(step, colours) {
    window.packsatPlayer.goTo(step);
    this.tick(0);
    const parts = ["view", "card", "second"].filter((part) => !find(part).hidden);
    return Object.fromEntries(parts.map((part) => [part, this.counts(part, colours)]));
  },

  fetchData: async () => (await fetch("data.json")).json(),

  async mountTwo() {
    const { mount } = await import(new URL("player/mount.js", location.href).href);
    Object.assign(this, { data: await this.fetchData(), keysOfTheHost: 0, reported: [] });
    document.addEventListener("keydown", () => this.keysOfTheHost++);
    const onStep = (step) => this.reported.push(step);
    this.players = [
      mount(document.getElementById("narrow"), this.data),
      mount(document.getElementById("wide"), this.data, { step: 3, onStep }),
    ];
    const links = this.players.map((player) => player.root.getRootNode().querySelector("link"));
    await Promise.all(links.map((link) => new Promise((loaded) => link.addEventListener("load", loaded))));
  },

  /** All that a mounted player must leave as it is. */
  hostPage() {
    const { height, color, font, borderRadius } = getComputedStyle(document.getElementById("next"));
    return {
      look: [height, color, font, borderRadius, getComputedStyle(document.body).margin],
      ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
      state: [location.href, history.length, document.title, document.styleSheets.length],
      globals: Object.keys(window).filter((name) => /packsat|player|data/i.test(name)),
    };
  },

  reduceMotion() {
    Object.defineProperty(MediaQueryList.prototype, "matches", {
      get() {
        return this.media === "(prefers-reduced-motion: reduce)";
      },
    });
  },

  withoutWebgl() {
    HTMLCanvasElement.prototype.getContext = () => null;
  },

  /** Whether the reader sees all of an element without scrolling anything. */
  isInSight(element) {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    const corners = [left + 4, right - 4].flatMap((x) => [top + 4, bottom - 4].map((y) => [x, y]));
    const isOnTop = ([x, y]) => element.contains(element.getRootNode().elementFromPoint(x, y));
    return width > 0 && element.scrollHeight <= element.clientHeight + 2 && corners.every(isOnTop);
  },

  shifts(player = window.packsatPlayer) {
    return Object.fromEntries(
      player.stage.drawn.picture.poses.map(({ piece, shift }) => [piece.title, shift]),
    );
  },

  labels() {
    return [...find("labels").children].filter((label) => !label.hidden).map((label) => label.textContent);
  },

  /** The count, the middle and the bounds of the strong pixels. */
  summary(player = window.packsatPlayer) {
    const found = { count: 0, x: 0, y: 0, left: 1e6, right: 0, top: 1e6, bottom: 0 };
    eachStrongPixel("view", player, (x, y) => {
      found.count += 1;
      found.x += (x - found.x) / found.count;
      found.y += (y - found.y) / found.count;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x);
      found.top = Math.min(found.top, y);
      found.bottom = y;
    });
    return found;
  },

  /** For each colour, how many pixels in this part of the picture have it, in any light. */
  counts(part, colours) {
    const tints = colours.map((colour) => colour.map((channel) => channel / Math.max(...colour)));
    const counts = colours.map(() => 0);
    eachStrongPixel(part, window.packsatPlayer, (_x, _y, red, green, blue) => {
      for (let at = 0; at < tints.length; at++) {
        const tint = tints[at];
        if (Math.abs(red - tint[0]) + Math.abs(green - tint[1]) + Math.abs(blue - tint[2]) < 0.1)
          counts[at]++;
      }
    });
    return counts;
  },

  /** The number of separate patches of strong colour in the plan of the layers. */
  cellsInPlan() {
    const plan = find("plan");
    const { width, height, data } = plan.getContext("2d").getImageData(0, 0, plan.width, plan.height);
    const colour = window.packsatPlayer.stage.drawn.picture.arrived[0].piece.colour;
    const left = new Set();
    for (let at = 0; at < width * height; at++) {
      if (colour.every((channel, part) => Math.abs(data[4 * at + part] - channel) < 12)) left.add(at);
    }
    let patches = 0;
    for (const start of left) {
      patches += 1;
      const patch = [start];
      for (const at of patch)
        patch.push(...[at - 1, at + 1, at - width, at + width].filter((it) => left.delete(it)));
    }
    return patches;
  },
};
