// Ties the page together: each change leads to a call, and the last call's answer is shown.

import { AnswerPane } from "./answer.js";
import { Api, Problem } from "./api.js";
import { curlCommand, krmctlCommand, requestOf } from "./calls.js";
import { offerSnippets } from "./catalog.js";
import { button, byId } from "./dom.js";
import { examples } from "./examples.js";
import { byteOrderMark, download } from "./file.js";
import { outlineOf, pipelineFile } from "./pipeline.js";
import { Query } from "./query.js";
import { Source } from "./source.js";
import { TokenForm } from "./token.js";
import { TextView } from "./view.js";
import { inPageWords } from "./wording.js";

/** @import { Call } from "./calls.js" */
/** @import { Outline } from "./pipeline.js" */
/** @import { Remedy } from "./report.js" */

const pauseAfterTyping = 200;
/** After so many milliseconds the page says that an answer is late. It goes on waiting, since a large text may take longer. */
const patience = 8000;

class Playground {
  #api = new Api();
  #manifests = new Source("manifests", examples[0].manifests, (isNewDocument) => this.#manifestsChanged(isNewDocument));
  #steps = new Source("steps", examples[0].steps, () => this.#changed());
  #query = new Query(() => this.#changed());
  #answer = new AnswerPane({ manifests: this.#manifests.editor.view, steps: this.#steps.editor.view });
  #tokenForm = new TokenForm(this.#api, () => this.#callNow());
  #callRun = byId("call-run", HTMLInputElement);
  #menu = byId("examples", HTMLSelectElement);
  #plain = byId("plain", HTMLInputElement);
  #notice = byId("notice", HTMLElement);
  #command = new TextView(byId("command", HTMLElement));

  /** @type {string[]} The codes of the refusals that the user has allowed for these manifests. */
  #allowed = [];
  #timer = 0;
  #running = new AbortController();
  /** @type {{text: string, outline: Outline} | undefined} */
  #lastChecked;

