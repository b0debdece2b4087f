// Turns the text of the steps into what Run takes. The server reads the YAML, so the page needs no parser.

import { Problem } from "./api.js";

/** @import { Api, Match } from "./api.js" */

const pipelineHeader = "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n";
const emptyListHeader = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\nfunctionConfig:\n";

/** Steps that the server has checked. */
export class Pipeline {
  #lines;

  /**
   * @param {string} file
   * @param {Match[]} steps
   * @param {Map<string, number>} lines The line of each step and edit, by its path.
   * @param {Match[]} allowed The codes of the findings that it accepts.
   */
  constructor(file, steps, lines, allowed) {
    /** The steps as a pipeline file. */
    this.file = file;
    /** The steps as JSON, with their key order and digits. */
    this.json = `[${steps.map((step) => step.json).join(",")}]`;
    /** The action of each step, such as "patch". */
    this.actions = steps.map((step) => Object.keys(JSON.parse(step.json)).join(", "));
    /** The codes that it allows, each as JSON. */
    this.allowed = allowed.map((code) => code.json);
    this.#lines = lines;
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
 * Reads a list of steps, or a whole pipeline file.
 * @param {Api} api
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function readPipeline(api, text, signal) {
  const valuesAt = async (/** @type {string} */ resourceList, /** @type {string} */ path) =>
    (await api.get(JSON.stringify({ resourceList, path, plain: true }), signal)).matches;

  const documents = await valuesAt(text, "").catch((error) => {
    throw inSteps(error, 0);
  });
  if (documents.length === 0) {
    throw new Problem("", "There are no steps yet. Write one, or pick an example.");
  }
  if (documents.length > 1) {
    throw new Problem("", "The steps must be one YAML document.", { stepsLine: documents[1].line });
  }
  const isList = documents[0].json.startsWith("[");
  const file = isList ? pipelineHeader + nested(text) : text;
  const added = isList ? lineCount(pipelineHeader) : 0;

  await check(api, file, signal).catch((error) => {
    throw inSteps(error, added + lineCount(emptyListHeader));
  });
  const paths = ["steps[*]", "steps[*].patch.edits[*]", "allow[*]"];
  const [steps, edits, allowed] = await Promise.all(paths.map((path) => valuesAt(file, path)));
  return new Pipeline(file, steps, new Map([...steps, ...edits].map((match) => [match.path, match.line - added])), allowed);
}

/**
 * Has the server check a pipeline file as krmctl would, by running it as the functionConfig of an empty list.
 * That gives a mistake its line, and refuses a repeated key, of which Get would only read the last.
 * @param {Api} api
 * @param {string} file
 * @param {AbortSignal} signal
 */
async function check(api, file, signal) {
  try {
    await api.run(JSON.stringify({ resourceList: emptyListHeader + nested(file) }), signal);
  } catch (error) {
    // A step that was read well, and then failed, may only have lacked resources. The real call will tell.
    const failedWhileRunning = error instanceof Problem && error.facts.step !== undefined && error.facts.line === undefined;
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
  const withoutMarkers = text.replace(/^(---|\.\.\.)(?=\s|$)|^%(YAML|TAG) .*/gm, "");
  return withoutMarkers.replace(/^(?=.)/gm, "  ");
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
