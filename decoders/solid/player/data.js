// The types of the data that `web_data.py` writes. There is no code here.

/** @typedef {number[]} Vector Three numbers: x goes right, y back and z up. */
/** @typedef {Vector[]} Line Its two ends. */
/** @typedef {number[]} Colour Red, green and blue. In the data they go up to 255. */

/**
 * Where the reader stands, in radians.
 * @typedef {object} Angles
 * @property {number} turn Round to the right of the front.
 * @property {number} tilt Up from the table.
 */

/**
 * @typedef {object} Surface
 * @property {Colour} colour
 * @property {Vector[]} points
 * @property {number[][]} triangles Each has three indices into `points`, anticlockwise from outside.
 * @property {(Colour | null)[]} shades For each triangle, the colour that it has instead of the usual one.
 * @property {Line[]} edges Where the surface bends. Balls have none.
 * @property {Line[]} seams Between cells, where it does not.
 */

/** @typedef {{ board: Vector[], pieces: Vector[][], layers: number }} Plan It has the cells' centres. */
/** @typedef {Surface & { title: string, middle: Vector, isBoard?: boolean }} Body */

/**
 * An empty board has an outline and a floor, or else the centres of its balls.
 * @typedef {object} Board
 * @property {Line[]} [outline]
 * @property {Surface} [floor]
 * @property {Vector[]} [balls]
 * @property {boolean} stays Whether it is still shown once the first piece is in.
 */

/**
 * @typedef {object} Step
 * @property {string} text
 * @property {number[]} pieces The indices of those that move.
 * @property {Vector[]} shifts How far each of them then is from its place in the packing.
 * @property {number} part 0 for the main assembly, and another number for each that is built apart.
 * @property {Vector | null} travel From where the pieces end to where they start, if that is known.
 * @property {boolean} isSlide Whether the pieces were in the picture before.
 * @property {boolean} isPreview Whether it only shows a hint's piece in place, before all is built anew.
 * @property {boolean} hasArrow
 * @property {Angles} view From where the pieces are seen best.
 * @property {Angles | null} secondView From where to see the cells that `view` hides.
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} hint The words of a hint, or "".
 * @property {string} note Why steps are missing or hard to follow, or "".
 * @property {string} facts About the board and its box.
 * @property {{ start: string, finish: string, whole: string } | null} words The captions before and
 *   after the steps, and the name of what they build.
 * @property {Body[]} pieces
 * @property {number[]} added The index of the piece that a hint adds, if any.
 * @property {Body[]} takenBack The pieces that a hint removes first, where they lie.
 * @property {Angles | null} takeBackView From where they are seen best.
 * @property {Step[]} steps
 * @property {Board | null} board
 * @property {{ glass: Surface & { title: string }, rim: Line[], rimColour: Colour } | null} box
 * @property {{ text: string, at: Vector }[]} labels The board's.
 * @property {Plan | null} plan
 * @property {Vector} middle Of the space that holds every step.
 * @property {Vector} size Of that space.
 * @property {boolean} isFlat
 * @property {Angles} view The usual one.
 */

export {};
