// Turns the text of the steps into a pipeline file, and finds their lines. The server reads the YAML, so the page needs no parser.

import { Problem } from "./api.js";

/** @import { Api, Match } from "./api.js" */

const pipelineHeader = "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n";
const emptyListHeader = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\nfunctionConfig:\n";

/** This matches what may stand above a document's content: blank lines, comments, directives and the marker. */
const preamble = /^(?:\s|#.*|%.*|---(?=\s|$))*/;

/**
 * Splits a text at the first character of its content.
 * @param {string} text
 */
export function splitAtContent(text) {
  const start = preamble.exec(text)?.[0].length ?? 0;
  return { above: text.slice(0, start), content: text.slice(start) };
}

/**
 * Returns a pipeline file for a list of steps or for such a file, or "" if the text has no content.
 * @param {string} text
 */
export function pipelineFile(text) {
  const { above, content } = splitAtContent(text);
  if (content === "") {
    return "";
  }
  if (content.startsWith("-")) {
    return pipelineHeader + withoutMarkers(above) + content;
  }
  return content.startsWith("[") ? pipelineHeader + nested(text) : text;
}

/** The names and lines of steps that the server has checked. */
export class Outline {
  #lines;

  /**
   * @param {Match[]} steps
   * @param {Match[]} edits
   * @param {number} added The lines that the server saw above the typed text.
   */
  constructor(steps, edits, added) {
    /** The name of each step, such as "patch". */
    this.names = steps.map((step) => Object.keys(JSON.parse(step.json)).join(", "));
    this.#lines = new Map([...steps, ...edits].map((match) => [match.path, match.line - added]));
  }

  /**
   * Returns the line of an edit, or else of its step, in the text as it was typed.
   * @param {{step?: number, edit?: number}} place
   */
  lineOf({ step, edit }) {
    return this.#lines.get(`steps[${step}].patch.edits[${edit}]`) ?? this.#lines.get(`steps[${step}]`);
  }
}

/**
 * Checks a list of steps, or a whole pipeline file.
 * @param {Api} api
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function outlineOf(api, text, signal) {
  const file = pipelineFile(text);
  const added = lineCount(file) - lineCount(text);
  const valuesAt = async (/** @type {string} */ path) =>
    (await api.get(JSON.stringify({ resourceList: file, path, plain: true }), signal)).matches;

  const documents = await valuesAt("").catch((error) => {
    throw inSteps(error, added);
  });
  if (documents.length > 1) {
    throw new Problem("", "The steps must be one YAML document.", { stepsLine: documents[1].line - added });
  }
  await check(api, file, signal).catch((error) => {
    throw inSteps(error, added + lineCount(emptyListHeader));
  });
  const [steps, edits] = await Promise.all([valuesAt("steps[*]"), valuesAt("steps[*].patch.edits[*]")]);
  return new Outline(steps, edits, added);
}

/**
 * Has the server check a pipeline file as krmctl would, by running it as the functionConfig of an empty list.
 * Only there does a mistake come with its line as a number.
 * @param {Api} api
 * @param {string} file
 * @param {AbortSignal} signal
 */
async function check(api, file, signal) {
  try {
    await api.run(JSON.stringify({ resourceList: emptyListHeader + nested(file) }), signal);
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error;
    }
    // Steps that were read well, and then failed, may only have lacked resources or an allowance. The real call will tell.
    const failedWhileRunning = error.reason === "UNSAFE" || (error.facts.step !== undefined && error.facts.line === undefined);
    if (!failedWhileRunning) {
      throw error;
    }
  }
}

/**
 * Makes one YAML document fit under a key, line for line.
 * @param {string} text
 */
function nested(text) {
  return withoutMarkers(text).replace(/^(?=.)/gm, "  ");
}

/** @param {string} text */
function withoutMarkers(text) {
  return text.replace(/^(---|\.\.\.)(?=\s|$)|^%(YAML|TAG) .*/gm, "");
}

/** @param {string} text */
function lineCount(text) {
  return text.split("\n").length - 1;
}

/**
 * Places an error in the steps.
 * @param {unknown} error
 * @param {number} added The lines that the server saw above the typed text.
 */
function inSteps(error, added) {
  if (!(error instanceof Problem) || error.facts.line === undefined) {
    return error;
  }
  const cause = error.message.replace(/^functionConfig: /, "");
  return new Problem(error.reason, cause, { stepsLine: Math.max(error.facts.line - added, 1) });
}
