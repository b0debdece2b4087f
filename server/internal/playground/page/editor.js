// A textarea with line numbers. It keeps a text's line ends, and shows a long text one page at a time.

import { button, element } from "./dom.js";
import { lineEndsOf, pagesOf, usualLineEnd, withLineEnds } from "./lines.js";

/** @import { Page } from "./lines.js" */

export class Editor {
  #pages = pagesOf("");
  #shown = 0;
  #lineEnd = "\n";
  /** @type {number | undefined} */
  #markedLine;
  /** @type {{pages: Page[], shown: number, value: string} | undefined} The pages that an edit of everything has replaced, for undo. */
  #replaced;
  #onEdit;

  #area = element("textarea", "");
  #numbers = element("pre", "numbers");
  #mark = element("div", "mark");
  #range = element("span", "");
  #previous = button("Previous", () => this.#show(Math.max(this.#shown - 1, 0)));
  #next = button("Next", () => this.#show(Math.min(this.#shown + 1, this.#pages.length - 1)));
  #pager = element("div", "pager", this.#range, this.#previous, this.#next);

  /**
   * @param {HTMLElement} root Its data attributes are the label, the placeholder, and whether the text is read-only.
   * @param {() => void} [onEdit]
   */
  constructor(root, onEdit) {
    this.#onEdit = onEdit;
    const area = this.#area;
    area.ariaLabel = root.dataset.label ?? "";
    area.placeholder = root.dataset.placeholder ?? "";
    area.readOnly = "readonly" in root.dataset;
    area.wrap = "off";
    // The text may hold Secrets, which a browser must neither store nor send to a spelling service.
    area.autocomplete = "off";
    area.spellcheck = false;
    area.autocapitalize = "off";
    area.addEventListener("scroll", () => this.#follow());
    area.addEventListener("copy", (event) => this.#copyAllPages(event));
    if (!area.readOnly) {
      area.addEventListener("cut", (event) => this.#cutAllPages(event));
      area.addEventListener("beforeinput", (event) => {
        if (!event.inputType.startsWith("history")) {
          this.#dropOtherPagesIfSelected();
        }
      });
      area.addEventListener("input", (event) => this.#takeEdit(event));
      area.addEventListener("keydown", (event) => this.#keepIndentation(event));
      area.addEventListener("paste", (event) => this.#pasteInPages(event));
    }
    this.#numbers.ariaHidden = "true";
    root.classList.add("editor");
    root.append(element("div", "sheet", this.#mark, this.#numbers, area), this.#pager);
    this.#show(0);
  }

  get text() {
    return this.#pages.map((page) => page.text).join("");
  }

  set text(text) {
    this.#pages = pagesOf(text);
    this.#lineEnd = usualLineEnd(text);
    this.#markedLine = undefined;
    this.#show(0);
  }

  get lineEnd() {
    return this.#lineEnd;
  }

  /**
   * Sets the text, and stays at the place that the reader was looking at.
   * @param {string} text
   */
  update(text) {
    const { scrollTop, scrollLeft } = this.#area;
    this.#pages = pagesOf(text);
    this.#show(Math.min(this.#shown, this.#pages.length - 1));
    this.#area.scrollTo(scrollLeft, scrollTop);
  }

  focus() {
    this.#area.focus();
  }

  selectAll() {
    this.#area.focus();
    this.#area.select();
  }

  /**
   * Colours the line of an error.
   * @param {number | undefined} line
   */
  markLine(line) {
    this.#markedLine = line;
    this.#follow();
  }

  /**
   * Selects a line, and brings it into view.
   * @param {number} line
   */
  goToLine(line) {
    let page = 0;
    for (let next = 1 + this.#pages[0].breaks; next <= line && page + 1 < this.#pages.length; next += this.#pages[page].breaks) {
      page++;
    }
    if (page !== this.#shown) {
      this.#show(page);
    }
    const area = this.#area;
    const lines = area.value.split("\n");
    const row = Math.min(line - this.#firstLine(), lines.length - 1);
    const start = lines.slice(0, row).reduce((sum, text) => sum + text.length + 1, 0);
    area.setSelectionRange(start, start + lines[row].length);
    area.focus();
    area.scrollTo(0, row * this.#lineHeight() - area.clientHeight / 3);
  }

  #firstLine() {
    return this.#pages.slice(0, this.#shown).reduce((sum, page) => sum + page.breaks, 1);
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  /** @param {number} page */
  #show(page) {
    this.#shown = page;
    this.#replaced = undefined;
    this.#area.value = this.#pages[page].text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#number();
  }

  #number() {
    const first = this.#firstLine();
    const { text, breaks } = this.#pages[this.#shown];
    const isLast = this.#shown === this.#pages.length - 1;
    const count = isLast || !/[\r\n]/.test(text.slice(-1)) ? breaks + 1 : breaks;
    const numbers = Array.from({ length: count }, (_, i) => first + i).join("\n");
    if (numbers !== this.#numbers.textContent) {
      this.#numbers.textContent = numbers;
    }
    this.#pager.hidden = this.#pages.length === 1;
    this.#range.textContent = `Page ${this.#shown + 1} of ${this.#pages.length}`;
    this.#previous.ariaDisabled = String(this.#shown === 0);
    this.#next.ariaDisabled = String(isLast);
    this.#follow();
  }

  /** Keeps the numbers and the mark beside their lines. */
  #follow() {
    const { scrollTop } = this.#area;
    this.#numbers.style.translate = `0 ${-scrollTop}px`;
    const row = (this.#markedLine ?? 0) - this.#firstLine();
    this.#mark.hidden = row < 0 || row > this.#pages[this.#shown].breaks;
    if (!this.#mark.hidden) {
      this.#mark.style.translate = `0 ${row * this.#lineHeight() - scrollTop}px`;
    }
  }

  /** @param {Event} event */
  #takeEdit(event) {
    const { value } = this.#area;
    const isUndo = event instanceof InputEvent && event.inputType === "historyUndo";
    if (isUndo && this.#replaced?.value === value) {
      this.#pages = this.#replaced.pages;
      this.#shown = this.#replaced.shown;
      this.#replaced = undefined;
    } else {
      const text = withLineEnds(this.#pages[this.#shown].text, value, this.#lineEnd);
      this.#pages[this.#shown] = { text, breaks: lineEndsOf(text).length };
    }
    this.#number();
    this.#onEdit?.();
  }

  /** "Select all" can reach only one page, but whoever uses it means the whole text. */
  #selectsAllPages() {
    const { value, selectionStart, selectionEnd } = this.#area;
    return this.#pages.length > 1 && value !== "" && selectionStart === 0 && selectionEnd === value.length;
  }

  #dropOtherPagesIfSelected() {
    if (this.#selectsAllPages()) {
      this.#replaced = { pages: this.#pages, shown: this.#shown, value: this.#area.value };
      this.#pages = [this.#pages[this.#shown]];
      this.#shown = 0;
    }
  }

  /** @param {ClipboardEvent} event */
  #copyAllPages(event) {
    if (this.#selectsAllPages()) {
      event.clipboardData?.setData("text/plain", this.text);
      event.preventDefault();
    }
  }

  /** @param {ClipboardEvent} event */
  #cutAllPages(event) {
    this.#copyAllPages(event);
    if (event.defaultPrevented) {
      this.#dropOtherPagesIfSelected();
      document.execCommand("delete");
    }
  }

  /**
   * Takes a paste of several pages past the textarea, which would freeze on it.
   * @param {ClipboardEvent} event
   */
  #pasteInPages(event) {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (pagesOf(pasted).length === 1) {
      return;
    }
    event.preventDefault();
    this.#dropOtherPagesIfSelected();
    const { value, selectionStart, selectionEnd } = this.#area;
    const typed = value.slice(0, selectionStart) + pasted.replace(/\r\n?/g, "\n") + value.slice(selectionEnd);
    this.#pages[this.#shown].text = withLineEnds(this.#pages[this.#shown].text, typed, this.#lineEnd);
    this.update(this.text);
    this.#onEdit?.();
  }

  /**
   * Starts a new line as far in as the one above. Tab is left alone, so that the keyboard can leave the editor.
   * @param {KeyboardEvent} event
   */
  #keepIndentation(event) {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    this.#dropOtherPagesIfSelected();
    const above = this.#area.value.slice(0, this.#area.selectionStart);
    const line = above.slice(above.lastIndexOf("\n") + 1);
    const indentation = " ".repeat(line.search(/[^ ]|$/));
    // This is the only way to insert text that the browser's undo knows of.
    if (document.execCommand("insertText", false, "\n" + indentation)) {
      event.preventDefault();
    }
  }
}
