// Spells a call as a request, and as commands for a POSIX shell.

/**
 * @typedef {{text: string, plain: boolean}} Input
 * @typedef {{kind: string, name: string, namespace: string, labels: string, where: string}} Selector
 * @typedef {{route: "run", input: Input, pipeline: string, allowed: string[]}} RunCall `pipeline` is the text of a pipeline file.
 * @typedef {{route: "get", input: Input, path: string, selector: Selector}} GetCall
 * @typedef {RunCall | GetCall} Call
 */

/** These are lost in a paste or act on a terminal, so no command holds them as they are. The line feed is not among them. */
const unprintable = /[^\P{C}\n]|[\u2028\u2029]/gu;

/**
 * Returns a call's JSON request.
 * @param {Call} call
 */
export function requestOf(call, { diff = false } = {}) {
  const own = call.route === "run"
    ? { pipeline: call.pipeline, allow: call.allowed }
    : { path: call.path, selector: selectorOf(call.selector) };
  const request = { ...own, plain: call.input.plain, diff, resourceList: call.input.text };
  return JSON.stringify(request, withoutDefaults, 2);
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function withoutDefaults(key, value) {
  const isDefault = value === false || value === "" || (Array.isArray(value) && value.length === 0);
  // An empty text is an input all the same.
  return isDefault && key !== "resourceList" ? undefined : value;
}

/**
 * Several kinds are given with commas, as they are to krmctl.
 * @param {Selector} selector
 */
function selectorOf({ kind, ...others }) {
  const kinds = kind.includes(",") ? { kinds: kind.replaceAll(" ", "").split(",") } : { kind };
  return { ...kinds, ...others };
}

/**
 * @param {Call} call
 * @param {string} url
 * @param {boolean} needsToken The command then reads the token from a variable.
 */
export function curlCommand(call, url, needsToken) {
  const words = ["curl -sS --globoff", word(url), "-H 'Content-Type: application/json'"];
  if (needsToken) {
    words.push('-H "Authorization: Bearer ${KRMD_TOKEN:?set it to your token}"');
  }
  return `${printing(requestOf(call))} | ${words.join(" ")} --data-binary @-`;
}

/** @param {Call} call */
export function krmctlCommand(call) {
  const input = printing(call.input.text);
  const plain = call.input.plain ? ["--plain"] : [];
  if (call.route === "run") {
    const allow = call.allowed.map((code) => `--allow ${word(code)}`);
    // The manifests take standard input, so the pipeline comes through another descriptor. No file is left behind.
    const run = ["krmctl run", ...plain, ...allow, "-f /dev/fd/3"].join(" ");
    return `${printing(call.pipeline)} | {\n${input} | ${run}\n} 3<&0`;
  }
  const given = Object.entries(call.selector).filter(([, value]) => value !== "");
  const flags = given.map(([name, value]) => `--${name} ${word(value)}`);
  return `${input} | ${["krmctl get -o table", ...plain, ...flags, "--", word(call.path)].join(" ")}`;
}

/**
 * Returns a command that prints exactly this text. A here-document could not, since it always ends with a line break.
 * printf is built into the shell, so the system's limit on the length of arguments does not apply.
 * @param {string} text
 */
function printing(text) {
  if (text.search(unprintable) < 0) {
    return `printf %s ${quoted(text)}`;
  }
  return `printf %b ${quoted(text.replaceAll("\\", "\\\\").replace(unprintable, escaped))}`;
}

/**
 * Returns a text of one line as one argument.
 * @param {string} text
 */
function word(text) {
  return text.search(unprintable) < 0 ? quoted(text) : `"$(${printing(text)})"`;
}

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Spells a character for printf's %b.
 * @param {string} character
 */
function escaped(character) {
  if (character === "\r") {
    return "\\r";
  }
  return Array.from(new TextEncoder().encode(character), (byte) => "\\0" + byte.toString(8).padStart(3, "0")).join("");
}
