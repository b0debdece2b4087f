// An editor whose text may come from a file, with the controls that replace that text.

import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { byteOrderMark, openFile } from "./file.js";
import { usualLineEnd } from "./lines.js";

export class Source {
  #id;
  #about;

  /**
   * @param {"manifests" | "steps"} id The id of the editor, with which the ids of its controls begin.
   * @param {string} example The text that it starts with.
   * @param {(isNewDocument: boolean) => void} onChange
   */
  constructor(id, example, onChange) {
    this.#id = id;
    this.#about = byId(`${id}-about`, HTMLElement);
    const root = byId(id, HTMLElement);
    this.editor = new Editor(root, { text: example, author: "example" }, (isNewDocument) => {
      this.#describe();
      onChange(isNewDocument);
    });

    byId(`${id}-clear`, HTMLButtonElement).addEventListener("click", () => this.#clear());
    const picker = byId(`${id}-file`, HTMLInputElement);
    byId(`${id}-open`, HTMLButtonElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      void this.#open([...(picker.files ?? [])]);
      // Otherwise picking the same file again would not count as a change.
      picker.value = "";
    });
    root.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
      }
    });
    root.addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) {
        event.preventDefault();
        void this.#open([...event.dataTransfer.files]);
      }
    });
  }

  /** The text as its file has it, with the byte order mark that the editor leaves out. */
  get exactText() {
    const { text, origin } = this.editor.draft;
    return (origin?.hasMark ? byteOrderMark : "") + text;
  }

  get isExample() {
    return this.editor.draft.author === "example";
  }

  /** Whether it holds text that is in no file and no example. */
  get isUnsaved() {
    const { text, author } = this.editor.draft;
    return author === "user" && text.trim() !== "";
  }

  /** @param {string} text */
  sayFailure(text) {
    this.#about.classList.add("failure");
    this.#about.textContent = text;
  }

  #describe() {
    const { text, origin } = this.editor.draft;
    const encoding = origin?.encoding === "UTF-8" ? origin.hasMark && "UTF-8 with BOM" : origin?.encoding;
    const description = [origin?.name, encoding, usualLineEnd(text) === "\r\n" && "CRLF"].filter(Boolean).join(" · ");
    this.#about.classList.remove("failure");
    // A screen reader would repeat it at each keystroke.
    if (this.#about.textContent !== description) {
      this.#about.textContent = description;
    }
  }

  #clear() {
    if (!this.isUnsaved || confirm(`Clear your ${this.#id}?`)) {
      this.editor.load({ text: "", author: "user" });
      this.editor.view.area.focus();
    }
  }

  /** @param {File[]} files */
  async #open([file, ...others]) {
    if (!file) {
      return;
    }
    if (others.length > 0) {
      this.sayFailure("Open one file at a time. krmctl takes whole folders.");
      return;
    }
    try {
      const { text, origin } = await openFile(file);
      if (!this.isUnsaved || confirm(`Replace your ${this.#id} with ${file.name}?`)) {
        this.editor.load({ text, author: "file", origin });
      }
    } catch (error) {
      this.sayFailure(`${file.name} was not opened: ${error instanceof Error ? error.message : error}`);
    }
  }
}
