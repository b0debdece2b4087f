// The playground's main jobs, in Chromium and against a real krmd.

import assert from "node:assert/strict";
import { configMap, enlarged, job, upsert } from "./job.js";
import { runIn, setting } from "./visit.js";

job("typing shows the diff, the result, the counts and the findings", async (visit) => {
  await visit.fill({ Manifests: configMap(), Steps: upsert() + "- filter: {delete: {kind: Pod}}\n" });
  assert.deepEqual(await visit.rows(".removed, .added"), ["6||-|  size: small # é😀", "|6|+|  size: large # é😀"]);
  assert.deepEqual(await visit.texts("#diff mark"), ["small", "large"]);
  const colours = await visit.page.locator(".diff tbody tr").evaluateAll((rows) => rows.map((row) => getComputedStyle(row).backgroundColor));
  assert.equal(new Set(colours).size, 3);
  assert.deepEqual(await visit.rows(".outcomes tbody tr"), ["patch line 1|1|1", "filter line 4|0|0"]);
  assert.deepEqual(await visit.texts("#report strong"), ["NO_MATCH"]);
  assert.equal(await visit.follow("Steps, line 4"), "Steps: - filter: {delete: {kind: Pod}}");
  assert.deepEqual(await visit.texts("#manifests .numbers"), ["1\n2\n3\n4\n5\n6\n7"]);
  await visit.choose("Result");
  assert.equal(await visit.field("Result").inputValue(), enlarged(configMap()));
});

job("the diff masks a Secret and keeps its line numbers", async (visit) => {
  await visit.fill({ Manifests: "apiVersion: v1\nkind: Secret\ntype: Opaque\n", Steps: upsert("stringData.word", "swordfish") });
  assert.deepEqual(await visit.rows(".diff tbody tr"),
    ["1|1||apiVersion: v1", "2|2||kind: Secret", "3|3||type: Opaque", "|4|+|stringData:", "|5|+|  word: ***"]);
});

job("an error leads to its lines", async (visit) => {
  await visit.fill({ Manifests: configMap(), Steps: upsert() + "      - insert: {path: data.size, value: x}\n" });
  assert.deepEqual(await visit.texts("#problem strong"), ["KEY_EXISTS"]);
  assert.equal(await visit.follow("Manifests, line 6"), "Manifests:   size: small # é😀");
  assert.equal(await visit.follow("Steps, line 4"), "Steps:       - insert: {path: data.size, value: x}");
  assert.ok(await visit.page.getByRole("button", { name: "Download" }).isDisabled());

  const header = "# A file.\n---\napiVersion: krmd/v1\nkind: Pipeline\nsteps:\n";
  for (const mistake of ["      - upsrt: {}", "      - reject: {path: 'a['}", "      - {reject: {path: a}, reject: {path: b}}", "- sort: {order: x}", "- a: b: c"]) {
    await visit.fill({ Steps: `${upsert()}${mistake}\n` });
    assert.equal(await visit.follow("Steps, line 4"), `Steps: ${mistake}`);
    await visit.fill({ Steps: `${header}${upsert()}${mistake}\n` });
    assert.equal(await visit.follow("Steps, line 9"), `Steps: ${mistake}`);
  }
  await visit.fill({ Steps: `${upsert()}---\n- sort: {}\n` });
  assert.equal(await visit.follow("Steps, line 5"), "Steps: - sort: {}");

  await visit.fill({ Manifests: configMap() + "  a: b: c\n", Steps: upsert() });
  assert.equal(await visit.follow("Manifests, line 7"), "Manifests:   a: b: c");
  await visit.fill({ Manifests: configMap() });
  assert.deepEqual(await visit.texts("#problem"), [""]);
});

job("digits and key order survive, in steps and in Get", async (visit) => {
  const value = '{"b":12345678901234567890123,"80":1.10,"value":"},\\"value\\":"}';
  await visit.fill({ Manifests: configMap() + "---\n" + configMap("b"), Steps: "---\n" + upsert("spec", value) });
  const result = await visit.result();
  assert.match(result, /spec:\n {2}b: 12345678901234567890123\n {2}"80": 1\.10\n/);
  await visit.choose("Get");
  await visit.fill({ Manifests: result, Path: "spec" });
  assert.deepEqual(await visit.texts(".matches .value"), [value, value]);
  await visit.fill({ Path: "..size", Name: "b" });
  assert.deepEqual(await visit.texts(".matches .path"), ["data.size"]);
  assert.equal(await visit.follow("line 17"), "Manifests:   size: small # é😀");
  await visit.fill({ Path: "a[" });
  assert.deepEqual(await visit.texts("#problem strong"), ["INVALID_PATH"]);
});

