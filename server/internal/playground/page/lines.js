// Keeps a text's line ends through edits.

/** @param {string} text */
function lineEndsOf(text) {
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
 * Returns the line of an offset, from 1.
 * @param {string} text
 * @param {number} offset
 */
export function lineAt(text, offset) {
  return lineEndsOf(text.slice(0, offset)).length + 1;
}

/**
 * Gives back the line ends that a textarea has turned into LF. The lines above and
 * below the edit keep their own, so a file with mixed line ends changes only where it was edited.
 * @param {string} before The exact text before the edit.
 * @param {string} typed The textarea's value after it.
 */
export function withLineEnds(before, typed) {
  const usual = usualLineEnd(before);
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
