// The list of steps and actions, from which one click adds a snippet to the steps.

import { button, byId, element } from "./dom.js";
import { splitAtContent } from "./pipeline.js";
import { actions, steps } from "./snippets.js";

/** @import { Snippet } from "./snippets.js" */
/** @import { Source } from "./source.js" */

/** @param {Source} source */
export function offerSnippets(source) {
  const dialog = byId("catalog-dialog", HTMLDialogElement);
  const entryView = (/** @type {Snippet} */ { name, does, args }, /** @type {string[]} */ lines) => {
    const choose = () => {
      dialog.close();
      addTo(source, lines);
    };
    return element("div", "entry", button(name, choose), element("span", "", does), element("code", "", args));
  };
  byId("catalog", HTMLElement).append(
    element("h3", "", "Steps"),
    ...steps.map((step) => entryView(step, linesOfStep(step))),
    element("h3", "", "Actions, which go in the edits of a patch step"),
    ...actions.map((action) => entryView(action, patchStepWith(action))));
  byId("steps-add", HTMLButtonElement).addEventListener("click", () => dialog.showModal());
}

/** @param {Snippet} step */
function linesOfStep({ name, args, comment }) {
  const line = `- ${name}: ${args}`;
  return comment ? [comment, line] : [line];
}

/** @param {Snippet} action */
function patchStepWith({ name, args, kind }) {
  const edit = kind ? [`      - selector: {kind: ${kind}}`, `        ${name}: ${args}`] : [`      - ${name}: ${args}`];
  return ["- patch:", "    edits:", ...edit];
}

/**
 * @param {Source} source
 * @param {string[]} snippet
 */
function addTo(source, snippet) {
  const { editor } = source;
  const lines = editor.view.area.value.split("\n");
  const list = listIn(lines);
  if (!list || editor.view.isExcerpt) {
    source.sayFailure("Nothing was added. That takes a list of steps with dashes, short enough to edit.");
    return;
  }
  lines.splice(list.end, 0, ...snippet.map((line) => list.indentation + line));
  editor.rewrite(lines.join("\n"));
  editor.view.goToLine(list.end + snippet.length);
}

/**
 * Finds the list of steps, unless it is written in brackets.
 * @param {string[]} lines
 * @returns {{end: number, indentation: string} | undefined} `end` is the index of the line after the list.
 */
function listIn(lines) {
  const { content } = splitAtContent(lines.join("\n"));
  const isList = content === "" || content.startsWith("-");
  const start = isList ? 0 : lines.findIndex((line) => /^steps:\s*(#.*)?$/.test(line)) + 1;
  if (!isList && start === 0) {
    return undefined;
  }
  const nextKey = lines.findIndex((line, i) => i >= start && /^\w/.test(line));
  let end = nextKey < 0 ? lines.length : nextKey;
  while (end > start && lines[end - 1].trim() === "") {
    end--;
  }
  const firstStep = lines.slice(start, end).find((line) => /^ *-( |$)/.test(line)) ?? "-";
  return { end, indentation: firstStep.slice(0, firstStep.indexOf("-")) };
}
