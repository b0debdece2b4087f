// Shows what a call says beside its result: matches, counts, findings and errors, each with a way to its line.

import { button, clipped, element, inBatches, tableHead } from "./dom.js";

/** @import { Finding, Match, Outcome, Problem } from "./api.js" */
/** @import { Outline } from "./pipeline.js" */
/** @import { TextView } from "./view.js" */
/** @typedef {{manifests: TextView, steps: TextView}} Editors */
/** @typedef {{label: string, act: () => void}} Remedy Something that one click can do about a problem. */

/**
 * @param {TextView} editor
 * @param {number | undefined} line
 * @param {string} label
 */
function linkTo(editor, line, label) {
  return line ? [button(`${label} ${line}`, () => editor.goToLine(line), "link")] : [];
}

/**
 * @param {Editors} editors
 * @param {{code: string, message: string, resource?: string, line?: number, stepsLine?: number}} remark
 */
function remarkView(editors, { code, message, resource, line, stepsLine }) {
  const heading = element("div", "heading");
  if (code) {
    heading.append(element("strong", "", code));
  }
  if (resource) {
    heading.append(element("span", "", clipped(resource)));
  }
  heading.append(...linkTo(editors.manifests, line, "Manifests, line"), ...linkTo(editors.steps, stepsLine, "Steps, line"));
  return element("div", "remark", heading, element("p", "", clipped(message)));
}

/**
 * @param {Editors} editors
 * @param {Problem} problem
 * @param {Remedy} [remedy]
 */
export function problemView(editors, problem, remedy) {
  const code = [problem.reason, problem.facts.code].filter(Boolean).join(": ");
  const view = remarkView(editors, { ...problem.facts, code, message: problem.message });
  if (remedy) {
    view.append(button(remedy.label, remedy.act));
  }
  return view;
}

/**
 * @param {Editors} editors
 * @param {Finding[]} findings
 * @param {Outline} [outline]
 */
export function findingViews(editors, findings, outline) {
  return findings.map((finding) => remarkView(editors, { ...finding, stepsLine: outline?.lineOf(finding) }));
}

/**
 * @param {Editors} editors
 * @param {Outcome[]} outcomes
 * @param {Outline} outline
 */
export function outcomesView(editors, outcomes, outline) {
  const countView = (/** @type {number} */ count) => element("td", count === 0 ? "count none" : "count", count.toLocaleString("en"));
  const table = element("table", "list outcomes", tableHead(["Step", "Matched", "Changed"]));
  return inBatches(table, [...outcomes.entries()], ([step, outcome]) =>
    element("tr", "",
      element("td", "", element("code", "", outline.names[step]), " ", ...linkTo(editors.steps, outline.lineOf({ step }), "line")),
      countView(outcome.matched),
      countView(outcome.changed)));
}

/**
 * @param {Editors} editors
 * @param {Match[]} matches
 */
export function matchesView(editors, matches) {
  if (matches.length === 0) {
    return [element("p", "empty", "Nothing is at this path.")];
  }
  const table = element("table", "list matches", tableHead(["Resource", "Path and value"]));
  return inBatches(table, matches, ({ resource, line, path, json }) => {
    const name = resource.namespace ? `${resource.namespace}/${resource.name}` : resource.name;
    return element("tr", "",
      element("td", "", element("div", "", clipped(`${resource.kind} ${name}`)), ...linkTo(editors.manifests, line, "line")),
      element("td", "", element("code", "path", clipped(path)), element("code", "value", clipped(json))));
  });
}
