// The form that asks for a token.

import { byId } from "./dom.js";

/** @import { Api } from "./api.js" */

export class TokenForm {
  #api;
  #form = byId("token-form", HTMLFormElement);
  #field = byId("token", HTMLInputElement);
  #help = byId("token-help", HTMLElement);

  /**
   * @param {Api} api
   * @param {() => void} onToken
   */
  constructor(api, onToken) {
    this.#api = api;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      api.useToken(this.#field.value.trim());
      this.#field.value = "";
      this.#help.textContent = "";
      onToken();
    });
  }

  ask() {
    this.#help.textContent =
      this.#api.hasToken ? "The server refused that token." : "It stays in this page's memory, until you close or reload the page.";
    this.#form.hidden = false;
    // A refusal can come in the middle of a word, whose rest must not land in this field.
    if (document.activeElement === document.body) {
      this.#field.focus();
    }
  }

  /** The form stays until the server has taken a token, so that a second try cannot land in an editor. */
  close() {
    this.#form.hidden = true;
  }
}
