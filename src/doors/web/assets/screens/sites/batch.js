// One batch of the journal, as a table of before and after.

import { h } from "../../core/dom.js";
import { when } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { may } from "../../core/session.js";
import { button } from "../../ui/button.js";
import { badge, card } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { approve, reject, rollBack, verify } from "./decisions.js";
import { mayChange } from "./frame.js";
import { statusBadge, subject, valueOf } from "./parts.js";

/**
 * @import { Batch } from "./journal.js"
 * @import { Entry, Site } from "./parts.js"
 */

/** A write that failed may still have reached the site, and one that is pending can be called off. */
const UNDOABLE = new Set(["applied", "mismatch", "manual", "pending", "failed"]);
const VERIFIABLE = new Set(["applied", "unchanged", "manual", "mismatch", "rolled_back"]);

/**
 * @param {Site} site
 * @param {Batch} batch
 * @param {Map<unknown, Entry["status"]>} undone
 */
export function batchCard(site, { id, entries }, undone) {
  const [{ actor, approved_by: approver, at, of }] = entries;
  const waiting = entries.filter(({ status }) => status === "awaiting_approval");
  const standing = entries.filter((entry) => !undone.has(entry.id));
  const undoable = mayChange(site) && !of ? standing.filter(({ status }) => UNDOABLE.has(status)) : [];
  const title = t(waiting.length > 0 ? "change.batch.waiting" : of ? "change.batch.undo" : "change.batch", { count: waiting.length || entries.length });

  const decisions = [
    button(t("change.reject"), { onclick: () => reject([id]) }),
    button(t("change.approve"), { kind: "primary", icon: "check", disabled: !mayChange(site), onclick: () => approve(site, id, waiting.length) }),
  ];
  const followUps = [
    standing.some(({ status }) => VERIFIABLE.has(status)) && button(t("change.verify"), { small: true, icon: "watches", onclick: () => verify(site, id, standing) }),
    undoable.length > 0 && button(t("change.roll-back"), { small: true, icon: "undo", onclick: () => rollBack(site, { batch: id }, undoable.length) }),
  ];

  /** @param {Entry} entry */
  function state(entry) {
    const undo = () => rollBack(site, { ids: [String(entry.id)] }, 1);
    return h(
      "div",
      { class: "row spread" },
      undone.get(entry.id) === "rolled_back" ? badge(t("change.undone")) : statusBadge(entry.status),
      entries.length > 1 && undoable.some((one) => one === entry) && button(t("change.roll-back.single"), { icon: "undo", iconOnly: true, kind: "ghost", small: true, onclick: undo }),
    );
  }

  const element = card(
    {
      title,
      text: [t("change.asked-by", { name: actor }), approver && ` · ${t("change.approved-by", { name: approver })}`, " · ", when(at)],
      actions: may("editor") && (waiting.length > 0 ? decisions : followUps),
      flush: true,
    },
    table(entries, {
      label: title,
      columns: [
        { label: t("change.page"), kind: "main", cell: (entry) => subject(site, entry) },
        { label: t("change.before"), kind: "text", cell: (entry) => valueOf(entry.before, "old") },
        { label: t("change.after"), kind: "text", cell: outcome },
        { label: t("common.status"), cell: state },
      ],
    }),
    manualSteps(standing),
  );
  element.classList.add("diff");
  element.classList.toggle("waiting", waiting.length > 0);
  return element;
}

/** @param {Entry} entry */
function outcome({ value, after, status, reason, error, warnings = [] }) {
  const holdsOther = ["mismatch", "rollback_mismatch", "conflict"].includes(status);
  return [
    valueOf(value, "new"),
    reason && h("small", {}, t("change.reason"), " ", h("bdi", {}, reason)),
    holdsOther && h("small", {}, t("change.found"), " ", valueOf(after)),
    error && h("small", { class: "bad" }, error),
    warnings.map((warning) => h("small", { class: "warn" }, warning)),
  ];
}

/** @param {Entry[]} entries */
function manualSteps(entries) {
  const steps = entries.flatMap(({ instructions }) => instructions ?? []);
  return steps.length > 0 && h("div", { class: "manual-steps stack tight" }, h("h3", {}, t("change.manual-steps")), h("ol", {}, steps.map((step) => h("li", {}, step))));
}
