// What the server's review of a drawing says, in words.

import { counted } from "../elements.js";

/** @import { Review } from "../data.js" */

/**
 * Returns whether the pieces' cells suit the board's, and a sentence on that.
 * @param {Review} review
 */
export function balanceOf({ board_cells: board, most_gaps: gaps, least_cells: least, most_cells: most }) {
  const [first, last] = [least, most ?? least].map((cells) => cells.toLocaleString("en"));
  const pieces = `The pieces have ${most === null ? `${first} or more` : first === last ? first : `${first} to ${last}`}`;
  if (board === null) return { adds: least > 0, words: `${pieces} cells.` };
  if (most === 0)
    return { adds: false, words: `The board has ${counted(board, "cell")}. Now add the pieces.` };
  const [over, short] = [least - board, most === null ? 0 : board - gaps - most];
  const verdict = over > 0 ? `: ${over} too many` : short > 0 ? `: ${short} too few` : "";
  return { adds: !verdict, words: `The board has ${counted(board, "cell")}. ${pieces}${verdict}.` };
}

/**
 * Returns what is worth knowing about a piece: in a word or two for its tile, and in a sentence.
 * @type {(review: Review, index: number) => { word: string, sentence: string, isWarning: boolean }[]}
 */
export function notesOn({ pieces, fault }, index) {
  const {
    is_connected: isConnected = true,
    copy_of: copy = "",
    mirror_of: mirror = "",
  } = pieces[index] ?? {};
  const notes = [
    !isConnected && { word: "in parts", sentence: "This piece is not connected.", isWarning: true },
    fault?.part === index && { word: "faulty", sentence: fault.cause, isWarning: true },
    copy && { word: `copy of ${copy}`, sentence: `This is the same piece as ${copy}.`, isWarning: false },
    mirror && {
      word: `mirror of ${mirror}`,
      sentence: `This is the mirror twin of ${mirror}.`,
      isWarning: false,
    },
  ];
  return notes.flatMap((note) => (note ? [note] : []));
}
