// The fields of Get.

import { byId } from "./dom.js";

const ids = ["path", "kind", "name", "namespace", "labels", "where"];

export class Query {
  /** Whether the user has changed the example's query. */
  isUnsaved = false;
  #fields = ids.map((id) => byId(id, HTMLInputElement));

  /** @param {() => void} onChange */
  constructor(onChange) {
    byId("query", HTMLElement).addEventListener("input", () => {
      this.isUnsaved = true;
      onChange();
    });
  }

  /** @param {string} path */
  showExample(path) {
    for (const field of this.#fields) {
      field.value = field.id === "path" ? path : "";
    }
    this.isUnsaved = false;
  }

  read() {
    const [path, kind, name, namespace, labels, where] = this.#fields.map((field) => field.value.trim());
    return { path, selector: { kind, name, namespace, labels, where } };
  }
}
