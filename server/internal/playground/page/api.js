// Calls krmd's REST API.

/**
 * The parts of the answers that the page reads.
 * @typedef {{code: string, message: string, step?: number, edit?: number, resource?: string, line?: number}} Finding
 * @typedef {{matched: number, changed: number}} Outcome
 * @typedef {{resourceList: string, diff: string, outcomes: Outcome[], findings: Finding[]}} RunAnswer
 * @typedef {{kind: string, name: string, namespace: string}} Resource
 * @typedef {{resource: Resource, line: number, path: string, json: string}} Match `json` is the value as the server spelled it.
 * @typedef {{matches: Match[], findings: Finding[]}} GetAnswer
 * @typedef {Record<string, string | undefined>} Metadata
 * @typedef {{message?: string, details?: {reason?: string, metadata?: Metadata}[]}} Status
 */

/**
 * @typedef {object} Facts What is known of a problem.
 * @property {string} [resource]
 * @property {number} [line] Its line in the manifests.
 * @property {number} [stepsLine] Its line in the steps.
 * @property {number} [step]
 * @property {number} [edit]
 * @property {string} [code] The code of the finding behind a refusal.
 * @property {boolean} [mayPass] Whether the same call may succeed later.
 */

/** A call that failed, or something that keeps the page from making one. */
export class Problem extends Error {
  /**
   * @param {string} reason The API's reason, or "" if it gave none.
   * @param {string} cause
   * @param {Facts} facts
   */
  constructor(reason, cause, facts = {}) {
    super(cause);
    this.reason = reason;
    this.facts = facts;
  }
}

export class Api {
  /** The token is held here and nowhere else, so it goes with the page. */
  #token = "";

  /** Whether the server has ever refused a call for its credentials. */
  needsToken = false;

  /** @param {string} token */
  useToken(token) {
    // A header holds bytes, and fetch takes one character for each.
    this.#token = Array.from(new TextEncoder().encode(token), (byte) => String.fromCharCode(byte)).join("");
  }

  get hasToken() {
    return this.#token !== "";
  }

  /**
   * The address is relative to the page, so that a proxy may serve krmd under a prefix.
   * @param {"run" | "get"} route
   */
  url(route) {
    return new URL(`v1/${route}`, location.origin + location.pathname).href;
  }

  /**
   * @param {string} request
   * @param {AbortSignal} signal
   * @returns {Promise<RunAnswer>}
   */
  async run(request, signal) {
    return JSON.parse(await this.#post("run", request, signal));
  }

  /**
   * @param {string} request
   * @param {AbortSignal} signal
   * @returns {Promise<GetAnswer>}
   */
  async get(request, signal) {
    const text = await this.#post("get", request, signal);
    /** @type {GetAnswer} */
    const answer = JSON.parse(text);
    valuesAsSpelled(text).forEach((json, i) => {
      answer.matches[i].json = json;
    });
    return answer;
  }

  /**
   * @param {"run" | "get"} route
   * @param {string} body
   * @param {AbortSignal} signal
   */
  async #post(route, body, signal) {
    /** @type {Record<string, string>} */
    const headers = { "Content-Type": "application/json" };
    if (this.hasToken) {
      headers.Authorization = `Bearer ${this.#token}`;
    }
    let response, text;
    try {
      response = await fetch(this.url(route), { method: "POST", headers, body, signal });
      text = await response.text();
    } catch {
      signal.throwIfAborted();
      throw new Problem("", "krmd cannot be reached.", { mayPass: true });
    }
    if (response.status === 401) {
      this.needsToken = true;
    }
    if (response.headers.get("Content-Type") !== "application/json") {
      throw new Problem("", `Something other than krmd answered, with HTTP ${response.status}.`, { mayPass: true });
    }
    if (!response.ok) {
      throw problemOf(JSON.parse(text), response.status);
    }
    return text;
  }
}

/**
 * @param {Status} status
 * @param {number} httpStatus
 */
function problemOf(status, httpStatus) {
  const info = status.details?.find((detail) => detail.reason);
  const metadata = info?.metadata ?? {};
  const number = (/** @type {string | undefined} */ digits) => (digits === undefined ? undefined : Number(digits));
  return new Problem(info?.reason ?? "", metadata.cause ?? status.message ?? `The answer was HTTP ${httpStatus}.`, {
    resource: metadata.resource,
    line: number(metadata.line),
    step: number(metadata.step),
    edit: number(metadata.edit),
    code: metadata.code,
    mayPass: httpStatus >= 500,
  });
}

/**
 * Returns the text of each match's value in an answer to Get. JSON.parse would round
 * large integers, drop the zero of 1.10, and move keys such as "80" to the front.
 * @param {string} answer
 */
function valuesAsSpelled(answer) {
  // A match is an object, in a list, in the answer's object.
  const depthOfMatch = 3;
  const key = '"value":';
  const values = [];
  let depth = 0;
  let start = -1;
  for (let i = 0; i < answer.length; i++) {
    const character = answer[i];
    if (start >= 0 && depth === depthOfMatch && (character === "," || character === "}")) {
      values.push(answer.slice(start, i));
      start = -1;
    }
    if (character === '"') {
      if (depth === depthOfMatch && answer.startsWith(key, i)) {
        start = i + key.length;
      }
      i = closingQuote(answer, i);
    } else if (character === "{" || character === "[") {
      depth++;
    } else if (character === "}" || character === "]") {
      depth--;
    }
  }
  return values;
}

/**
 * @param {string} json
 * @param {number} opening
 */
function closingQuote(json, opening) {
  let i = opening + 1;
  while (json[i] !== '"') {
    i += json[i] === "\\" ? 2 : 1;
  }
  return i;
}
