import { h } from "../../core/dom.js";
import { dateTime, number, percent, signed } from "../../core/format.js";
import { labelOf, t } from "../../core/i18n.js";
import { button } from "../../ui/button.js";
import { bars, donut, lineChart, ring } from "../../ui/charts.js";
import { emptyState } from "../../ui/feedback.js";
import { badge, card, columns, stats } from "../../ui/layout.js";
import { httpTone, scoreTone } from "../crawls/parts.js";
import { auditScreen } from "./frame.js";
import { comparableCrawls } from "./history.js";
import { caveats, issueLink, partsTable, segmentName, severityBadge } from "./parts.js";
import { trafficCards } from "./traffic.js";

/**
 * @import { Audit } from "./frame.js"
 * @import { CrawlLine } from "../crawls/parts.js"
 */

const TREND_CRAWLS = 20;
const TOP_ISSUES = 7;
/** Deeper pages share one bar. */
const LAST_DEPTH = 7;

export default auditScreen("overview", async (audit) => {
  // A crawl's line has the score of the whole site only.
  const history = audit.view.segment ? [] : await comparableCrawls(audit);
  const scored = history.filter((crawl) => typeof crawl.health_score === "number");
  const at = scored.findIndex((crawl) => crawl.crawl_id === audit.view.crawl_id);
  const trend = scored.slice(Math.max(0, at + 2 - TREND_CRAWLS)).slice(0, TREND_CRAWLS).toReversed();
  return [
    caveats(audit.summary.crawl_warnings),
    columns(scoreCard(audit, at < 0 ? undefined : scored[at + 1]), !audit.view.segment && trendCard(audit, trend)),
    totals(audit),
    columns(topIssues(audit), categoryCard(audit)),
    columns(statusCard(audit), depthCard(audit)),
    trafficCards(audit),
    segmentCard(audit),
  ];
});

/**
 * @param {Audit} audit
 * @param {CrawlLine | undefined} previous
 */
function scoreCard(audit, previous) {
  const { health_score: score, grade, pillars } = audit.summary;
  const change = previous && (score ?? 0) - (previous.health_score ?? 0);
  const changeBadge = change ? badge(t("overview.change", { change: signed(change) }), change > 0 ? "good" : "bad") : null;
  const rows = /** @type {const} */ (["technical", "content", "linking", "performance"]).flatMap((id) =>
    pillars ? [{ label: t(`pillar.${id}`), value: pillars[id], tone: scoreTone(pillars[id]) }] : [],
  );
  const caption = grade ? t("overview.grade", { grade }) : undefined;
  return card(
    { title: t("overview.health"), actions: changeBadge },
    h("div", { class: "scored" }, ring(score, { label: t("overview.health"), tone: scoreTone(score), caption }), bars(rows, 100)),
  );
}

/**
 * @param {Audit} audit
 * @param {CrawlLine[]} crawls Oldest first.
 */
function trendCard(audit, crawls) {
  const title = t("overview.trend");
  if (crawls.length < 2) return card({ title }, h("p", { class: "empty" }, t("overview.no-trend")));
  const points = crawls.map((crawl) => ({
    label: dateTime(crawl.started_at),
    value: crawl.health_score ?? 0,
    marked: crawl.crawl_id === audit.view.crawl_id,
  }));
  const scores = points.map(({ value }) => value);
  const min = Math.min(80, 20 * Math.floor(Math.min(...scores) / 20));
  const max = Math.max(min + 20, 20 * Math.ceil(Math.max(...scores) / 20));
  return card({ title }, lineChart(points, { label: title, min, max }));
}

/** @param {Audit} audit */
function totals({ summary: { pages, issues }, href }) {
  /** @type {(severity: "error" | "warning" | "notice", count: number, tone: "bad" | "warn" | "info") => Parameters<typeof stats>[0][number]} */
  const found = (severity, count, tone) => ({
    label: t(`severity.${severity}s`),
    value: number(count),
    tone: count ? tone : undefined,
    href: href(["issues"], { severity }),
  });
  return stats([
    { label: t("overview.html-pages"), value: number(pages.html), href: href(["pages"]) },
    { label: t("page.indexable"), value: percent(pages.html ? pages.indexable / pages.html : null), href: href(["pages"], { indexable: true }) },
    found("error", issues.errors, "bad"),
    found("warning", issues.warnings, "warn"),
    found("notice", issues.notices, "info"),
  ]);
}

