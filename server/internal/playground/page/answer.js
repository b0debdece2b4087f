// The pane that shows the answer to the last call.

import { diffView, rowsOf } from "./diff.js";
import { byId, counted } from "./dom.js";
import { Editor } from "./editor.js";
import { withoutMark } from "./file.js";
import { findingViews, matchesView, outcomesView, problemView } from "./report.js";

/** @import { Finding, GetAnswer, Problem, RunAnswer } from "./api.js" */
/** @import { Pipeline } from "./pipeline.js" */
/** @import { Editors } from "./report.js" */

export class AnswerPane {
  #editors;
  #root = byId("answer", HTMLElement);
  #summary = byId("summary", HTMLElement);
  #problem = byId("problem", HTMLElement);
  #report = byId("report", HTMLElement);
  #diff = byId("diff", HTMLElement);
  #matches = byId("matches", HTMLElement);
  #resultRoot = byId("result", HTMLElement);
  #result = new Editor(this.#resultRoot);
  #views = byId("views", HTMLElement);
  #viewDiff = byId("view-diff", HTMLInputElement);
  #download = byId("download", HTMLButtonElement);

  /** @param {Editors} editors */
  constructor(editors) {
    this.#editors = editors;
    this.#views.addEventListener("change", () => this.#chooseView(true));
  }

  /**
   * Makes way for the answers to another kind of call.
   * @param {boolean} isRun
   */
  prepareFor(isRun) {
    this.#views.hidden = !isRun;
    this.#download.hidden = !isRun;
    this.clear();
    this.#chooseView(isRun);
  }

  clear() {
    for (const part of [this.#diff, this.#matches, this.#report]) {
      part.replaceChildren();
    }
    this.#result.text = "";
    this.#conclude("", []);
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    this.#root.ariaBusy = String(isBusy);
  }

  /**
   * @param {RunAnswer} answer
   * @param {Pipeline} pipeline
   */
  showRun({ resourceList, diff, outcomes, findings }, pipeline) {
    const rows = rowsOf(diff);
    this.#diff.replaceChildren(...diffView(rows));
    this.#result.update(withoutMark(resourceList));
    this.#report.replaceChildren(...findingViews(this.#editors, findings, pipeline), ...outcomesView(this.#editors, outcomes, pipeline));
    const added = rows.filter((row) => row.kind === "added").length;
    const removed = rows.filter((row) => row.kind === "removed").length;
    this.#conclude(rows.length === 0 ? "No change" : `${counted(added, "line")} added, ${removed.toLocaleString("en")} removed`, findings);
  }

  /** @param {GetAnswer} answer */
  showGet({ matches, findings }) {
    this.#matches.replaceChildren(...matchesView(this.#editors, matches));
    this.#report.replaceChildren(...findingViews(this.#editors, findings));
    this.#conclude(counted(matches.length, "match", "matches"), findings);
  }

  /**
   * The last good answer stays in view, dimmed, since half-typed text fails all the time.
   * @param {Problem} problem
   * @param {() => void} retry
   */
  showProblem(problem, retry) {
    this.#problem.replaceChildren(problemView(this.#editors, problem, retry));
    this.#report.replaceChildren();
    this.#summary.textContent = "";
    this.#setProblem(problem);
  }

  /**
   * @param {string} summary
   * @param {Finding[]} findings
   */
  #conclude(summary, findings) {
    this.#summary.textContent = findings.length === 0 ? summary : `${summary} · ${counted(findings.length, "finding")}`;
    this.#problem.replaceChildren();
    this.#setProblem(undefined);
  }

  /** @param {Problem | undefined} problem */
  #setProblem(problem) {
    this.#root.classList.toggle("outdated", problem !== undefined);
    this.#download.disabled = problem !== undefined;
    this.#editors.manifests.markLine(problem?.facts.line);
    this.#editors.steps.markLine(problem?.facts.stepsLine);
  }

  /** @param {boolean} isRun */
  #chooseView(isRun) {
    this.#diff.hidden = !isRun || !this.#viewDiff.checked;
    this.#resultRoot.hidden = !isRun || this.#viewDiff.checked;
    this.#matches.hidden = isRun;
  }
}
