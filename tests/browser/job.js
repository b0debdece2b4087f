// What the test files share: a browser, a way to declare a test in it, and small texts to work on.

import { after, test } from "node:test";
import { launch, setting, visiting } from "./visit.js";

/** @import { Visit } from "./visit.js" */

const browser = await launch();
after(() => browser.close());

/**
 * @param {string} name
 * @param {(visit: Visit) => Promise<void>} steps
 */
export function job(name, steps, url = setting("OPEN_URL")) {
  test(name, () => visiting(browser, url, steps));
}

export const configMap = (name = "a") => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  size: small # é😀\n`;
export const upsert = (path = "data.size", value = "large") => `- patch:\n    edits:\n      - upsert: {path: ${path}, value: ${value}}\n`;
export const enlarged = (/** @type {string} */ text) => text.replaceAll("size: small", "size: large");