/** @param {Audit} audit */
function topIssues(audit) {
  const rows = audit.summary.top_issues.slice(0, TOP_ISSUES).map((issue) =>
    h("li", {}, severityBadge(issue.severity), issueLink(audit, issue), h("small", {}, t("audit.url-count", { count: issue.count }))),
  );
  const actions = button(t("audit.tab.plan"), { href: audit.href(["plan"]), small: true, icon: "bolt" });
  const none = emptyState({ icon: "check", title: t("issues.none") });
  return card({ title: t("overview.top-issues"), actions, flush: true }, rows.length ? h("ul", { class: "rows top-issues" }, rows) : none);
}

/** @param {Audit} audit */
function categoryCard(audit) {
  const scores = Object.entries(audit.summary.category_scores).toSorted(([, a], [, b]) => a - b);
  const rows = scores.map(([category, value]) => ({
    label: labelOf("category", category),
    value,
    tone: scoreTone(value),
    href: audit.href(["issues"], { category }),
  }));
  const flawed = rows.filter(({ value }) => value < 100);
  const clean = rows.filter(({ value }) => value === 100).map(({ label }) => label);
  return (
    scores.length > 0 &&
    card(
      { title: t("overview.categories") },
      bars(flawed, 100),
      clean.length > 0 && h("small", { class: "footnote" }, t("overview.clean", { categories: clean.join(", ") })),
    )
  );
}

/** @param {Audit} audit */
function statusCard({ summary, href }) {
  const codes = Object.entries(summary.status_codes);
  const classes = /** @type {const} */ ([
    ["ok", 200, 299],
    ["redirect", 300, 399],
    ["client_error", 400, 499],
    ["server_error", 500, Infinity],
    ["no_response", 0, 0],
  ]);
  const shares = classes.map(([status, least, most]) => ({
    label: t(`http.${status}`),
    value: codes.reduce((sum, [code, urls]) => sum + (least <= Number(code) && Number(code) <= most ? urls : 0), 0),
    tone: status === "client_error" ? /** @type {const} */ ("warn") : httpTone(least),
    href: href(["pages"], { status }),
  }));
  const blocked = { label: t("http.blocked"), value: summary.pages.blocked, tone: httpTone(null) };
  return card({ title: t("overview.statuses") }, donut([...shares, blocked].filter(({ value }) => value > 0), t("audit.urls")));
}

/** @param {Audit} audit */
function depthCard({ summary, href }) {
  const { none, ...reached } = summary.depths;
  /** @type {number[]} */
  const counts = [];
  for (const [depth, pages] of Object.entries(reached)) {
    const at = Math.min(Number(depth), LAST_DEPTH);
    counts[at] = (counts[at] ?? 0) + pages;
  }
  const rows = counts.flatMap((value, depth) => ({
    label: depth === 0 ? t("depth.start") : t(depth < LAST_DEPTH ? "depth.clicks" : "depth.or-more", { count: depth }),
    value,
    href: href(["pages"], { depth_min: depth, depth_max: depth < LAST_DEPTH ? depth : null }),
  }));
  const unreached = none ? [{ label: t("depth.none"), value: none, tone: httpTone(null) }] : [];
  return rows.length > 0 && card({ title: t("overview.depths") }, bars([...rows, ...unreached]));
}

/** @param {Audit} audit */
function segmentCard({ summary: { segments }, href }) {
  if (!segments?.length) return null;
  const title = t("overview.segments");
  const rows = partsTable(title, segments, (segment) => h("a", { href: href([], { segment: segment.id }) }, segmentName(segment)));
  return card({ title, flush: true }, rows);
}
