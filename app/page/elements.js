// Makes the page's elements. Texts always go in as text, so a name that looks like markup stays a name.

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {(children: Child[]) => (Node | string)[]} */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * Returns a new element. A name with a hyphen is an attribute, and any other a property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 */
export function html(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...present(children));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/** @type {(tag: string, attributes?: Record<string, unknown>) => SVGElement} */
export function svg(tag, attributes = {}) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

/**
 * Sets only what differs, since a board may have thousands of elements.
 * @type {<T extends Element>(element: T, attributes: Record<string, unknown>) => T}
 */
export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** @type {(className: string, ...children: Child[]) => HTMLDivElement} */
export const box = (className, ...children) => html("div", { className }, ...children);

/** @type {(heading: string, ...children: Child[]) => HTMLElement} */
export const panel = (heading, ...children) =>
  html("section", { className: "panel" }, heading && html("h2", {}, heading), ...children);

/** @type {(...children: Child[]) => HTMLParagraphElement} */
export const remark = (...children) => html("p", { className: "remark" }, ...children);

/** @type {(text?: string) => HTMLParagraphElement} It is hidden while it is empty. */
export const faultLine = (text = "") => html("p", { className: "fault", role: "alert" }, text);

/** @type {(text: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") =>
  html("button", { type: "button", className, onclick: () => onclick() }, text);

/** @type {(text: string, href: string, className?: string) => HTMLAnchorElement} */
export const link = (text, href, className = "button") => html("a", { href, className }, text);

/** @type {(summary: string, ...children: Child[]) => HTMLDetailsElement} */
export const folded = (summary, ...children) =>
  html("details", {}, html("summary", {}, summary), box("stack", ...children));

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return html("label", { className: "field" }, html("span", {}, label), control);
}

/** @type {(label: Child, input: HTMLInputElement) => HTMLLabelElement} */
export const tick = (label, input) => html("label", { className: "tick" }, input, label);

/** @type {(checked?: boolean, more?: Record<string, unknown>) => HTMLInputElement} */
export const checkbox = (checked = false, more = {}) => html("input", { type: "checkbox", checked, ...more });

/** @type {(value: number | "", min: number, max: number, more?: Record<string, unknown>) => HTMLInputElement} */
export const numberInput = (value, min, max, more = {}) =>
  html("input", { type: "number", min, max, value, required: value !== "", ...more });

/** @type {(input: HTMLInputElement) => number | null} */
export const numberIn = (input) => (input.value === "" ? null : input.valueAsNumber);

/**
 * Returns a menu. The labels are given by their values.
 * @type {(labels: Record<string, string>, value?: string, more?: Record<string, unknown>) => HTMLSelectElement}
 */
export function menu(labels, value = Object.keys(labels)[0], more = {}) {
  const options = Object.entries(labels).map(([each, label]) => html("option", { value: each }, label));
  return html("select", { value, ...more }, ...options);
}

/**
 * Returns a row of buttons of which one is on. `choose` switches one on without a call of `onChoice`.
 * @param {string} label
 * @param {Record<string, string>} labels
 * @param {(value: string) => void} onChoice
 */
export function switches(label, labels, onChoice) {
  const values = Object.keys(labels);
  const buttons = values.map((value) => button(labels[value], () => onChoice(choose(value))));
  /** @param {string} value */
  function choose(value) {
    for (const [at, each] of buttons.entries())
      each.setAttribute("aria-pressed", String(values[at] === value));
    return value;
  }
  choose(values[0]);
  return {
    choose,
    element: html("div", { className: "switches", role: "group", "aria-label": label }, ...buttons),
  };
}

/**
 * Returns a form. The browser points out a field that is wrong, and only else is `onSubmit` called.
 * @type {(onSubmit: (value: string) => unknown, ...children: Child[]) => HTMLFormElement}
 */
export function form(onSubmit, ...children) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    onSubmit(event.submitter?.getAttribute("value") ?? "");
  }
  return html("form", { className: "stack", onsubmit }, ...children);
}

/** @type {(text: string, className?: string, value?: string) => HTMLButtonElement} */
export const submit = (text, className = "", value = "") => html("button", { className, value }, text);

/**
 * Runs the action, and puts the words of its failure into the line.
 * @type {(line: Element, action: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(line, action) {
  line.textContent = "";
  try {
    await action();
  } catch (error) {
    line.textContent = error instanceof Error ? error.message : String(error);
  }
}

/** @type {(amount: number, noun: string) => string} */
export const counted = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
