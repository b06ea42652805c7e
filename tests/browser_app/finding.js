// The tests put this into the app's page. It finds controls by their names, as a person would.

const CONTROLS = "button, a, input, select, summary";

const isShown = (element) => element.checkVisibility() || element.type === "file";
const nameOf = (element) =>
  (element.ariaLabel ?? element.labels?.[0]?.textContent ?? element.textContent).trim();

/** A download stays in the page, where the test reads it. */
const blobs = new Map();
const addressFor = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  const address = addressFor(blob);
  blobs.set(address, blob);
  return address;
};
addEventListener("click", (event) => event.target.download && event.preventDefault());

window.finding = {
  /** Takes a control's name, or a cell as [x, y, z]. */
  control(name) {
    if (Array.isArray(name)) return document.querySelector(`[data-cell="${name}"]`);
    return [...document.querySelectorAll(CONTROLS)].find((it) => isShown(it) && nameOf(it) === name);
  },

  /** Returns the middle of the control, once a click there would reach it. */
  spotOf(name) {
    const element = this.control(name);
    if (!element || element.disabled) return null;
    const reachedAt = () => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const spot = [x + width / 2, y + height / 2];
      return element.contains(document.elementFromPoint(...spot)) ? spot : null;
    };
    if (!reachedAt()) element.scrollIntoView({ block: "center" });
    return reachedAt();
  },

  downloaded: (name) => blobs.get(document.querySelector(`a[download="${name}"]`).href).text(),

  /** Returns the controls that have no name, and whatever makes the page wider than the window. */
  flaws() {
    const controls = [...document.querySelectorAll(`${CONTROLS}, [tabindex="0"], [role=button]`)];
    const unnamed = controls.filter((it) => isShown(it) && !nameOf(it)).map((it) => it.outerHTML);
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...unnamed, "too wide"] : unnamed;
  },
};
