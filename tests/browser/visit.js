// Uses the playground as a person would, and notes whatever a page must never do.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

/**
 * Returns a variable that tests/e2e sets.
 * @param {string} name
 */
export function setting(name) {
  const value = process.env[name];
  assert.ok(value, `${name} is not set; run these tests with make e2e, which needs chromium`);
  return value;
}

export function launch() {
  return chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"] });
}

/**
 * Runs a command as if it were typed into a shell, and returns its output.
 * @param {string} shell
 * @param {string} command
 * @param {Record<string, string>} [variables]
 */
export function runIn(shell, command, variables) {
  return execFileSync(shell, { input: command + "\n", env: { ...process.env, ...variables }, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

/**
 * Opens the playground for one job, which fails on a violation of the policy, an error in the console or an outside request.
 * @param {Browser} browser
 * @param {string} url
 * @param {(visit: Visit) => Promise<void>} job
 */
export async function visiting(browser, url, job) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    // Chromium logs each call that fails, and the page shows those itself.
    const isFailedCall = message.location().url.startsWith(url + "v1/");
    if (["error", "warning"].includes(message.type()) && !isFailedCall) {
      faults.push(message.text());
    }
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) {
      faults.push(`a request for ${request.url()}`);
    }
  });
  await page.addInitScript(() => addEventListener("securitypolicyviolation", (event) => console.error(`violated ${event.violatedDirective}`)));
  try {
    await page.goto(url);
    const visit = new Visit(page);
    await visit.answered();
    await job(visit);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export class Visit {
  /** @type {string[]} The questions that the page has asked. */
  questions = [];
  /** The answer to them. */
  agrees = true;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.on("dialog", (dialog) => {
      this.questions.push(dialog.message() || dialog.type());
      void (this.agrees ? dialog.accept() : dialog.dismiss());
    });
  }

  async answered() {
    await this.page.locator("#answer[aria-busy=false]").waitFor();
  }

  /** @param {string} name */
  field(name) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** @param {Record<string, string>} texts The text for each field, by its label. */
  async fill(texts) {
    for (const [name, text] of Object.entries(texts)) {
      await this.field(name).fill(text);
    }
    await this.answered();
  }

  /** @param {string} name */
  value(name) {
    return this.field(name).inputValue();
  }

  /**
   * Selects all of a field, and pastes a text over it.
   * @param {string} name
   * @param {string} text
   */
  async pasteOver(name, text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.field(name).press("Control+a");
    await this.page.keyboard.press("Control+v");
    await this.answered();
  }

  /**
   * Drops a file on an editor.
   * @param {string} editor
   * @param {string} name
   * @param {string} text
   */
  async drop(editor, name, text) {
    const dataTransfer = await this.page.evaluateHandle(([fileName, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], fileName));
      return transfer;
    }, [name, text]);
    await this.field(editor).dispatchEvent("drop", { dataTransfer });
  }

  /**
   * Does something that makes the page ask, and returns the question.
   * @param {() => Promise<unknown>} act
   */
  async asked(act) {
    await Promise.all([this.page.waitForEvent("dialog"), act()]);
    return this.questions.at(-1);
  }

  /** Tells whether the line of the caret can be seen, in its editor and in the window. */
  isCaretInView() {
    return this.page.locator("textarea:focus").evaluate((/** @type {HTMLTextAreaElement} */ area) => {
      const { lineHeight, paddingTop } = getComputedStyle(area);
      const row = area.value.slice(0, area.selectionStart).split("\n").length - 1;
      const frame = area.getBoundingClientRect().top;
      const top = frame + parseFloat(paddingTop) + row * parseFloat(lineHeight) - area.scrollTop;
      return top >= Math.max(frame, 0) && top + parseFloat(lineHeight) <= Math.min(frame + area.clientHeight, innerHeight);
    });
  }

  /** @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {string} name */
  async addSnippet(name) {
    await this.press("Add a step or an action");
    await this.press(name);
    await this.answered();
  }

  /** @param {string} name */
  async choose(name) {
    await this.page.getByRole("radio", { name }).check();
    await this.answered();
  }

  /**
   * Opens a file, and waits until the page has taken or refused it.
   * @param {string} name
   * @param {Buffer} buffer
   */
  async open(name, buffer, button = "Open manifests") {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(button)]);
    await chooser.setFiles({ name, buffer, mimeType: "application/yaml" });
    await this.page.locator(".about", { hasText: name }).waitFor();
    await this.answered();
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Download")]);
    return { name: download.suggestedFilename(), content: await readFile(await download.path()) };
  }

  async result() {
    return (await this.download()).content.toString();
  }

  /** @param {"curl" | "krmctl"} program */
  async copy(program) {
    await this.press(`Copy as ${program}`);
    await this.page.getByText(`Copied the ${program} command.`).waitFor();
    return this.clipboard();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /**
   * Returns the rows of a table, with a bar between the cells.
   * @param {string} selector
   */
  rows(selector) {
    return this.page.locator(selector).evaluateAll((rows) => rows.map((row) => Array.from(row.children, (cell) => cell.textContent).join("|")));
  }

  /**
   * Presses a link to a line, and returns the label and the selected text of the editor that then has the focus.
   * @param {string} link
   */
  async follow(link) {
    await this.press(link);
    return this.page.locator("textarea:focus").evaluate((/** @type {HTMLTextAreaElement} */ area) =>
      `${area.ariaLabel}: ${area.value.slice(area.selectionStart, area.selectionEnd)}`);
  }
}
