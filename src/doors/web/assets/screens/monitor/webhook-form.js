// Making, changing and testing a webhook.

import { call } from "../../core/api.js";
import { t } from "../../core/i18n.js";
import { href, navigate, refresh } from "../../core/router.js";
import { formDialog } from "../../ui/dialog.js";
import { toast } from "../../ui/feedback.js";
import { checkbox, fieldset, textField } from "../../ui/fields.js";
import { invalid } from "../../ui/form.js";
import { badge, columns, disclosure } from "../../ui/layout.js";
import { allOf, nameField, requireUnused } from "./parts.js";

/** @typedef {Result<"arachnide_list_webhooks">["webhooks"][number]} Webhook */

export const EVENTS = /** @type {const} */ ([
  "crawl.finished",
  "crawl.failed",
  "watch.changed",
  "watch.failed",
  "schedule.regression",
  "changes.applied",
]);
const TONES = /** @type {const} */ ({ delivered: "good", pending: "warn", failed: "bad" });

export function allWebhooks() {
  return allOf("arachnide_list_webhooks", {}, (page) => page.webhooks);
}

/** @param {import("./parts.js").Delivery} delivery */
export function deliveryBadge({ status }) {
  return badge(t(`webhook.status.${status}`), TONES[status]);
}

/** @param {Webhook} webhook */
export async function testWebhook({ id }) {
  const { error } = await call("test_webhook", { id });
  await refresh();
  toast(error ?? t("webhook.test-arrived"), error ? "bad" : "good");
}

/** @param {Webhook} [webhook] */
export async function editWebhook(webhook) {
  let id = "";
  /** @param {import("../../ui/form.js").Values} values */
  async function onSubmit(values) {
    const events = EVENTS.filter((event) => values.all("events").includes(event));
    if (events.length === 0) throw invalid("", t("webhook.no-events"));
    if (!webhook) requireUnused(values.text("name"), await allWebhooks());
    const url = values.text("url").replace(/^[^:/]+@[^/]+$/, "mailto:$&");
    ({ id } = await call("arachnide_create_webhook", { name: values.text("name"), url, events, secret: values.optional("secret") }));
  }
  const box = (/** @type {(typeof EVENTS)[number]} */ value) =>
    checkbox({ name: "events", value, label: t(`webhook.event.${value}`), hint: value, checked: webhook?.events.includes(value) ?? true });
  const address = { inputmode: "url", autocapitalize: "none", spellcheck: "false", placeholder: "https://n8n.example/webhook/…" };
  const secret = { label: t("webhook.own-secret"), hint: t("webhook.own-secret-hint"), placeholder: "secret:NAME" };
  const isSaved = await formDialog(
    { title: t(webhook ? "webhook.edit" : "webhook.new"), submit: t("common.save"), wide: true, onSubmit },
    nameField(webhook?.name),
    textField({ name: "url", label: t("webhook.url"), hint: t("webhook.url-hint"), value: webhook?.url, required: true, ...address }),
    fieldset(t("webhook.events"), columns(EVENTS.map(box))),
    disclosure(t("webhook.secret"), textField({ name: "secret", value: webhook?.secret, ...secret })),
  );
  if (isSaved) await (webhook ? refresh() : navigate(href(["webhooks", id])));
}
