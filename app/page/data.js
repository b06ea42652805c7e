// The types of what the server sends and takes. There is no code here.

/** @typedef {number[]} Cell Its three coordinates on its grid. */
/** @typedef {import("../../decoders/solid/player/data.js").Vector} Vector */
/** @typedef {import("../../decoders/solid/player/data.js").Colour} Colour */
/** @typedef {"catalogue" | "mine"} Shelf */

/**
 * @typedef {object} Face Of a cell's solid.
 * @property {Cell} step To the cell beyond it.
 * @property {Vector} normal
 * @property {Vector[]} corners Measured from the cell's centre.
 */

/**
 * @typedef {object} Grid A cell's centre is its sort's offset, plus each coordinate times its axis.
 * @property {Vector[]} axes
 * @property {{ offset: Vector, faces: Face[] }[]} sorts Triangles have two, which alternate.
 * @property {boolean} has_balls
 */

/**
 * @typedef {object} Basics
 * @property {string} folder
 * @property {{ name: string, title: string, about: string }[]} catalogue
 * @property {Record<string, Grid>} grids By name. Balls have "sphere square" and "sphere triangle".
 * @property {Record<string, Record<string, number>>} sets For each grid, the number of pieces in each set.
 * @property {string[]} sides Those of a box.
 * @property {Record<string, number[]>} rules The fewest and the most arguments of each.
 * @property {Record<string, number>} measures The usual sizes of a real set, in mm.
 */

/**
 * The board or a piece of a sketch. It has the keys of a puzzle file, also those that are not listed here.
 * @typedef {object} Part
 * @property {Cell[]} [cells]
 * @property {number[] | "any"} [box] In place of the cells, if they are very many.
 * @property {string[]} [colours] One for each cell.
 * @property {string[]} [labels] Likewise.
 * @property {Cell[]} [optional]
 * @property {string} [layers]
 * @property {number | boolean} [gaps]
 * @property {string | Cell[]} [opening]
 * @property {string} [name]
 * @property {number | "any" | (number | "any")[]} [count]
 * @property {string} [turn]
 * @property {unknown} [at]
 * @property {Record<string, string[]>} [comments]
 */

/** @typedef {{ name: string, arguments: string[] }} Rule */

/**
 * A puzzle as the editor holds it. It is never changed, only replaced.
 * @typedef {object} Sketch
 * @property {string} title
 * @property {string} grid
 * @property {boolean} flat
 * @property {Rule[]} rules
 * @property {Part} board
 * @property {Part[]} pieces
 */

/**
 * @typedef {object} PieceFacts
 * @property {Colour} colour
 * @property {number} cells
 * @property {boolean} is_connected
 * @property {string} copy_of The name of an earlier piece, or "".
 * @property {string} mirror_of Likewise.
 */

/**
 * @typedef {object} Review
 * @property {string} text The sketch's file.
 * @property {PieceFacts[]} pieces
 * @property {number | null} board_cells
 * @property {number} most_gaps
 * @property {number} least_cells Of all pieces together.
 * @property {number | null} most_cells
 * @property {string[]} rules In words.
 * @property {Record<string, Colour>} paints For the names of the colours of cells.
 * @property {{ part: number | string, cause: string } | null} fault Why it is no puzzle yet.
 */

/** @typedef {{ cells: Cell[], colours?: string[] }} Shape */
/** @typedef {Shape & { name: string, colour: Colour }} Placed A piece on the board. */
/** @typedef {{ pieces: Placed[], blocked: Cell[] }} Position */

/**
 * @typedef {object} Piece
 * @property {string} name
 * @property {Colour} colour
 * @property {number | null} most Of its copies.
 * @property {Shape[]} ways In which it may lie.
 * @property {Record<string, number[]>} turns For each turn of the hand, the way to which each way leads.
 */

/**
 * @typedef {object} Table
 * @property {string} grid
 * @property {string | null} layers
 * @property {boolean} flat
 * @property {Shape & { optional: Cell[], labels: [string, Cell][] }} board
 * @property {number} cells_to_block So many cells of a board with labels stay open, as for a date.
 * @property {Placed[]} fixed The pieces that the puzzle places.
 * @property {Piece[]} pieces
 * @property {Record<string, Colour>} paints
 * @property {string[][]} clashes The colours of a piece and of the board that may not meet.
 * @property {string[]} conditions The rules and the opening, in words.
 */

/** @typedef {{ text: string, blocked?: Cell[], pieces?: Placed[], side?: string | null }} Asked */
/** @typedef {{ record: string, level: string, pieces?: Placed[], picture?: string }} Solution */
/** @typedef {{ ending: string, content: string }} Download Its content is in Base64. */

/**
 * @typedef {object} Answer
 * @property {"found" | "none" | "unknown" | "refused"} kind
 * @property {string} headline
 * @property {string} detail
 * @property {any} data Its keys depend on the search.
 */

/**
 * @typedef {object} SearchState
 * @property {number | null} [share]
 * @property {string} [words]
 * @property {number} [seconds]
 * @property {Solution[]} items Those that are new.
 * @property {string[]} notices
 * @property {Answer | null} answer Only the last state has it.
 */

/** @typedef {{ element: HTMLElement, onShow?: () => void }} Screen */

export {};