job("markup in names and values stays text", async (visit) => {
  const markup = "<img src=x onerror=alert(1)><b>&amp;";
  const isText = async (/** @type {string} */ selector) => {
    assert.ok((await visit.texts(selector)).join().includes(markup), `${selector} lacks the text`);
    assert.equal(await visit.page.locator("img, b").count(), 0);
  };
  await visit.open(markup + ".yaml", Buffer.from(configMap(markup) + `  ${markup}: ${markup}\n`));
  await isText("#manifests-about");
  await visit.fill({ Steps: upsert("data.size", markup) + upsert(`'"${markup}"'`) });
  await isText("#diff .added");
  await isText("#report .remark");
  await visit.fill({ Steps: upsert(`'data."${markup}".x'`) });
  await isText("#problem .heading");
  await isText("#problem p");
  await visit.choose("Get");
  await visit.fill({ Path: "data.*" });
  for (const part of [".matches td div", ".matches .path", ".matches .value"]) {
    await isText(part);
  }
});

job("a file downloads as it was saved, also after an edit", async (visit) => {
  const crlf = (/** @type {string} */ text) => text.replaceAll("\n", "\r\n");
  /** @type {Record<string, (text: string) => Buffer>} */
  const ways = {
    "crlf.yaml": (text) => Buffer.from(crlf(text)),
    "bom.yaml": (text) => Buffer.from("\ufeff" + text),
    "little.yaml": (text) => Buffer.from("\ufeff" + crlf(text), "utf16le"),
    "big.yaml": (text) => Buffer.from("\ufeff" + text, "utf16le").swap16(),
    "unended.yaml": (text) => Buffer.from(crlf(text.trimEnd())),
    "mixed.yaml": (text) => Buffer.from(text.replace("ConfigMap\n", "ConfigMap\r\n").replace("data:\n  size", "data:\r\n  size")),
  };
  await visit.open("steps.yaml", ways["little.yaml"](upsert()), "Open a pipeline file");
  for (const [name, saved] of Object.entries(ways)) {
    await visit.open(name, saved(configMap()));
    assert.deepEqual(await visit.download(), { name, content: saved(enlarged(configMap())) });
    await visit.field("Manifests").press("Control+Home");
    await visit.page.keyboard.type("# Typed.\n");
    assert.deepEqual(await visit.download(), { name, content: saved("# Typed.\n" + enlarged(configMap())) });
  }
  await visit.open("latin1.yaml", Buffer.from("a: é\n", "latin1"));
  assert.deepEqual(await visit.texts(".failure"), ["latin1.yaml was not opened: it is not valid UTF-8; save it as UTF-8"]);
  assert.equal((await visit.download()).name, "mixed.yaml");
});

