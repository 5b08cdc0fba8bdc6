// Making and changing a watch.

import { call } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { number } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href, navigate, refresh } from "../../core/router.js";
import { formDialog } from "../../ui/dialog.js";
import { checkbox, fieldset, selectField, textArea } from "../../ui/fields.js";
import { invalid } from "../../ui/form.js";
import { columns } from "../../ui/layout.js";
import { allOf, emailsField, emailsOf, nameField, requireUnused } from "./parts.js";

/** @typedef {Result<"arachnide_list_watches">["watches"][number]} Watch */

export const FIELDS = /** @type {const} */ (["name", "price", "currency", "in_stock", "promo", "rating"]);
const RENDERING = /** @type {const} */ (["auto", "always", "never"]);
const USUAL_FIELDS = ["price", "in_stock", "promo"];
const DAY = 1440;
const RHYTHMS = [15, 60, 360, 720, DAY, 7 * DAY];

export function allWatches() {
  return allOf("arachnide_list_watches", {}, (page) => page.watches);
}

/** @param {number} minutes */
export function rhythm(minutes) {
  const [unit, per] = minutes % DAY === 0 ? ["day", DAY] : minutes % 60 === 0 ? ["hour", 60] : ["minute", 1];
  return number(minutes / per, { style: "unit", unit, unitDisplay: "long" });
}

/** @param {Watch} watch */
export async function checkNow({ name, urls, fields, selectors, every_minutes, render, emails }) {
  await call("arachnide_create_watch", { name, urls, fields, selectors, every_minutes, render, emails, run_now: true });
  await refresh();
}

/** @param {Watch} [watch] */
export async function editWatch(watch) {
  let id = "";
  /** @param {import("../../ui/form.js").Values} values */
  async function onSubmit(values) {
    if (!watch) requireUnused(values.text("name"), await allWatches());
    ({ id } = await call("arachnide_create_watch", {
      name: values.text("name"),
      urls: [values.text("urls")],
      fields: FIELDS.filter((field) => values.all("fields").includes(field)),
      selectors: selectorsOf(values.text("selectors")),
      every_minutes: values.number("every_minutes"),
      render: RENDERING.find((mode) => mode === values.text("render")),
      emails: emailsOf(values),
    }));
  }
  const options = { title: t(watch ? "watch.edit" : "watch.new"), submit: t(watch ? "common.save" : "watch.start"), wide: true, onSubmit };
  if (await formDialog(options, fieldsOf(watch))) await (watch ? refresh() : navigate(href(["watches", id])));
}

/** @param {Watch} [watch] */
function fieldsOf(watch) {
  const every = watch?.every_minutes ?? DAY;
  const rhythms = [...new Set([...RHYTHMS, every])].sort((a, b) => a - b);
  /** @type {string[]} */
  const chosen = watch?.fields ?? USUAL_FIELDS;
  // A price brings its currency along.
  const offered = FIELDS.filter((field) => field !== "currency" || chosen.includes(field));
  const boxes = offered.map((value) => checkbox({ name: "fields", value, label: t(`watch.field.${value}`), checked: chosen.includes(value) }));
  const selectors = Object.entries(watch?.selectors ?? {}).map(([name, css]) => `${name} = ${css}`);
  return [
    nameField(watch?.name),
    textArea({
      name: "urls",
      label: t("watch.urls"),
      hint: t("watch.urls-hint"),
      value: watch?.urls.join("\n"),
      placeholder: "https://shop.example/kettle",
      required: true,
      rows: 4,
    }),
    fieldset(t("watch.values"), h("div", { class: "row choices" }, boxes)),
    textArea({
      name: "selectors",
      label: t("watch.selectors"),
      hint: t("watch.selectors-hint"),
      value: selectors.join("\n"),
      placeholder: "banner = .promo-bar",
      rows: 2,
    }),
    columns(
      selectField({ name: "every_minutes", label: t("watch.interval"), value: String(every), options: rhythms.map((n) => [String(n), rhythm(n)]) }),
      selectField({ name: "render", label: t("start.render"), value: watch?.render, options: RENDERING.map((id) => [id, t(`start.render.${id}`)]) }),
    ),
    emailsField(watch?.emails),
  ];
}

/** @param {string} typed */
function selectorsOf(typed) {
  const lines = typed.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => {
    // An `=` inside brackets belongs to the selector.
    const [, name, css] = line.match(/^([^=[]+)=(.+)/) ?? [];
    if (!name) throw invalid("selectors", t("watch.selector-malformed", { line: line.trim() }));
    return [name.trim(), css.trim()];
  });
  const repeated = pairs.find(([name], at) => pairs.findIndex(([other]) => other === name) < at);
  if (repeated) throw invalid("selectors", t("watch.selector-repeated", { name: repeated[0] }));
  return Object.fromEntries(pairs);
}
