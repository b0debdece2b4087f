// The playground's editors lose no text, whether it is short, long or attached.

import assert from "node:assert/strict";
import { configMap, enlarged, job, upsert } from "./job.js";
import { runIn } from "./visit.js";

/**
 * Returns ConfigMaps of seven lines each.
 * @param {number} count
 */
function configMaps(count, prefix = "n") {
  return Array.from({ length: count }, (_, i) => configMap(prefix + i)).join("---\n");
}

for (const [size, count] of Object.entries({ short: 1, long: 430, attached: 1000 })) {
  job(`undo and redo bring back each paste of ${size} text`, async (visit) => {
    const example = await visit.value("Manifests");
    const [first, second] = [configMaps(count, "first"), configMaps(count, "second")];
    await visit.pasteOver("Manifests", first);
    await visit.pasteOver("Manifests", second);
    for (const [key, text] of [
      ["Control+z", first], ["Control+z", example], ["Control+z", example],
      ["Control+Shift+z", first], ["Control+y", second], ["Control+y", second],
    ]) {
      await visit.field("Manifests").press(key);
      assert.ok(await visit.result() === text, `${key} gave another text`);
    }
    await visit.press("Clear manifests");
    assert.equal(await visit.result(), "");
    await visit.field("Manifests").press("Control+z");
    assert.ok(await visit.result() === second, "undo after Clear gave another text");
  });
}

job("typing after a paste of 3,000 lines goes to the end, and is undone line by line", async (visit) => {
  const { keyboard } = visit.page;
  const text = configMaps(430);
  await visit.pasteOver("Manifests", text);
  await keyboard.press("Control+Home");
  await keyboard.press("Control+End");
  await keyboard.type("# note\n# more");
  assert.ok(await visit.isCaretInView());
  assert.ok(await visit.result() === text + "# note\n# more", "the note is not at the end");
  for (const left of ["# note\n", "# note", ""]) {
    await visit.field("Manifests").press("Control+z");
    assert.equal((await visit.value("Manifests")).slice(text.length), left);
  }
  await keyboard.type("# other");
  await keyboard.press("Control+y");
  assert.equal((await visit.value("Manifests")).slice(text.length), "# other");
});

job("each editor undoes only its own changes", async (visit) => {
  const steps = await visit.value("Steps");
  for (const name of ["Steps", "Manifests"]) {
    await visit.field(name).press("Control+End");
    await visit.page.keyboard.type("# Typed.");
  }
  await visit.field("Steps").press("Control+z");
  await visit.field("Steps").press("Control+z");
  assert.equal(await visit.value("Steps"), steps);
  assert.match(await visit.value("Manifests"), /# Typed\.$/);

  // With the focus elsewhere, the key reaches the browser's own history.
  await visit.page.getByLabel("Plain YAML").press("Control+z");
  assert.match(await visit.value("Manifests"), /# Typed\.$/);
});

job("an attachment is read-only, but is run, compared, copied and downloaded whole", async (visit) => {
  const { page } = visit;
  const large = configMaps(20_000);
  await visit.fill({ Steps: upsert() });
  await visit.pasteOver("Manifests", large);
  assert.deepEqual(await visit.texts("#summary"), ["20,000 lines added, 20,000 removed"]);
  assert.match((await visit.texts("#manifests .footer")).join(), /^Lines 1 to 500 of 140,000 are shown. The text is too long to edit/);
  assert.equal(await page.locator(".diff tbody tr").count(), 500);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator(".diff tbody tr").count(), 1000);

  await visit.fill({ Steps: "- patch: {edits: [{selector: {name: n15000}, insert: {path: metadata.name, value: x}}]}" });
  assert.equal(await visit.follow("Manifests, line 105004"), "Manifests:   name: n15000");
  for (const key of ["x", "Enter", "Delete", "Control+x", "Control+v"]) {
    await page.keyboard.press(key);
  }
  await visit.fill({ Steps: upsert() });
  assert.ok(await visit.result() === enlarged(large), "the download is another text");
  assert.ok(runIn("sh", await visit.copy("krmctl")) === enlarged(large), "the command gave another result");

  await visit.choose("Result");
  await visit.field("Result").press("Control+a");
  await page.keyboard.press("Control+c");
  assert.ok(await visit.clipboard() === enlarged(large), "selecting all did not copy all");
});

job("nothing replaces typed text without a question", async (visit) => {
  const { page } = visit;
  await visit.fill({ Manifests: configMap(), Steps: upsert() });
  await visit.field("Manifests").click();
  visit.agrees = false;
  const open = () => page.locator("#manifests-file").setInputFiles({ name: "b.yaml", mimeType: "text/plain", buffer: Buffer.from(configMap("b")) });
  for (const [act, question] of /** @type {[() => Promise<unknown>, string][]} */ ([
    [() => page.evaluate(() => location.reload()), "beforeunload"],
    [() => page.evaluate(() => history.back()), "beforeunload"],
    [open, "Replace your manifests with b.yaml?"],
    [() => visit.drop("Manifests", "c.yaml", configMap("c")), "Replace your manifests with c.yaml?"],
    [() => visit.drop("Steps", "d.yaml", "- sort: {}"), "Replace your steps with d.yaml?"],
    [() => visit.press("Clear steps"), "Clear your steps?"],
    [() => page.getByLabel("Examples").selectOption({ index: 1 }), "Replace what you have written with the example?"],
  ])) {
    assert.equal(await visit.asked(act), question);
    assert.deepEqual([await visit.value("Manifests"), await visit.value("Steps")], [configMap(), upsert()]);
  }

  visit.agrees = true;
  await visit.drop("Manifests", "c.yaml", configMap("c"));
  await page.getByText("c.yaml").waitFor();
  assert.equal(await visit.result(), enlarged(configMap("c")));
  await visit.field("Manifests").press("Control+z");
  assert.equal(await visit.value("Manifests"), configMap());
});

job("a file that is opened on a fresh page downloads unchanged", async (visit) => {
  const steps = await visit.value("Steps");
  const content = Buffer.from("\ufeff" + configMap());
  await visit.open("mine.yaml", content);
  assert.deepEqual(await visit.download(), { name: "mine.yaml", content });
  assert.deepEqual(visit.questions, []);
  await visit.field("Steps").press("Control+z");
  assert.equal(await visit.value("Steps"), steps);
});

job("a text that is pasted over a file is a new document", async (visit) => {
  const content = Buffer.from("\ufeff" + configMap().replaceAll("\n", "\r\n"), "utf16le");
  await visit.open("windows.yaml", content);
  await visit.pasteOver("Manifests", configMap("b"));
  assert.deepEqual(await visit.texts("#manifests-about"), [""]);
  assert.deepEqual(await visit.download(), { name: "result.yaml", content: Buffer.from(configMap("b")) });
  await visit.field("Manifests").press("Control+z");
  assert.deepEqual(await visit.download(), { name: "windows.yaml", content });
});

job("Enter at the end of the view scrolls to the new line", async (visit) => {
  await visit.field("Manifests").press("Control+End");
  for (let i = 0; i < 3; i++) {
    await visit.page.keyboard.press("Enter");
    assert.ok(await visit.isCaretInView());
  }
});

job("a link scrolls to its line at 380 px", async (visit) => {
  await visit.page.setViewportSize({ width: 380, height: 500 });
  await visit.fill({ Manifests: configMaps(20), Steps: upsert() });
  for (const link of ["Go to line 6 in Manifests", "Go to line 139 in Manifests", "line 1", "Go to line 139 in Result"]) {
    await visit.press(link);
    assert.ok(await visit.isCaretInView(), link);
  }
});