job("the copied commands run, whatever the text holds", async (visit) => {
  const awkward = `it's "$HOME" \`false\` $(false) \\n \\c \\\\ 100%s !! é😀`;
  const text = `# ${awkward}\nEOF: |\n  EOF\n  '\t'\n${configMap("it's")}`;
  const steps = `--- # ${awkward}\n- patch:\n    edits:\n    - upsert:\n        path: data.size\n        value: |\n          ${awkward}\n\n          EOF`;
  const files = { "tabs.yaml": text, "windows.yaml": "\ufeff" + text.replaceAll("\n", "\r\n").trimEnd(), "printable.yaml": text.replace("\t", "") };
  await visit.fill({ Steps: steps });
  for (const [name, content] of Object.entries(files)) {
    await visit.open(name, Buffer.from(content));
    const result = await visit.result();
    assert.ok(result.includes(`    ${awkward}`));
    const curl = await visit.copy("curl");
    const krmctl = await visit.copy("krmctl");
    assert.doesNotMatch(curl + krmctl, /[\r\t\ufeff]/);
    for (const shell of ["sh", "bash", "zsh"]) {
      assert.equal(JSON.parse(runIn(shell, curl)).resourceList, result);
      assert.equal(runIn(shell, krmctl), result);
    }
  }

  await visit.page.getByLabel("Plain YAML").check();
  await visit.fill({ Manifests: "data: {size: small}", Steps: upsert() });
  assert.equal(JSON.parse(runIn("sh", await visit.copy("curl"))).resourceList, "data: {size: large}");
  assert.equal(runIn("sh", await visit.copy("krmctl")), "data: {size: large}");

  await visit.choose("Get");
  await visit.fill({ Manifests: `${text}---\n${configMap()}`, Path: "data.'size'", Kind: "Pod, ConfigMap", Where: `object.metadata.name\t== "it's"` });
  assert.deepEqual(JSON.parse(runIn("sh", await visit.copy("curl"))).matches.map((/** @type {{line: number}} */ match) => match.line), [10]);
  for (const shell of ["sh", "zsh"]) {
    assert.match(runIn(shell, await visit.copy("krmctl")), /^FILE.*\n\S+ +10 +ConfigMap it's +data.size +small\n$/);
  }
});

job("without a clipboard, the command is shown", async (visit) => {
  const command = await visit.copy("krmctl");
  await visit.page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await visit.press("Copy as krmctl");
  assert.equal(await visit.field("Command").inputValue(), command);
  assert.ok(await visit.page.locator("#command textarea:focus").evaluate((/** @type {HTMLTextAreaElement} */ area) => area.selectionEnd > area.selectionStart));
});

job("a token is asked for, and kept in memory only", async (visit) => {
  const token = setting("GUARDED_TOKEN");
  const { page } = visit;
  const submit = async (/** @type {string} */ text) => {
    await page.keyboard.type(text + "\n");
    await visit.answered();
  };
  await submit("wrong");
  assert.deepEqual(await visit.texts("#token-help"), ["The server refused that token."]);
  await submit(token);
  assert.ok(await page.locator("#token-form").isHidden());

  const command = await visit.copy("curl");
  assert.equal(JSON.parse(runIn("sh", command, { KRMD_TOKEN: token })).resourceList, await visit.result());
  assert.throws(() => runIn("sh", command, { KRMD_TOKEN: "" }), /KRMD_TOKEN: set it/);
  const visible = [command, await visit.copy("krmctl"), page.url(), await page.content(), await page.locator("#token").inputValue()];
  assert.ok(!visible.join().includes(token));
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);

  await page.reload();
  await visit.answered();
  assert.ok(await page.getByLabel("This server needs a token").isVisible());
}, setting("GUARDED_URL"));

job("a token that is refused during typing leaves the typing in the editor", async (visit) => {
  const { page } = visit;
  await page.keyboard.type(setting("GUARDED_TOKEN") + "\n");
  await visit.answered();
  // The server now gets another token than the one that the page holds, as if that had been withdrawn.
  await page.route("**/v1/*", (route) => route.continue({ headers: { ...route.request().headers(), authorization: "Bearer withdrawn" } }));
  await visit.field("Manifests").press("Control+End");
  await page.keyboard.type("# half");
  await page.getByText("The server refused that token.").waitFor();
  await page.keyboard.type(" a note");
  assert.match(await visit.value("Manifests"), /# half a note$/);
  assert.equal(await page.locator("#token").inputValue(), "");
  assert.match((await visit.texts("#problem p")).join(), /Enter a token at the top/);
}, setting("GUARDED_URL"));

job("each example works", async (visit) => {
  const titles = (await visit.texts("#examples option")).slice(1);
  assert.ok(titles.length >= 5);
  for (const label of titles) {
    await visit.page.getByLabel("Examples").selectOption({ label });
    await visit.choose("Run");
    const showsError = label === "See an error and its lines";
    assert.deepEqual(await visit.texts(".remark strong"), showsError ? ["CONFLICT"] : [], label);
    assert.equal((await visit.texts(".added")).length === 0, showsError, label);
    await visit.choose("Get");
    assert.notDeepEqual(await visit.texts(".matches .value"), [], label);
  }
  assert.deepEqual(visit.questions, []);
});

job("a call that more typing overtakes is dropped, and one that fails can be tried again", async (visit) => {
  const { page } = visit;
  await visit.fill({ Manifests: configMap(), Steps: upsert() });
  // This route never lets its request go on.
  const held = new Promise((resolve) => void page.route("**/v1/run", resolve, { times: 1 }));
  await visit.field("Manifests").fill(configMap("stale"));
  await held;
  const [dropped] = await Promise.all([page.waitForEvent("requestfailed"), visit.fill({ Manifests: configMap("fresh") })]);
  assert.match(dropped.postData() ?? "", /stale/);
  assert.match((await visit.texts("#diff")).join(), /name: fresh/);

  await page.route("**/v1/run", (route) => route.abort(), { times: 1 });
  await visit.fill({ Manifests: configMap("again") });
  assert.deepEqual(await visit.texts("#problem p"), ["krmd cannot be reached."]);
  await visit.press("Try again");
  await visit.answered();
  assert.match((await visit.texts("#diff")).join(), /name: again/);
});

job("a server that hangs gets a message and Try again, and Copy does not wait for it", async (visit) => {
  const { page } = visit;
  await page.clock.install();
  const held = new Promise((resolve) => void page.route("**/v1/*", resolve, { times: 1 }));
  await visit.field("Steps").fill(upsert("metadata.labels.state", "late"));
  await held;
  assert.match(runIn("sh", await visit.copy("krmctl")), /state: late/);
  assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled());

  await page.clock.fastForward("00:30");
  assert.deepEqual(await visit.texts("#problem p"), ["krmd has not answered yet."]);
  await page.evaluate(() => navigator.clipboard.writeText("something else"));
  await visit.press("Try again");
  assert.match(await visit.result(), /state: late/);
  assert.equal(await visit.clipboard(), "something else");
});

