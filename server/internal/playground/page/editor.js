// Edits a text, and keeps its line ends. A text that is too long to edit is an attachment, which can only be replaced whole.

import { UndoHistory } from "./history.js";
import { withLineEnds } from "./lines.js";
import { TextView } from "./view.js";

/** @import { Draft, State } from "./history.js" */

const keystrokes = ["insertText", "insertCompositionText", "deleteContentBackward", "deleteContentForward"];

export class Editor {
  /** @type {Draft} */
  draft;
  view;
  #area;
  #onChange;
  #history = new UndoHistory();
  /** The selection that the browser's next edit replaces. */
  #selection = { start: 0, end: 0, isAll: false };

  /**
   * @param {HTMLElement} root
   * @param {Draft} draft
   * @param {(isNewDocument: boolean) => void} onChange
   */
  constructor(root, draft, onChange) {
    this.view = new TextView(root, "The text is too long to edit, but all of it is used.");
    this.draft = draft;
    this.#onChange = onChange;
    this.#area = this.view.area;
    this.#area.addEventListener("keydown", (event) => this.#takeKey(event));
    this.#area.addEventListener("beforeinput", (event) => this.#prepareInput(event));
    this.#area.addEventListener("input", (event) => this.#takeInput(event));
    this.#area.addEventListener("paste", (event) => this.#takePaste(event));
    this.#show(draft);
  }

  /**
   * Puts another document in the editor. Undo brings back the one before.
   * @param {Draft} draft
   */
  load(draft) {
    this.#noteSelection();
    this.#commit({ draft, start: 0, end: 0 }, true);
    this.view.select(0, 0);
  }

  /**
   * Changes the text as if the user had.
   * @param {string} value The new text, with line feeds.
   */
  rewrite(value) {
    this.#noteSelection();
    this.#selection.isAll = false;
    this.#edit(value, 0);
  }

  #noteSelection() {
    this.#selection = { start: this.#area.selectionStart, end: this.#area.selectionEnd, isAll: this.view.isAllSelected };
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    // AltGr counts as Ctrl and Alt on Windows, and types a letter.
    if (event.isComposing || event.altKey) {
      return;
    }
    const letter = event.ctrlKey || event.metaKey ? letterOf(event) : "";
    if (letter === "z" || (letter === "y" && event.ctrlKey)) {
      event.preventDefault();
      const isUndo = letter === "z" && !event.shiftKey;
      this.#restore(isUndo ? this.#history.undo() : this.#history.redo());
    } else if (event.key === "Enter" && letter === "" && !this.#area.readOnly) {
      event.preventDefault();
      this.#startLine();
    }
  }

  /** @param {InputEvent} event */
  #prepareInput(event) {
    if (!event.inputType.startsWith("history")) {
      this.#noteSelection();
      return;
    }
    // This is Undo or Redo from a menu. The browser sends it to the field that was edited last, wherever the focus is.
    event.preventDefault();
    if (document.activeElement === this.#area) {
      this.#restore(event.inputType === "historyUndo" ? this.#history.undo() : this.#history.redo());
    }
  }

  /** @param {Event} event */
  #takeInput(event) {
    const type = event instanceof InputEvent ? event.inputType : "";
    this.#edit(this.#area.value, this.#area.selectionEnd, keystrokes.includes(type) ? type : undefined);
  }

  /**
   * A paste goes past the textarea, which would freeze on a long one.
   * @param {ClipboardEvent} event
   */
  #takePaste(event) {
    event.preventDefault();
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (pasted !== "" && (!this.view.isExcerpt || this.view.isAllSelected)) {
      this.#insert(pasted.replace(/\r\n?/g, "\n"));
    }
  }

  /** Starts a new line as far in as the one above. Tab is left alone, so that the keyboard can leave the editor. */
  #startLine() {
    const above = this.#area.value.slice(0, this.#area.selectionStart);
    const line = above.slice(above.lastIndexOf("\n") + 1);
    this.#insert("\n" + " ".repeat(line.search(/[^ ]|$/)));
  }

  /** @param {string} text It takes the place of the selection. */
  #insert(text) {
    this.#noteSelection();
    const { start, end } = this.#selection;
    const { value } = this.#area;
    this.#edit(value.slice(0, start) + text + value.slice(end), start + text.length);
    const caret = this.view.isExcerpt ? 0 : start + text.length;
    this.view.select(caret, caret);
  }

  /**
   * What replaces all of a text is a new document, with none of the old one's name, encoding or line ends.
   * @param {string} value The new text, with line feeds.
   * @param {number} caret
   * @param {string} [keystroke]
   */
  #edit(value, caret, keystroke) {
    const isNewDocument = this.#selection.isAll;
    /** @type {Draft} */
    const draft = isNewDocument
      ? { text: value, author: "user" }
      : { text: withLineEnds(this.draft.text, value), author: "user", origin: this.draft.origin };
    this.#commit({ draft, start: caret, end: caret }, isNewDocument, keystroke);
  }

  /**
   * @param {State} after
   * @param {boolean} isNewDocument
   * @param {string} [keystroke]
   */
  #commit(after, isNewDocument, keystroke) {
    const { start, end } = this.#selection;
    this.#history.record({ before: { draft: this.draft, start, end }, after, keystroke });
    this.#show(after.draft);
    this.#onChange(isNewDocument);
  }

  /** @param {State | undefined} state */
  #restore(state) {
    if (state) {
      this.#show(state.draft);
      this.view.select(state.start, state.end);
      this.#onChange(false);
    }
  }

  /** @param {Draft} draft */
  #show(draft) {
    this.draft = draft;
    this.view.show(draft.text);
    this.#area.readOnly = this.view.isExcerpt;
  }
}

/**
 * Returns the letter of a shortcut. On a keyboard without Latin letters, the key's place tells it.
 * @param {KeyboardEvent} event
 */
function letterOf({ key, code }) {
  const letter = /^[ -~]$/.test(key) ? key : code.replace(/^Key/, "");
  return letter.toLowerCase();
}
