// Ties the page together: each change leads to a call, and the last call's answer is shown.

import { AnswerPane } from "./answer.js";
import { Api, Problem } from "./api.js";
import { curlCommand, krmctlCommand, requestOf } from "./calls.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { byteOrderMark, download } from "./file.js";
import { readPipeline } from "./pipeline.js";
import { Source } from "./source.js";

/** @import { Call } from "./calls.js" */
/** @import { Pipeline } from "./pipeline.js" */
/** @typedef {{call?: Call, result?: string}} Attempt `call` is missing if the steps could not be read, and `result` unless Run succeeded. */

const pauseAfterTyping = 200;

class Playground {
  #api = new Api();
  #manifests = new Source("manifests", () => this.#changed(), () => this.#replaced());
  #steps = new Source("steps", () => this.#changed(), () => this.#replaced());
  #answer = new AnswerPane({ manifests: this.#manifests.editor, steps: this.#steps.editor });
  #callRun = byId("call-run", HTMLInputElement);
  #menu = byId("examples", HTMLSelectElement);
  #plain = byId("plain", HTMLInputElement);
  #notice = byId("notice", HTMLElement);
  #command = new Editor(byId("command", HTMLElement));
  #tokenForm = byId("token-form", HTMLFormElement);
  #token = byId("token", HTMLInputElement);

  #timer = 0;
  #running = new AbortController();
  /** @type {Promise<Attempt> | undefined} The call for what the page now holds, once it has started. */
  #attempt;
  /** @type {{text: string, pipeline: Pipeline} | undefined} */
  #lastRead;