job("a misplaced step or action is told where it belongs", async (visit) => {
  const edits = "  edits:\n    - reject: {path: a}\n";
  for (const [steps, line, advice] of /** @type {const} */ ([
    ["- sort: {}\n- upsert: {path: a, value: b}\n", 2, /^upsert is an action; it belongs in the edits of a patch step/],
    [`# Mine.\npatch:\n${edits}`, 2, /^patch is a step; .* "- patch:"$/],
    [`- sort: {}\n\npatch:\n${edits}`, 3, /^patch is a step; .* "- patch:"$/],
  ])) {
    await visit.fill({ Steps: steps });
    assert.match((await visit.texts("#problem p")).join(), advice);
    assert.deepEqual(await visit.texts("#problem .link"), [`Steps, line ${line}`]);
  }
});

job("messages name the page's own controls", async (visit) => {
  await visit.fill({ Manifests: "data: {size: small}\n", Steps: upsert() });
  assert.match((await visit.texts("#problem p")).join(), /Plain YAML takes any other YAML/);
  await visit.press("Turn on Plain YAML");
  assert.equal(await visit.result(), "data: {size: large}\n");
  for (const [step, args] of [["rename", "{prefix: a-}"], ["setNamespace", "{namespace: a}"]]) {
    await visit.fill({ Steps: `- ${step}: ${args}` });
    assert.deepEqual(await visit.texts("#problem p"), [`${step} needs to know Kubernetes' kinds, so it cannot run with Plain YAML.`]);
  }
});

job("one click allows a refusal, also in the commands, until the manifests are others", async (visit) => {
  const refusal = ["UNSAFE: NOT_ENCRYPTED"];
  await visit.fill({ Manifests: configMap(), Steps: "- secret: {name: login, data: {user: shop}}\n" });
  assert.deepEqual(await visit.texts("#problem strong"), refusal);
  await visit.press("Allow NOT_ENCRYPTED");
  const result = await visit.result();
  assert.match(result, /user: c2hvcA==/);
  assert.deepEqual(await visit.texts("#report strong"), ["NOT_ENCRYPTED"]);
  assert.equal(runIn("sh", await visit.copy("krmctl")), result);
  assert.equal(JSON.parse(runIn("sh", await visit.copy("curl"))).resourceList, result);

  await visit.press("Stop allowing NOT_ENCRYPTED");
  await visit.answered();
  assert.deepEqual(await visit.texts("#problem strong"), refusal);
  await visit.press("Allow NOT_ENCRYPTED");
  await visit.pasteOver("Manifests", configMap("b"));
  assert.deepEqual(await visit.texts("#problem strong"), refusal);
});

job("a pipeline file's parameters take their defaults, and its allow counts", async (visit) => {
  const header = "apiVersion: krmd/v1\nkind: Pipeline\nparameters: {SIZE: large}\nallow: [NOT_ENCRYPTED]\nsteps:\n";
  await visit.fill({ Manifests: configMap(), Steps: header + upsert("data.size", "'${SIZE}'") + "- secret: {name: login, data: {a: b}}\n" });
  assert.match(await visit.result(), /size: large[^]*kind: Secret/);
});

