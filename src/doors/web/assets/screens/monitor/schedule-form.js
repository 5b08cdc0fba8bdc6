// Making and changing a schedule.

import { call } from "../../core/api.js";
import { h, uniqueId } from "../../core/dom.js";
import { ApiError } from "../../core/http.js";
import { lang, locale, t } from "../../core/i18n.js";
import { refresh } from "../../core/router.js";
import { formDialog } from "../../ui/dialog.js";
import { checkbox, fieldset, selectField, textField } from "../../ui/fields.js";
import { columns, disclosure } from "../../ui/layout.js";
import { advancedFields, commonFields, optionsOf, showOptions } from "../crawls/options.js";
import { allOf, emailsField, emailsOf, nameField, requireUnused } from "./parts.js";

/**
 * @typedef {Result<"arachnide_list_schedules">["schedules"][number]} Schedule
 * @typedef {Args<"arachnide_create_schedule">["options"]} Options
 */

export const FREQUENCIES = /** @type {const} */ (["daily", "weekly", "monthly"]);

export function allSchedules() {
  return allOf("arachnide_list_schedules", { lang }, (page) => page.schedules);
}

/** @param {number} weekday 0 is Sunday, as 1 January 2023 was. */
export function dayName(weekday) {
  return new Date(2023, 0, 1 + weekday).toLocaleDateString(locale, { weekday: "long" });
}

/** @param {Schedule} schedule */
export async function runNow(schedule) {
  const { name, url, frequency, time, timezone, weekday, monthday, alert_score_drop, alert_new_errors, emails } = schedule;
  const same = { name, url, frequency, time, timezone, weekday, monthday, alert_score_drop, alert_new_errors, emails };
  await call("arachnide_create_schedule", { ...same, options: /** @type {Options} */ (schedule.options), run_now: true, lang });
  await refresh();
}

/** @param {Schedule} [schedule] */
export async function editSchedule(schedule) {
  /** @param {import("../../ui/form.js").Values} values */
  async function onSubmit(values) {
    if (!schedule) requireUnused(values.text("name"), await allSchedules());
    await call("arachnide_create_schedule", {
      name: values.text("name"),
      url: values.text("url"),
      frequency: FREQUENCIES.find((id) => id === values.text("frequency")),
      time: values.text("time"),
      timezone: values.text("timezone"),
      weekday: values.number("weekday"),
      monthday: values.number("monthday"),
      // An agent may have set options for which the form has no field.
      options: { ...schedule?.options, ...optionsOf(values), url: undefined },
      alert_score_drop: values.number("alert_score_drop"),
      alert_new_errors: values.checked("alert_new_errors"),
      emails: emailsOf(values),
      run_now: values.checked("run_now"),
      lang,
    }).catch(pointAtOptionFields);
  }
  const [urlField, ...usual] = commonFields(schedule?.url);
  const crawlFields = disclosure(t("schedule.options"), usual, advancedFields());
  if (schedule) showOptions(crawlFields, schedule.options);
  const isSaved = await formDialog(
    { title: t(schedule ? "schedule.edit" : "schedule.new"), submit: t("common.save"), wide: true, onSubmit },
    columns(nameField(schedule?.name), urlField),
    timeFields(schedule),
    alertFields(schedule),
    crawlFields,
    !schedule && checkbox({ name: "run_now", label: t("schedule.run-first"), hint: t("schedule.run-first-hint"), checked: true }),
  );
  if (isSaved) await refresh();
}

/** @param {Schedule} [schedule] */
function timeFields(schedule) {
  const { frequency = "weekly", weekday = 1, monthday = 1, time = "06:00" } = schedule ?? {};
  const timezone = schedule?.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const days = [1, 2, 3, 4, 5, 6, 0].map((day) => /** @type {const} */ ([String(day), dayName(day)]));
  const weekly = selectField({ name: "weekday", label: t("schedule.day"), options: days, value: String(weekday) });
  const dates = Array.from({ length: 28 }, (_, at) => /** @type {const} */ ([String(at + 1), String(at + 1)]));
  const monthly = selectField({ name: "monthday", label: t("schedule.day"), options: dates, value: String(monthday) });
  /** @param {string} chosen */
  function onchange(chosen) {
    weekly.hidden = chosen !== "weekly";
    monthly.hidden = chosen !== "monthly";
  }
  onchange(frequency);
  const zones = h("datalist", { id: uniqueId() }, ["UTC", ...Intl.supportedValuesOf("timeZone")].map((value) => h("option", { value })));
  const options = FREQUENCIES.map((id) => /** @type {const} */ ([id, t(`schedule.frequency.${id}`)]));
  return [
    columns(selectField({ name: "frequency", label: t("schedule.frequency"), options, value: frequency, onchange }), weekly, monthly),
    columns(
      textField({ name: "time", label: t("schedule.time"), type: "time", value: time, required: true }),
      textField({ name: "timezone", label: t("schedule.timezone"), value: timezone, list: zones.id, required: true }),
      zones,
    ),
  ];
}

/** @param {Schedule} [schedule] */
function alertFields(schedule) {
  const drop = { label: t("schedule.score-drop"), hint: t("schedule.score-drop-hint"), type: "number", min: 0, max: 100 };
  return fieldset(
    t("schedule.alerts"),
    columns(emailsField(schedule?.emails), textField({ name: "alert_score_drop", value: schedule?.alert_score_drop ?? 5, ...drop })),
    checkbox({
      name: "alert_new_errors",
      label: t("schedule.new-errors"),
      hint: t("schedule.always-told"),
      checked: schedule?.alert_new_errors ?? true,
    }),
  );
}

/**
 * The crawl's fields are named without the `options.` that the service's objections have.
 * @param {unknown} error
 * @returns {never}
 */
function pointAtOptionFields(error) {
  if (error instanceof ApiError) for (const issue of error.issues) issue.path = issue.path.replace(/^options\./, "");
  throw error;
}
