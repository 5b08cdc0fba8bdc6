import { call } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { UNKNOWN, dateTime, number, signed } from "../../core/format.js";
import { labelOf, lang, t } from "../../core/i18n.js";
import { refresh, rememberInUrl } from "../../core/router.js";
import { emptyState } from "../../ui/feedback.js";
import { selectField } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { badge, card, stats } from "../../ui/layout.js";
import { pagedTable, table } from "../../ui/table.js";
import { isAudited, shortUrl, siteName } from "../crawls/parts.js";
import { auditScreen } from "./frame.js";
import { crawlsOfSite } from "./history.js";
import { caveats, issueLink, pageLink, severityBadge } from "./parts.js";

/**
 * @import { Audit } from "./frame.js"
 * @import { CrawlLine } from "../crawls/parts.js"
 * @typedef {Result<"arachnide_compare_crawls">} Comparison
 */

const ISSUE_CHANGES = /** @type {const} */ ([["appeared", "bad"], ["worsened", "warn"], ["fixed", "good"], ["improved", "good"], ["changed", "neutral"]]);
const PAGE_TONES = /** @type {const} */ ({ added: "good", removed: "bad", changed: "info" });

export default auditScreen("compare", async (audit, { query }) => {
  const { crawl_id, started_at } = audit.whole;
  const [ofSite, recent] = await Promise.all([crawlsOfSite(audit.whole.start_url), call("arachnide_list_crawls", { limit: 50 })]);
  const previous_crawl_id = query.get("with") ?? ofSite.find((crawl) => Date.parse(crawl.started_at) < Date.parse(started_at))?.crawl_id;
  // Another site's crawl is offered too, as for a staging copy or a move to a new domain.
  const others = [...ofSite, ...recent.crawls].filter((crawl) => crawl.crawl_id !== crawl_id && isAudited(crawl.status));
  const picker = others.length > 0 && crawlPicker(others, previous_crawl_id);
  if (!previous_crawl_id) return [picker, card({}, emptyState({ icon: "compare", title: t("compare.none.title"), text: t("compare.none.text") }))];

  const args = { crawl_id, previous_crawl_id, lang };
  const comparison = await call("arachnide_compare_crawls", { ...args, limit: 1 });
  return [
    picker,
    caveats(comparison.warnings),
    totals(comparison),
    card({ title: t("audit.tab.issues"), flush: true }, issueTable(audit, comparison)),
    card({ title: t("common.pages"), flush: true }, await pageTable(audit, args)),
  ];
});

/**
 * @param {CrawlLine[]} crawls
 * @param {string | undefined} value
 */
function crawlPicker(crawls, value) {
  const label = (/** @type {CrawlLine} */ crawl) => `${dateTime(crawl.started_at)} · ${siteName(crawl.start_url)} · ${t("audit.score")} ${number(crawl.health_score)}`;
  const options = new Map(crawls.map((crawl) => [crawl.crawl_id, label(crawl)]));
  /** @param {string} chosen */
  function onchange(chosen) {
    rememberInUrl({ with: chosen, offset: null });
    refresh();
  }
  const unlisted = options.has(value ?? "") ? [] : [/** @type {const} */ ([value ?? "", value ?? UNKNOWN])];
  return h("div", { class: "picker" }, selectField({ name: "with", label: t("compare.with"), value, options: [...unlisted, ...options], onchange }));
}

/** @param {Comparison} comparison */
function totals({ score_before, score_after, score_delta: delta, urls_added, urls_removed, urls_changed }) {
  const tone = delta ? (delta > 0 ? "good" : "bad") : undefined;
  return stats([
    { label: t("overview.health"), value: signed(delta), tone, note: `${number(score_before)} → ${number(score_after)}` },
    { label: t("compare.urls-added"), value: number(urls_added) },
    { label: t("compare.urls-removed"), value: number(urls_removed) },
    { label: t("compare.urls-changed"), value: number(urls_changed) },
  ]);
}

/**
 * @param {Audit} audit
 * @param {Comparison} comparison
 */
function issueTable(audit, comparison) {
  const rows = ISSUE_CHANGES.flatMap(([change, tone]) => comparison[change].map((issue) => ({ ...issue, change, tone })));
  return table(rows, {
    label: t("audit.tab.issues"),
    empty: h("p", { class: "empty" }, t("compare.same")),
    columns: [
      { label: t("issues.issue"), kind: "main", cell: (issue) => issueLink(audit, issue) },
      { label: t("issues.severity"), cell: (issue) => severityBadge(issue.severity) },
      { label: t("compare.change"), cell: (issue) => badge(t(`compare.issue.${issue.change}`), issue.tone) },
      { label: t("compare.before"), kind: "number", cell: (issue) => number(issue.before) },
      { label: t("compare.after"), kind: "number", cell: (issue) => number(issue.after) },
      { label: t("compare.urls-fixed"), kind: "number", cell: (issue) => number(issue.urls_fixed) },
      { label: t("compare.urls-new"), kind: "number", cell: (issue) => number(issue.urls_new) },
    ],
  });
}

/**
 * @param {Audit} audit
 * @param {Args<"arachnide_compare_crawls">} args
 */
function pageTable(audit, args) {
  return pagedTable("arachnide_compare_crawls", args, (page) => page.pages, {
    label: t("common.pages"),
    param: "offset",
    limit: 25,
    empty: h("p", { class: "empty" }, t("compare.same")),
    columns: [
      {
        label: t("common.url"),
        kind: "main",
        cell: ({ url, change }) => (change === "removed" ? h("span", { class: "truncate" }, shortUrl(url, audit.whole.start_url)) : pageLink(audit, url)),
      },
      {
        label: t("compare.change"),
        kind: "text",
        cell: ({ change, fields }) => (fields.length > 0 ? fields.map(fieldChange) : badge(t(`compare.page.${change}`), PAGE_TONES[change])),
      },
    ],
  });
}

/** @param {Comparison["pages"][number]["fields"][number]} change */
function fieldChange({ field, before, after }) {
  const shown = (/** @type {unknown} */ value) => (field === "indexability" ? labelOf(field, String(value)) : String(value ?? "") || UNKNOWN);
  const name = field === "status" ? t("common.status") : field === "word_count" ? t("page.words") : labelOf("page", field);
  return h("div", { class: "field-change" }, h("small", {}, name), h("span", {}, h("del", {}, shown(before)), icon("arrow-right"), h("ins", {}, shown(after))));
}