job("every step and action has a snippet, which runs and changes something", async (visit) => {
  const names = await visit.texts("#catalog button");
  assert.deepEqual(names.toSorted(), setting("STEPS_AND_ACTIONS").split(" ").toSorted());

  const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: region}\nstringData: {region: $REGION}\n";
  const others = [
    secret,
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec: {path: ./apps}\n",
    "apiVersion: asdb.aerospike.com/v1\nkind: AerospikeCluster\nmetadata: {name: db, namespace: shop}\nspec:\n  size: 2\n  aerospikeConfig:\n" +
      "    namespaces: [{name: main}]\n    network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}\n",
  ];
  const all = [await visit.value("Manifests"), ...others].join("---\n");
  /** @type {Record<string, string>} SOPS wants an encrypted Secret to have a file of its own. */
  const special = { secret: "", encrypt: secret };
  for (const name of names) {
    await visit.fill({ Manifests: special[name] ?? all, Steps: "" });
    await visit.addSnippet(name);
    assert.match(await visit.value("Steps"), new RegExp(` ${name}: `));
    assert.deepEqual(await visit.texts(".remark"), [], name);
    assert.notDeepEqual(await visit.texts(".added, .removed"), [], name);
  }
});

job("a snippet goes at the end of the steps, in a list and in a file", async (visit) => {
  const header = "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n";
  const sort = "- sort: {order: install}";
  for (const [before, after] of [
    ["# None yet.\n", `# None yet.\n${sort}\n`],
    ["- sort: {}", `- sort: {}\n${sort}`],
    [`${header}  - sort: {}\n\nallow: []\n`, `${header}  - sort: {}\n  ${sort}\n\nallow: []\n`],
  ]) {
    await visit.fill({ Steps: before });
    await visit.addSnippet("sort");
    assert.equal(await visit.value("Steps"), after);
    assert.deepEqual(await visit.texts(".remark"), []);
    await visit.page.keyboard.press("Control+z");
    assert.equal(await visit.value("Steps"), before);
  }
  await visit.fill({ Steps: "[sort: {}]" });
  await visit.addSnippet("sort");
  assert.equal(await visit.value("Steps"), "[sort: {}]");
  assert.match((await visit.texts(".failure")).join(), /^Nothing was added/);
});

job("the diff's numbers lead to the manifests and to the result", async (visit) => {
  await visit.fill({ Manifests: configMap(), Steps: upsert("metadata.namespace", "shop") + upsert() });
  assert.equal(await visit.follow("Go to line 6 in Manifests"), "Manifests:   size: small # é😀");
  assert.equal(await visit.follow("Go to line 7 in Result"), "Result:   size: large # é😀");
});

job("the diff shows the changed part of a very long line", async (visit) => {
  const filler = "x😀".repeat(250_000);
  const oneLine = JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", data: { first: filler, size: "small", last: filler } });
  await visit.fill({ Steps: upsert() });
  await visit.open("one-line.json", Buffer.from(oneLine));
  assert.deepEqual(await visit.texts("#diff mark"), ["small", "large"]);
  assert.match((await visit.texts(".added .text")).join(), /^.{60} … [\d,]+ characters … .*"size":"large","last".* … .{60}$/);
  assert.ok(await visit.result() === oneLine.replace("small", "large"), "a long line was spoiled");
});

job("it works by keyboard, in the dark and in a narrow window", async (visit) => {
  const { page } = visit;
  const stops = [];
  for (let i = 0; i < 17; i++) {
    await page.keyboard.press("Tab");
    stops.push(/\w+ "[^"]*"/.exec(await page.locator(":focus").ariaSnapshot())?.[0]);
  }
  assert.deepEqual(stops, [
    'radio "Run"', 'combobox "Examples"', 'button "Copy as curl"', 'button "Copy as krmctl"',
    'checkbox "Plain YAML"', 'button "Clear manifests"', 'button "Open manifests"', 'textbox "Manifests"',
    'button "Add a step or an action"', 'button "Clear steps"', 'button "Open a pipeline file"', 'textbox "Steps"',
    'radio "Diff"', 'button "Download"', 'region "Diff"', 'button "Go to line 9 in Manifests"', 'button "Go to line 9 in Result"',
  ]);
  await visit.fill({ Steps: "  - sort:" });
  await page.keyboard.press("Enter");
  assert.equal(await visit.field("Steps").inputValue(), "  - sort:\n  ");

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);

  await page.setViewportSize({ width: 320, height: 640 });
  for (const key of ["ArrowRight", "ArrowLeft"]) {
    await page.locator("[name=call]:checked").press(key);
    await visit.answered();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    const hidden = await page.locator("section:visible").evaluateAll((panes) => panes.filter((pane) => pane.scrollHeight > pane.clientHeight + 1).length);
    assert.equal(hidden, 0, "a pane runs into the next");
  }
});