  start() {
    const on = (/** @type {string} */ id, /** @type {string} */ type, /** @type {(event: Event) => void} */ handle) =>
      byId(id, HTMLElement).addEventListener(type, handle);
    on("call-run", "change", () => this.#chooseCall());
    on("call-get", "change", () => this.#chooseCall());
    on("plain", "change", () => this.#changed());
    on("query", "input", () => this.#changed());
    on("manifests-clear", "click", () => this.#clear());
    on("token-form", "submit", (event) => this.#takeToken(event));
    on("download", "click", () => void this.#download());
    on("copy-krmctl", "click", () => void this.#copy("krmctl", krmctlCommand));
    on("copy-curl", "click", () => void this.#copy("curl", (call) => curlCommand(call, this.#api.url(call.route), this.#api.needsToken)));
    on("command-close", "click", () => byId("command-dialog", HTMLDialogElement).close());
    on("examples", "change", () => this.#chooseExample());
    this.#menu.append(...examples.map((example, i) => new Option(example.title, String(i))));
    this.#showExample(examples[0]);
    this.#callNow();
  }

  get #hasOwnText() {
    return this.#manifests.isOwn || this.#steps.isOwn;
  }

  #chooseExample() {
    const choice = this.#menu.value;
    if (choice !== "" && (!this.#hasOwnText || confirm("Replace your manifests and steps with the example?"))) {
      this.#showExample(examples[Number(choice)]);
      this.#menu.value = choice;
    } else {
      this.#menu.value = "";
    }
  }

  /** @param {(typeof examples)[number]} example */
  #showExample({ manifests, steps, path, plain = false }) {
    this.#manifests.load(manifests);
    this.#steps.load(steps);
    this.#plain.checked = plain;
    for (const field of byId("query", HTMLElement).querySelectorAll("input")) {
      field.value = field.id === "path" ? path : "";
    }
  }

  #clear() {
    if (!this.#manifests.isOwn || confirm("Clear your manifests?")) {
      this.#manifests.load("");
      this.#manifests.editor.focus();
    }
  }

  #chooseCall() {
    const isRun = this.#callRun.checked;
    byId("steps-pane", HTMLElement).hidden = !isRun;
    byId("query-pane", HTMLElement).hidden = isRun;
    this.#answer.prepareFor(isRun);
    this.#callNow();
  }

  /** The last answer is about another text now, so it goes at once. */
  #replaced() {
    this.#answer.clear();
    this.#changed();
  }

  /** Drops the call under way, whose answer would be stale, and makes another once the typing pauses. */
  #changed() {
    this.#running.abort();
    this.#attempt = undefined;
    this.#notice.textContent = "";
    if (this.#hasOwnText) {
      this.#menu.value = "";
    }
    this.#answer.setBusy(true);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#currentAttempt(), pauseAfterTyping);
  }

  #callNow() {
    this.#changed();
    void this.#currentAttempt();
  }

  #currentAttempt() {
    this.#attempt ??= this.#call();
    return this.#attempt;
  }

  /**
   * Waits for the call on what the page holds, so that nothing stale is copied or downloaded.
   * @returns {Promise<Attempt>}
   */
  async #settled() {
    const attempt = this.#currentAttempt();
    await attempt;
    return attempt === this.#attempt ? attempt : this.#settled();
  }

  async #call() {
    this.#running = new AbortController();
    const { signal } = this.#running;
    /** @type {Attempt} */
    const attempt = {};
    try {
      const call = await this.#readCall(signal);
      attempt.call = call;
      if (call.route === "run") {
        const answer = await this.#api.run(requestOf(call, { diff: true }), signal);
        signal.throwIfAborted();
        attempt.result = answer.resourceList;
        this.#answer.showRun(answer, call.pipeline);
      } else {
        const answer = await this.#api.get(requestOf(call), signal);
        signal.throwIfAborted();
        this.#answer.showGet(answer);
      }
    } catch (error) {
      if (signal.aborted) {
        return attempt;
      }
      this.#fail(error instanceof Problem ? error : new Problem("", `The page failed: ${error}`), attempt.call);
    }
    this.#answer.setBusy(false);
    return attempt;
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Call>}
   */
  async #readCall(signal) {
    const input = { text: this.#manifests.exactText, plain: this.#plain.checked };
    if (this.#callRun.checked) {
      const { text } = this.#steps.editor;
      if (this.#lastRead?.text !== text) {
        this.#lastRead = { text, pipeline: await readPipeline(this.#api, text, signal) };
      }
      return { route: "run", input, pipeline: this.#lastRead.pipeline };
    }
    const [path, kind, name, namespace, labels, where] =
      ["path", "kind", "name", "namespace", "labels", "where"].map((id) => byId(id, HTMLInputElement).value.trim());
    return { route: "get", input, path, selector: { kind, name, namespace, labels, where } };
  }

  /**
   * @param {Problem} problem
   * @param {Call | undefined} call
   */
  #fail(problem, call) {
    if (call?.route === "run") {
      problem.facts.stepsLine = call.pipeline.lineOf(problem.facts);
    }
    this.#answer.showProblem(problem, () => this.#callNow());
    if (problem.reason === "UNAUTHENTICATED" && this.#tokenForm.hidden) {
      byId("token-help", HTMLElement).textContent =
        this.#api.hasToken ? "The server refused that token." : "It stays in this page's memory, until you close or reload the page.";
      this.#tokenForm.hidden = false;
      this.#token.focus();
    }
  }

  /** @param {Event} event */
  #takeToken(event) {
    event.preventDefault();
    this.#api.useToken(this.#token.value.trim());
    this.#token.value = "";
    this.#tokenForm.hidden = true;
    this.#manifests.editor.focus();
    this.#callNow();
  }

  async #download() {
    const { result } = await this.#settled();
    if (result !== undefined) {
      const name = /^\s*[[{]/.test(result) ? "result.json" : "result.yaml";
      download(result, this.#manifests.origin ?? { name, encoding: "UTF-8", hasMark: result.startsWith(byteOrderMark) });
    }
  }

  /**
   * @param {string} program
   * @param {(call: Call) => string} commandOf
   */
  async #copy(program, commandOf) {
    this.#notice.textContent = "";
    const { call } = await this.#settled();
    if (!call) {
      this.#notice.textContent = "Nothing was copied, since the steps could not be read.";
      return;
    }
    const command = commandOf(call);
    try {
      await navigator.clipboard.writeText(command);
      this.#notice.textContent = `Copied the ${program} command.`;
    } catch {
      // A page has no clipboard over plain HTTP, except on localhost.
      this.#command.text = command;
      byId("command-dialog", HTMLDialogElement).showModal();
      this.#command.selectAll();
    }
  }
}

new Playground().start();
