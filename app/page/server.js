// Requests to the server. Their addresses are relative to the page's own, which holds the secret.

/** @import { Basics, SearchState } from "./data.js" */

const GONE = "packsat does not answer. Start it again, and open the address that it prints.";
const MOST_FILE_BYTES = 11e6; // in Base64, that is within the server's limit on a request

/** Another tab or program has changed the file. */
export class Conflict extends Error {}

/** The server did not answer, or it is a new one. So nothing is known of what became of a request. */
export class Gone extends Error {}

/** @type {(path: string, values: object, signal?: AbortSignal) => Promise<Response>} */
async function post(path, values, signal) {
  const request = { method: "POST", body: JSON.stringify(values), signal };
  const response = await fetch(path, request).catch(() => Promise.reject(new Gone(GONE)));
  if (!response.ok) throw new (response.status === 403 ? Gone : Error)(await response.text());
  return response;
}

/**
 * Returns the result of a function of the server, and adds what it has to say to the `notices`.
 * @type {(name: string, values?: object, notices?: string[]) => Promise<any>}
 */
export async function call(name, values = {}, notices = []) {
  const outcome = await (await post(`api/${name}`, values)).json();
  if (outcome.fault) throw outcome.is_conflict ? new Conflict(outcome.fault) : new Error(outcome.fault);
  notices.push(...outcome.notices);
  return outcome.result;
}

/**
 * Yields the states of a search up to its answer. An abort ends the search too.
 * @param {string} name
 * @param {string} ticket By which it can be stopped.
 * @param {object} values
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<SearchState>}
 */
export async function* search(name, ticket, values, signal) {
  const { body } = await post(`search/${name}/${ticket}`, values, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ""; ; ) {
    const block = await reader?.read().catch(() => null);
    if (!block?.value) throw new Gone(GONE);
    const lines = block.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * Returns the content of a file that the person has chosen, in Base64.
 * @type {(file: File) => Promise<string>}
 */
export function contentOf(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is too large: the limit is 11 MB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** What does not change while the app runs. `main.js` fills it before it shows a screen. */
export const basics = /** @type {Basics} */ ({});