  start() {
    const on = (/** @type {string} */ id, /** @type {string} */ type, /** @type {() => void} */ handle) =>
      byId(id, HTMLElement).addEventListener(type, handle);
    on("call-run", "change", () => this.#chooseCall());
    on("call-get", "change", () => this.#chooseCall());
    on("plain", "change", () => this.#callNow());
    on("download", "click", () => this.#download());
    on("copy-krmctl", "click", () => void this.#copy("krmctl", krmctlCommand));
    on("copy-curl", "click", () => void this.#copy("curl", (call) => curlCommand(call, this.#api.url(call.route), this.#api.needsToken)));
    on("examples", "change", () => this.#chooseExample());
    addEventListener("beforeunload", (event) => {
      if (this.#hasUnsavedText) {
        event.preventDefault();
      }
    });
    offerSnippets(this.#steps);
    this.#menu.append(...examples.map((example, i) => new Option(example.title, String(i))));
    this.#query.showExample(examples[0].path);
    this.#callNow();
  }

  get #hasUnsavedText() {
    return this.#manifests.isUnsaved || this.#steps.isUnsaved || this.#query.isUnsaved;
  }

  #chooseExample() {
    const choice = this.#menu.value;
    this.#menu.value = "";
    if (choice === "" || (this.#hasUnsavedText && !confirm("Replace what you have written with the example?"))) {
      return;
    }
    const { manifests, steps, path, plain = false } = examples[Number(choice)];
    this.#manifests.editor.load({ text: manifests, author: "example" });
    this.#steps.editor.load({ text: steps, author: "example" });
    this.#query.showExample(path);
    this.#plain.checked = plain;
    this.#menu.value = choice;
  }

  #chooseCall() {
    const isRun = this.#callRun.checked;
    byId("steps-pane", HTMLElement).hidden = !isRun;
    byId("query-pane", HTMLElement).hidden = isRun;
    this.#answer.prepareFor(isRun);
    this.#callNow();
  }

  /**
   * What was meant for one document must not change the next one unnoticed.
   * @param {boolean} isNewDocument
   */
  #manifestsChanged(isNewDocument) {
    const dropsSteps = isNewDocument && this.#steps.isExample && !this.#manifests.isExample;
    if (isNewDocument) {
      this.#answer.clear();
      this.#allow([]);
    }
    if (dropsSteps) {
      this.#steps.editor.load({ text: "", author: "user" });
    }
    this.#changed();
    if (dropsSteps) {
      this.#notice.textContent = "The example's steps are gone. Undo in Steps brings them back.";
    }
  }

  /** @param {string[]} codes */
  #allow(codes) {
    this.#allowed = codes;
    const withdraw = (/** @type {string} */ code) => this.#allow(codes.filter((other) => other !== code));
    const buttons = codes.map((code) => button(`Stop allowing ${code}`, () => withdraw(code)));
    byId("allowed", HTMLElement).replaceChildren(...buttons);
    this.#changed();
  }

  /** Drops the call under way, whose answer would be stale, and makes another once the typing pauses. */
  #changed(pause = pauseAfterTyping) {
    this.#running.abort();
    this.#notice.textContent = "";
    if (!this.#manifests.isExample || !this.#steps.isExample) {
      this.#menu.value = "";
    }
    this.#answer.awaitNext();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#call(), pause);
  }

  #callNow() {
    this.#changed(0);
  }

  /** @returns {Call | undefined} There is no call without steps. */
  #readCall() {
    const input = { text: this.#manifests.exactText, plain: this.#plain.checked };
    if (!this.#callRun.checked) {
      return { route: "get", input, ...this.#query.read() };
    }
    const pipeline = pipelineFile(this.#steps.editor.draft.text);
    return pipeline === "" ? undefined : { route: "run", input, pipeline, allowed: this.#allowed };
  }

  async #call() {
    const call = this.#readCall();
    if (!call) {
      this.#answer.showWithoutSteps(this.#manifests.exactText);
      return;
    }
    this.#running = new AbortController();
    const { signal } = this.#running;
    const late = setTimeout(() => this.#fail(new Problem("", "krmd has not answered yet.", { mayPass: true })), patience);
    /** @type {Outline | undefined} */
    let outline;
    try {
      if (call.route === "run") {
        outline = await this.#checkSteps(signal);
        const answer = await this.#api.run(requestOf(call, { diff: true }), signal);
        signal.throwIfAborted();
        this.#answer.showRun(answer, outline);
      } else {
        const answer = await this.#api.get(requestOf(call), signal);
        signal.throwIfAborted();
        this.#answer.showGet(answer);
      }
      this.#tokenForm.close();
    } catch (error) {
      if (!signal.aborted) {
        this.#fail(error instanceof Problem ? error : new Problem("", `The page failed: ${error}`), outline);
      }
    } finally {
      clearTimeout(late);
    }
  }

  /** @param {AbortSignal} signal */
  async #checkSteps(signal) {
    const { text } = this.#steps.editor.draft;
    if (this.#lastChecked?.text !== text) {
      this.#lastChecked = { text, outline: await outlineOf(this.#api, text, signal) };
    }
    return this.#lastChecked.outline;
  }

  /**
   * @param {Problem} problem
   * @param {Outline} [outline]
   */
  #fail(problem, outline) {
    const { facts, reason } = problem;
    facts.stepsLine ??= outline?.lineOf(facts);
    problem.message = inPageWords(problem, this.#plain.checked, outline?.names[facts.step ?? -1]);
    this.#answer.showProblem(problem, this.#remedyFor(problem));
    if (reason === "UNAUTHENTICATED") {
      this.#tokenForm.ask();
    } else if (reason !== "") {
      this.#tokenForm.close();
    }
  }

  /**
   * @param {Problem} problem
   * @returns {Remedy | undefined}
   */
  #remedyFor({ reason, facts: { code, mayPass } }) {
    if (reason === "UNSAFE" && code) {
      return { label: `Allow ${code}`, act: () => this.#allow([...new Set([...this.#allowed, code])]) };
    }
    if (reason === "NOT_A_RESOURCE_LIST" && !this.#plain.checked) {
      return { label: "Turn on Plain YAML", act: () => this.#plain.click() };
    }
    return mayPass ? { label: "Try again", act: () => this.#tryAgain() } : undefined;
  }

  /** The message goes at once, so that the click is seen to do something even if the server hangs again. */
  #tryAgain() {
    this.#answer.clear();
    this.#callNow();
  }

  #download() {
    const { result } = this.#answer;
    const name = /^\s*[[{]/.test(result) ? "result.json" : "result.yaml";
    download(result, this.#manifests.editor.draft.origin ?? { name, encoding: "UTF-8", hasMark: result.startsWith(byteOrderMark) });
  }

  /**
   * A command is made of what the page holds, so copying never waits for the server.
   * @param {string} program
   * @param {(call: Call) => string} commandOf
   */
  async #copy(program, commandOf) {
    this.#notice.textContent = "";
    const call = this.#readCall();
    if (!call) {
      this.#notice.textContent = "Nothing was copied, since there are no steps.";
      return;
    }
    const command = commandOf(call);
    try {
      await navigator.clipboard.writeText(command);
      this.#notice.textContent = `Copied the ${program} command.`;
    } catch {
      // A page has no clipboard over plain HTTP, except on localhost.
      this.#command.show(command);
      byId("command-dialog", HTMLDialogElement).showModal();
      this.#command.area.focus();
      this.#command.area.select();
    }
  }
}

new Playground().start();
