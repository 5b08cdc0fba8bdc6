// What the screens of watches, schedules and webhooks share.

import { call } from "../../core/api.js";
import { ApiError } from "../../core/http.js";
import { t } from "../../core/i18n.js";
import { href, navigate, refresh } from "../../core/router.js";
import { every } from "../../core/timers.js";
import { confirm } from "../../ui/dialog.js";
import { notice } from "../../ui/feedback.js";
import { textField } from "../../ui/fields.js";
import { invalid } from "../../ui/form.js";

/** @typedef {Result<"test_webhook">} Delivery */

const POLL_MS = 5000;
const LISTS = /** @type {const} */ ({ watch: "watches", schedule: "schedules", webhook: "webhooks" });

/**
 * Every row of a list. A long one comes in several answers.
 * @template {keyof Tools} Tool
 * @template Row
 * @param {Tool} tool
 * @param {Args<Tool>} args
 * @param {(page: Result<Tool>) => Row[]} rowsOf
 */
export async function allOf(tool, args, rowsOf) {
  /** @type {Row[]} */
  const rows = [];
  let page;
  do {
    page = await call(tool, Object.assign({}, args, { offset: rows.length, limit: 200 }));
    rows.push(...rowsOf(page));
  } while (/** @type {{ has_more: boolean }} */ (page).has_more);
  return rows;
}

/**
 * @template {{ id: string }} Row
 * @param {Row[]} rows
 * @param {string} id
 */
export function pick(rows, id) {
  const row = rows.find((one) => one.id === id);
  if (!row) throw new ApiError(404, {});
  return row;
}

/**
 * Draws the screen again shortly, but not under an open dialog or menu.
 * @param {AbortSignal} signal
 */
export function refreshSoon(signal) {
  every(POLL_MS, signal, async () => document.querySelector("dialog, .menu:popover-open") || refresh());
}

/**
 * The name says which one is replaced, so it is fixed once given.
 * @param {string | undefined} name
 */
export function nameField(name) {
  return textField({ name: "name", label: t("common.name"), value: name, required: true, maxlength: 100, readonly: Boolean(name) });
}

/**
 * Keeps a new one from replacing its namesake.
 * @param {string} name
 * @param {{ name: string }[]} existing
 */
export function requireUnused(name, existing) {
  if (existing.some((one) => one.name === name.replace(/\s+/g, " "))) throw invalid("name", t("monitor.name-taken"));
}

/** @param {string[] | undefined} emails */
export function emailsField(emails) {
  const texts = { label: t("monitor.emails"), hint: t("monitor.emails-hint") };
  return textField({ name: "emails", type: "email", multiple: true, value: emails?.join(", "), ...texts });
}

/** @param {import("../../ui/form.js").Values} values */
export function emailsOf(values) {
  return values.optional("emails") ? [values.text("emails")] : [];
}

/** @param {Delivery[]} lastMail */
export function mailTrouble(lastMail) {
  return lastMail.map(({ recipient, error }) => error && notice("warn", t("monitor.mail-failed", { address: recipient ?? "" }), " ", error));
}

/**
 * @param {keyof typeof LISTS} kind
 * @param {{ id: string, name: string }} doomed
 */
export async function remove(kind, { id, name }) {
  if (!(await confirm({ title: t("monitor.delete", { name }), text: t(`${kind}.delete-text`), action: t("common.delete") }))) return;
  await call(`arachnide_delete_${kind}`, { id });
  await navigate(href([LISTS[kind]]), { replace: true });
}
