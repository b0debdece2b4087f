// A read-only textarea with line numbers. Of a text that is too long for a textarea, it shows an excerpt.

import { clipped, element } from "./dom.js";
import { lineAt } from "./lines.js";

/** A textarea lays out all of its text at each keystroke, and is still quick with this much. */
const mostLines = 5000;
const mostCharacters = 300_000;

const excerptLines = 500;
const excerptWidth = 500;

export class TextView {
  area = element("textarea", "");
  /** Whether the textarea holds only an excerpt. */
  isExcerpt = false;

  #root;
  #text = "";
  #firstLine = 1;
  /** @type {number | undefined} */
  #markedLine;
  #numbers = element("pre", "numbers");
  #mark = element("div", "mark");
  #footer = element("div", "footer");
  #excerptNote;

  /**
   * @param {HTMLElement} root Its data attributes are the label and the placeholder.
   * @param {string} excerptNote This tells the reader what an excerpt means here.
   */
  constructor(root, excerptNote = "Select all to copy the whole text.") {
    this.#root = root;
    this.#excerptNote = excerptNote;
    const { area } = this;
    area.ariaLabel = root.dataset.label ?? "";
    area.placeholder = root.dataset.placeholder ?? "";
    area.readOnly = true;
    area.wrap = "off";
    // The text may hold Secrets, which a browser must neither store nor send to a spelling service.
    area.autocomplete = "off";
    area.spellcheck = false;
    area.autocapitalize = "off";
    area.addEventListener("scroll", () => this.#follow());
    area.addEventListener("copy", (event) => this.#copyWhole(event));
    this.#numbers.ariaHidden = "true";
    this.#footer.role = "status";
    root.classList.add("editor");
    root.append(element("div", "sheet", this.#mark, this.#numbers, area), this.#footer);
    this.show("");
  }

  get isAllSelected() {
    const { value, selectionStart, selectionEnd } = this.area;
    return selectionStart === 0 && selectionEnd === value.length;
  }

  /**
   * Shows a text, and stays at the place that the reader was looking at.
   * @param {string} text
   */
  show(text) {
    this.#text = text;
    this.isExcerpt = text.length > mostCharacters || lineAt(text, text.length) > mostLines;
    if (this.isExcerpt) {
      this.#showExcerpt(1);
    } else {
      this.#footer.textContent = "";
      this.#fill(text.replace(/\r\n?/g, "\n"), 1);
    }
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
    if (this.isExcerpt) {
      this.#showExcerpt(line);
    }
    const { area } = this;
    const lines = area.value.split("\n");
    const row = Math.min(line - this.#firstLine, lines.length - 1);
    const start = lines.slice(0, row).reduce((sum, text) => sum + text.length + 1, 0);
    area.setSelectionRange(start, start + lines[row].length);
    area.focus({ preventScroll: true });
    area.scrollTo(0, row * this.#lineHeight() - area.clientHeight / 3);
    this.#root.scrollIntoView({ block: "nearest" });
  }

  /**
   * Selects a range, and scrolls as little as it takes to show its start. A browser scrolls only for its own edits.
   * @param {number} start
   * @param {number} end
   */
  select(start, end) {
    const { area } = this;
    area.setSelectionRange(start, end);
    const above = area.value.slice(0, start).split("\n");
    const lineHeight = this.#lineHeight();
    // The characters of a monospace font are about 0.6 em wide.
    const characterWidth = 0.6 * parseFloat(getComputedStyle(area).fontSize);
    const top = (above.length - 1) * lineHeight;
    const left = above[above.length - 1].length * characterWidth;
    const margin = 2 * lineHeight;
    area.scrollTop = clamped(area.scrollTop, top + margin - area.clientHeight, top);
    area.scrollLeft = clamped(area.scrollLeft, left + margin - area.clientWidth, left - margin);
    if (document.activeElement === area) {
      this.#root.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {number} line The excerpt holds this line. */
  #showExcerpt(line) {
    const lines = this.#text.split(/\r\n?|\n/);
    const first = Math.max(Math.min(line, lines.length) - excerptLines / 2, 1);
    const shown = lines.slice(first - 1, first - 1 + excerptLines);
    const [from, to, total] = [first, first + shown.length - 1, lines.length].map((number) => number.toLocaleString("en"));
    const extent = shown.length < lines.length ? `Lines ${from} to ${to} of ${total} are shown.` : "Long lines are cut short.";
    this.#footer.textContent = `${extent} ${this.#excerptNote}`;
    this.#fill(shown.map((text) => clipped(text, excerptWidth)).join("\n"), first);
  }

  /**
   * @param {string} value
   * @param {number} firstLine
   */
  #fill(value, firstLine) {
    const { area } = this;
    // Setting the value that was just typed would end a composition, such as that of an accent.
    if (area.value !== value) {
      const { scrollLeft, scrollTop } = area;
      area.value = value;
      area.setSelectionRange(0, 0);
      area.scrollTo(scrollLeft, scrollTop);
    }
    this.#firstLine = firstLine;
    const numbers = value.split("\n").map((_, row) => firstLine + row).join("\n");
    if (this.#numbers.textContent !== numbers) {
      this.#numbers.textContent = numbers;
    }
    this.#follow();
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  /** Keeps the numbers and the mark beside their lines. */
  #follow() {
    const { scrollTop } = this.area;
    this.#numbers.style.translate = `0 ${-scrollTop}px`;
    const row = (this.#markedLine ?? 0) - this.#firstLine;
    this.#mark.hidden = row < 0;
    this.#mark.style.translate = `0 ${row * this.#lineHeight() - scrollTop}px`;
  }

  /**
   * Whoever selects all of an excerpt means the whole text.
   * @param {ClipboardEvent} event
   */
  #copyWhole(event) {
    if (this.isExcerpt && this.isAllSelected) {
      event.clipboardData?.setData("text/plain", this.#text);
      event.preventDefault();
    }
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamped(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
