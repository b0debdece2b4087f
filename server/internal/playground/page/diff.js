// Shows a unified diff of one file.

import { clipped, element, inBatches, tableHead } from "./dom.js";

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
  pairUp(rows);
  return rows;
}

/**
 * Gives lines their counterparts, where some lines are replaced by as many others.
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
    for (let i = start; i < middle && end - middle === count; i++) {
      rows[i].counterpart = rows[i + count].text;
      rows[i + count].counterpart = rows[i].text;
    }
    start = Math.max(end, start + 1);
  }
}

/** @param {Row[]} rows */
export function diffView(rows) {
  if (rows.length === 0) {
    return [element("p", "empty", "The steps change nothing.")];
  }
  const head = tableHead(["Line before", "Line after", "Change", "Text"]);
  head.className = "unseen";
  return inBatches(element("table", "diff", head), rows, rowView);
}

/** @param {Row} row */
function rowView(row) {
  const sign = { kept: "", removed: "-", added: "+", gap: "⋯", note: "" }[row.kind];
  return element("tr", row.kind,
    element("td", "number", String(row.before ?? "")),
    element("td", "number", String(row.after ?? "")),
    element("td", "sign", sign),
    element("td", "text", ...withChangeMarked(clipped(row.text), row.counterpart && clipped(row.counterpart))));
}

/**
 * Marks the words between what two lines share at their start and at their end.
 * @param {string} text
 * @param {string | undefined} counterpart
 */
function withChangeMarked(text, counterpart) {
  if (!counterpart) {
    return [text];
  }
  const [own, other] = [text, counterpart].map((line) => line.match(/[\p{L}\p{N}]+|[^]/gu) ?? []);
  const shared = Math.min(own.length, other.length);
  let start = 0;
  while (start < shared && own[start] === other[start]) {
    start++;
  }
  let tail = 0;
  while (start + tail < shared && own.at(-1 - tail) === other.at(-1 - tail)) {
    tail++;
  }
  const end = own.length - tail;
  return [own.slice(0, start).join(""), element("mark", "", own.slice(start, end).join("")), own.slice(end).join("")];
}
