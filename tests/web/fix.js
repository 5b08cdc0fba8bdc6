// From the first-start link through an audit and an agent's fix, to its approval and its rollback.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { given, inBrowser } from "./app.js";

/** @import { App } from "./app.js" */

const TITLE = "Teapots <b>&</b> cups";
const file = `${given.root}/index.html`;
const original = readFileSync(file);

await inBrowser(async (open) => {
  const app = await (await open()).join(given.firstStart, "ada");
  await addsTheSite(app);
  await auditsIt(app);
  await approvesAndRollsBack(app, await (await open()).join(given.viewer, "vic"));
  await fixesByHandAndMeetsAConflict(app);
  await movesToAnotherConnector(app);
});

/**
 * @param {string} tool
 * @param {object} args
 * @returns {Promise<any>}
 */
async function asAgent(tool, args) {
  const headers = { Authorization: `Bearer ${given.token}` };
  const response = await fetch(`${given.base}/api/agent/arachnide_${tool}`, { method: "POST", headers, body: JSON.stringify(args) });
  assert.ok(response.ok, await response.clone().text());
  return response.json();
}

/** @param {object[]} changes */
async function askFor(...changes) {
  await asAgent("preview_changes", { site: "shop", changes });
  await asAgent("apply_changes", { site: "shop", changes });
}

/** @param {App} app */
async function addsTheSite(app) {
  const { page } = app;
  await app.follow("Sites");
  await app.press("Add a site");
  await page.getByLabel("Home page").fill(given.site);
  await page.keyboard.press("Enter");
  await app.sees("No known CMS was detected", "Connector");
  await page.getByLabel("Name", { exact: true }).fill("shop");
  await page.getByLabel("Connector").selectOption("files");
  await page.getByLabel("Format of redirects").selectOption("apache");
  await page.getByLabel("Root folder").fill("relative");
  await app.press("Save");
  await app.sees("expected an absolute path");
  await app.assertAccessible();
  await page.getByLabel("Root folder").fill(given.root);
  await app.press("Save");
  await app.sees("Needs setup");

  await app.press("Edit");
  await page.getByLabel("Format of redirects").selectOption("");
  await app.press("Save");
  await page.getByText("apache", { exact: true }).waitFor({ state: "detached" });
  await app.confirms("Allow");
  await app.sees("Ready");
  await app.press("Test");
  await app.sees("The connection works");

  await app.press("Edit the policy");
  await page.getByLabel("Approval required").check();
  await app.press("Save");
  await app.sees("With approval");
  await app.assertAccessible();
}

/** @param {App} app */
async function auditsIt(app) {
  await app.follow("Suggestions");
  await app.press("New crawl");
  await app.press("Start crawl");
  await app.sees("Top issues");
  const { items } = await asAgent("suggest_fixes", { fields: ["meta_description"] });
  assert.deepEqual(items.map((/** @type {{ url: string }} */ item) => item.url), [given.site]);
}

/**
 * @param {App} app
 * @param {App} viewer
 */
async function approvesAndRollsBack(app, viewer) {
  const description = { url: "/", field: "meta_description", value: "Cast-iron teapots." };
  await askFor({ url: "/", field: "seo_title", value: TITLE, reason: "<i>Too short</i>" }, description);
  await askFor({ url: "/", field: "noindex", value: true });
  assert.deepEqual(readFileSync(file), original, "nothing is written before the approval");

  await viewer.visit("sites/shop");
  await viewer.sees("2 changes await approval");
  assert.equal(await viewer.main.getByRole("button", { name: /^(?!Export$)/ }).count(), 0, "a viewer decides nothing");

  await app.visit("crawls");
  await app.follow(/^Sites.*2 batches await approval$/);
  await app.follow("Review");
  await app.sees("2 changes await approval", "Asked for by ada", "Café", TITLE, "<i>Too short</i>");
  await app.main.getByText(/^Short: \d+ characters/).first().waitFor();
  await app.assertAccessible();
  await app.confirms("Approve");
  await app.sees("approved by ada");
  await app.page.getByText("Applied", { exact: true }).nth(1).waitFor();
  await app.confirms("Reject");
  await app.sees("Called off");
  assert.match(readFileSync(file, "latin1"), /<title>Teapots &lt;b&gt;&amp;&lt;\/b&gt; cups<\/title>/);
  assert.doesNotMatch(readFileSync(file, "latin1"), /noindex/);

  await app.press("Verify");
  await app.sees("Live: 2 of 2.");
  await app.press("Close");
  await app.confirms("Roll back this change", "Roll back");
  await app.sees("Rollback of 1 change", "1 change was rolled back");
  assert.match(readFileSync(file, "latin1"), /Cast-iron teapots/, "the other change stays");
  await app.confirms("Roll back");
  await app.page.getByText("Rolled back", { exact: true }).nth(1).waitFor();
  assert.deepEqual(readFileSync(file), original);
  assert.equal(await app.page.getByRole("button", { name: /^Roll back/ }).count(), 0);
}

/** @param {App} app */
async function fixesByHandAndMeetsAConflict(app) {
  await app.call("set_policy", { site: "shop", policy: { requireApproval: false } });
  await app.follow("Suggestions");
  await app.assertAccessible();
  await app.main.getByRole("listitem").filter({ hasText: "SEO title" }).getByRole("button").click();
  await app.page.getByLabel("New value").fill("Tea");
  await app.press("Preview");
  await app.sees(/of \d+ pixels/);
  await app.press("Apply");
  await app.sees("Applied");

  const edited = readFileSync(file, "latin1").replace("<title>Tea<", "<title>Somebody's edit<");
  writeFileSync(file, edited, "latin1");
  await app.confirms("Roll back");
  await app.sees("The rollback is not complete", "Changed since");
  assert.equal(readFileSync(file, "latin1"), edited);
  await app.press("Close");
}

/** @param {App} app */
async function movesToAnotherConnector(app) {
  const { page } = app;
  await app.follow("Setup");
  await app.press("Edit");
  await page.getByLabel("Connector", { exact: true }).selectOption("wordpress");
  const download = await page.getByRole("link", { name: "Download the plugin" }).getAttribute("href");
  assert.equal((await page.request.get(String(download))).headers()["content-type"], "application/zip");
  await page.getByLabel("User name").fill("editor");
  await app.press("Save");
  await app.sees("secret:shop-appPassword has no value yet.");
  await app.press("Enter it");
  await page.getByLabel("Value").fill("abcd efgh");
  await app.press("Save");
  await app.sees("Ready");
  assert.deepEqual((await app.call("list_secrets", {})).secrets, [{ reference: "secret:shop-appPassword", hosts: ["127.0.0.1"] }]);

  await app.confirms("Delete");
  await app.sees("No sites yet");
}
