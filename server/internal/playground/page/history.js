// One editor's undo history. A browser has only one for the whole page, and it knows nothing of what a script does.

/** @import { Origin } from "./file.js" */

/**
 * @typedef {object} Draft
 * @property {string} text It has its own line ends.
 * @property {"example" | "file" | "user"} author Who wrote it last. Only the user's text exists nowhere else.
 * @property {Origin} [origin] The file that it came from.
 */

/** @typedef {{draft: Draft, start: number, end: number}} State A draft, and the selection in it. */
/** @typedef {{before: State, after: State, keystroke?: string}} Change `keystroke` is the input type, if a key made it. */

/** Each change holds a whole text, so their number bounds the memory. */
const mostChanges = 200;

export class UndoHistory {
  /** @type {Change[]} */
  #done = [];
  /** @type {Change[]} */
  #undone = [];

  /** @param {Change} change */
  record(change) {
    const last = this.#done.at(-1);
    if (last && this.#undone.length === 0 && continues(change, last)) {
      last.after = change.after;
      return;
    }
    this.#done.push(change);
    this.#undone = [];
    if (this.#done.length > mostChanges) {
      this.#done.shift();
    }
  }

  /** Returns the state to go back to, if there is one. */
  undo() {
    return move(this.#done, this.#undone)?.before;
  }

  /** Returns the state to go forward to, if there is one. */
  redo() {
    return move(this.#undone, this.#done)?.after;
  }
}

/**
 * A run of keystrokes of one kind, at one place, is undone as one.
 * @param {Change} change
 * @param {Change} last
 */
function continues({ before, keystroke }, last) {
  const isAtSamePlace = before.start === last.after.start && before.end === last.after.end;
  return keystroke !== undefined && keystroke === last.keystroke && isAtSamePlace;
}

/**
 * @param {Change[]} from
 * @param {Change[]} to
 */
function move(from, to) {
  const change = from.pop();
  if (change) {
    to.push(change);
  }
  return change;
}
