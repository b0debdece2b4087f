// Cuts a text into pages, and keeps its line ends through edits.

/** @typedef {{text: string, breaks: number}} Page */

/** A textarea lays out all of its text at each keystroke, and is still quick with this much. */
const pageLines = 2000;
const pageCharacters = 200_000;

/** @param {string} text */
export function lineEndsOf(text) {
  return text.match(/\r\n?|\n/g) ?? [];
}

/**
 * Returns the line end that most of a text's lines have.
 * @param {string} text
 */
export function usualLineEnd(text) {
  const ends = lineEndsOf(text);
  const windows = ends.filter((end) => end === "\r\n");
  return 2 * windows.length > ends.length ? "\r\n" : "\n";
}

/**
 * Returns at least one page. A page ends after a line, unless one line alone is too long for it.
 * @param {string} text
 * @returns {Page[]}
 */
export function pagesOf(text) {
  const pages = [];
  let start = 0;
  do {
    const window = text.slice(start, cutAfter(text, start + pageCharacters));
    let length = 0;
    let breaks = 0;
    for (const end of window.matchAll(/\r\n?|\n/g)) {
      length = end.index + end[0].length;
      breaks++;
      if (breaks === pageLines) {
        break;
      }
    }
    const isLast = breaks < pageLines && start + window.length === text.length;
    if (isLast || breaks === 0) {
      length = window.length;
    }
    pages.push({ text: window.slice(0, length), breaks });
    start += length;
  } while (start < text.length);
  return pages;
}

/**
 * Returns an offset at which a cut parts neither a CRLF nor the two halves of a character.
 * @param {string} text
 * @param {number} offset
 */
function cutAfter(text, offset) {
  return /^(\r\n|[\ud800-\udbff])/.test(text.slice(offset - 1, offset + 1)) ? offset + 1 : offset;
}

/**
 * Gives back the line ends that a textarea has turned into LF. The lines above and
 * below the edit keep their own, so a file with mixed line ends changes only where it was edited.
 * @param {string} before The exact text before the edit.
 * @param {string} typed The textarea's value after it.
 * @param {string} usual The line end for new lines.
 */
export function withLineEnds(before, typed, usual) {
  const ends = lineEndsOf(before);
  const oldLines = before.split(/\r\n?|\n/);
  const lines = typed.split("\n");
  const shared = Math.min(oldLines.length, lines.length);
  let above = 0;
  while (above < shared && oldLines[above] === lines[above]) {
    above++;
  }
  let below = 0;
  while (above + below < shared && oldLines.at(-1 - below) === lines.at(-1 - below)) {
    below++;
  }
  const growth = lines.length - oldLines.length;
  const endOf = (/** @type {number} */ i) => {
    if (i < above || growth === 0) {
      return ends[i] ?? usual;
    }
    return i >= lines.length - below ? ends[i - growth] : usual;
  };
  return lines.map((line, i) => (i === lines.length - 1 ? line : line + endOf(i))).join("");
}
