// Shows a line of a diff, with the part marked in which it differs from its counterpart.

import { counted, element } from "./dom.js";

/** So many characters are shown at each end of a stretch that is left out. */
const context = 60;

/** @param {string} line */
export function isVeryLong(line) {
  return line.length > 500;
}

/**
 * @param {string} line
 * @param {string | undefined} counterpart
 */
export function changeView(line, counterpart) {
  const view = isVeryLong(line) ? shortened : (/** @type {string} */ part) => [part];
  if (!counterpart) {
    return view(line);
  }
  const { start, end } = changedPart(line, counterpart);
  const change = element("mark", "", ...view(line.slice(start, end)));
  return [...view(line.slice(0, start)), change, ...view(line.slice(end))];
}

/**
 * Finds what lies between the words that two lines share at their start and at their end.
 * @param {string} line
 * @param {string} other
 */
function changedPart(line, other) {
  const shared = Math.min(line.length, other.length);
  let head = 0;
  while (head < shared && line[head] === other[head]) {
    head++;
  }
  // A word may be a whole line of base64, so the mark grows only by a little.
  for (let grown = 0; grown < context && (splitsWord(line, head) || splitsWord(other, head)); grown++) {
    head--;
  }
  let tail = 0;
  while (head + tail < shared && line.at(-1 - tail) === other.at(-1 - tail)) {
    tail++;
  }
  for (let grown = 0; grown < context && tail > 0 && (splitsWord(line, -tail) || splitsWord(other, -tail)); grown++) {
    tail--;
  }
  return { start: head, end: line.length - tail };
}

/**
 * Tells whether an offset lies inside a word, or between the two halves of a character.
 * @param {string} line
 * @param {number} offset A negative one counts from the end.
 */
function splitsWord(line, offset) {
  const around = (line.at(offset - 1) ?? "") + (line.at(offset) ?? "");
  return offset !== 0 && /^([\p{L}\p{N}]{2}|[\u{10000}-\u{10ffff}])$/u.test(around);
}

/**
 * Leaves out the middle of a long stretch.
 * @param {string} text
 */
function shortened(text) {
  if (text.length <= 4 * context) {
    return [text];
  }
  const omitted = element("span", "omitted", ` … ${counted(text.length - 2 * context, "character")} … `);
  return [text.slice(0, context), omitted, text.slice(-context)];
}
