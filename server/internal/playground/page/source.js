// An editor whose text may come from a file.

import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { byteOrderMark, openFile } from "./file.js";

/** @import { Origin } from "./file.js" */

export class Source {
  /** @type {Origin | undefined} */
  origin;
  /** Whether the text is the user's own, and not an example's. */
  isOwn = false;
  #about;
  #onLoad;

  /**
   * @param {string} id The id of the editor, with which the ids of its controls begin.
   * @param {() => void} onEdit
   * @param {() => void} onLoad
   */
  constructor(id, onEdit, onLoad) {
    this.#about = byId(`${id}-about`, HTMLElement);
    this.#onLoad = onLoad;
    const root = byId(id, HTMLElement);
    this.editor = new Editor(root, () => {
      this.isOwn = true;
      onEdit();
    });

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
    return (this.origin?.hasMark ? byteOrderMark : "") + this.editor.text;
  }

  /**
   * @param {string} text
   * @param {Origin} [origin]
   */
  load(text, origin) {
    this.editor.text = text;
    this.origin = origin;
    this.isOwn = origin !== undefined;
    const encoding = origin?.encoding === "UTF-8" ? origin.hasMark && "UTF-8 with BOM" : origin?.encoding;
    this.#say([origin?.name, encoding, this.editor.lineEnd === "\r\n" && "CRLF"].filter(Boolean).join(" · "), false);
    this.#onLoad();
  }

  /** @param {File[]} files */
  async #open(files) {
    if (files.length > 1) {
      this.#say("Open one file at a time. krmctl takes whole folders.", true);
    } else if (files.length === 1) {
      try {
        const { text, origin } = await openFile(files[0]);
        this.load(text, origin);
      } catch (error) {
        this.#say(`${files[0].name} was not opened: ${error instanceof Error ? error.message : error}`, true);
      }
    }
  }

  /**
   * @param {string} text
   * @param {boolean} isFailure
   */
  #say(text, isFailure) {
    this.#about.classList.toggle("failure", isFailure);
    this.#about.textContent = text;
  }
}
