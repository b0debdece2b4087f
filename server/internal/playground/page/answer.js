// The pane that shows the answer to the last call.

import { diffView, rowsOf } from "./diff.js";
import { byId, counted, element } from "./dom.js";
import { withoutMark } from "./file.js";
import { findingViews, matchesView, outcomesView, problemView } from "./report.js";
import { TextView } from "./view.js";

/** @import { Finding, GetAnswer, Problem, RunAnswer } from "./api.js" */
/** @import { Outline } from "./pipeline.js" */
/** @import { Editors, Remedy } from "./report.js" */

export class AnswerPane {
  #editors;
  #root = byId("answer", HTMLElement);
  #summary = byId("summary", HTMLElement);
  #problem = byId("problem", HTMLElement);
  #report = byId("report", HTMLElement);
  #diff = byId("diff", HTMLElement);
  #matches = byId("matches", HTMLElement);
  #resultRoot = byId("result", HTMLElement);
  #result = new TextView(this.#resultRoot);
  #views = byId("views", HTMLElement);
  #viewDiff = byId("view-diff", HTMLInputElement);
  #viewResult = byId("view-result", HTMLInputElement);
  #download = byId("download", HTMLButtonElement);

  /** The result of the last Run that succeeded. */
  result = "";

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
    this.#showResult("");
    this.#conclude("", []);
  }

  /** The answer in view is about an earlier text now, so it must not be downloaded. */
  awaitNext() {
    this.#root.ariaBusy = "true";
    this.#download.disabled = true;
  }

  /** @param {string} manifests */
  showWithoutSteps(manifests) {
    this.clear();
    this.#diff.append(element("p", "empty", "There are no steps yet, so nothing changes. Write one, or pick one from “Add…”."));
    this.#showResult(manifests);
    this.#conclude("No change", []);
  }

  /**
   * @param {RunAnswer} answer
   * @param {Outline} outline
   */
  showRun({ resourceList, diff, outcomes, findings }, outline) {
    const rows = rowsOf(diff);
    this.#diff.replaceChildren(...diffView(rows, {
      before: (line) => this.#editors.manifests.goToLine(line),
      after: (line) => this.#goToResult(line),
    }));
    this.#showResult(resourceList);
    this.#report.replaceChildren(...findingViews(this.#editors, findings, outline), ...outcomesView(this.#editors, outcomes, outline));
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
   * @param {Remedy} [remedy]
   */
  showProblem(problem, remedy) {
    this.#problem.replaceChildren(problemView(this.#editors, problem, remedy));
    this.#report.replaceChildren();
    this.#summary.textContent = "";
    this.#setProblem(problem);
  }

  /** @param {string} result */
  #showResult(result) {
    this.result = result;
    this.#result.show(withoutMark(result));
  }

  /** @param {number} line */
  #goToResult(line) {
    this.#viewResult.checked = true;
    this.#chooseView(true);
    this.#result.goToLine(line);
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
    this.#root.ariaBusy = "false";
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
