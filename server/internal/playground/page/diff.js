// Shows a unified diff of one file.

import { changeView, isVeryLong } from "./change.js";
import { button, element, inBatches, tableHead } from "./dom.js";

/** @typedef {{before: (line: number) => void, after: (line: number) => void}} Links These go to a line of the input, and of the result. */

/**
 * @typedef {object} Row
 * @property {"kept" | "removed" | "added" | "gap" | "note"} kind
 * @property {string} text
 * @property {number} [before] Its line in the input.
 * @property {number} [after] Its line in the result.
 * @property {string} [counterpart] The line that it replaces, or that replaces it.
 */

/**
 * @param {string} diff
 * @returns {Row[]}
 */
export function rowsOf(diff) {
  /** @type {Row[]} */
  const rows = [];
  let before = 0;
  let after = 0;
  // The first two lines name the file, and the last line break starts no line.
  for (const line of diff.split("\n").slice(2, -1)) {
    const text = line.slice(1).replace(/\r$/, "");
    const hunk = /^@@ -(\d+),\d+ \+(\d+),/.exec(line);
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
      if (rows.length > 0) {
        rows.push({ kind: "gap", text: "" });
      }
    } else if (line.startsWith("-*** ")) {
      // This is no line of the input. It is there to keep git from applying masked values.
      continue;
    } else if (line.startsWith("-")) {
      rows.push({ kind: "removed", text, before: before++ });
    } else if (line.startsWith("+")) {
      rows.push({ kind: "added", text, after: after++ });
    } else if (line.startsWith("\\")) {
      rows.push({ kind: "note", text: text.trim() });
    } else {
      rows.push({ kind: "kept", text, before: before++, after: after++ });
    }
  }
  pairUp(rows.filter((row) => row.kind !== "note"));
  return rows;
}

/**
 * Gives lines their counterparts, where some lines are replaced by as many others.
 * A very long line takes a doubtful counterpart too, since its change might not show without one.
 * @param {Row[]} rows
 */
function pairUp(rows) {
  const endOfRun = (/** @type {number} */ start, /** @type {Row["kind"]} */ kind) => {
    let end = start;
    while (rows[end]?.kind === kind) {
      end++;
    }
    return end;
  };
  for (let start = 0; start < rows.length; ) {
    const middle = endOfRun(start, "removed");
    const end = endOfRun(middle, "added");
    const count = middle - start;
    for (let i = start; i < middle && i + count < end; i++) {
      if (end - middle === count || isVeryLong(rows[i].text)) {
        rows[i].counterpart = rows[i + count].text;
        rows[i + count].counterpart = rows[i].text;
      }
    }
    start = Math.max(end, start + 1);
  }
}

/**
 * @param {Row[]} rows
 * @param {Links} links
 */
export function diffView(rows, links) {
  if (rows.length === 0) {
    return [element("p", "empty", "The steps change nothing.")];
  }
  const head = tableHead(["Line before", "Line after", "Change", "Text"]);
  head.className = "unseen";
  return inBatches(element("table", "diff", head), rows, (row) => rowView(row, links));
}

/**
 * @param {Row} row
 * @param {Links} links
 */
function rowView(row, links) {
  const sign = { kept: "", removed: "-", added: "+", gap: "⋯", note: "" }[row.kind];
  return element("tr", row.kind,
    numberView(row, row.before, "Manifests", links.before),
    numberView(row, row.after, "Result", links.after),
    element("td", "sign", sign),
    element("td", "text", ...changeView(row.text, row.counterpart)));
}

/**
 * @param {Row} row
 * @param {number | undefined} line
 * @param {string} place
 * @param {(line: number) => void} goTo
 */
function numberView(row, line, place, goTo) {
  if (line === undefined) {
    return element("td", "number");
  }
  const link = button(String(line), () => goTo(line), "link");
  link.title = `Go to line ${line} in ${place}`;
  link.ariaLabel = link.title;
  // Tab stops only at the changes, or it would take twice as many stops as there are lines to get past the diff.
  link.tabIndex = row.kind === "kept" ? -1 : 0;
  return element("td", "number", link);
}
