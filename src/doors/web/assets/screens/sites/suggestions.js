// What the site's latest audit says is worth changing.

import { call } from "../../core/api.js";
import { externalLink, h, uniqueId } from "../../core/dom.js";
import { dateTime } from "../../core/format.js";
import { lang, t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { may } from "../../core/session.js";
import { button } from "../../ui/button.js";
import { emptyState } from "../../ui/feedback.js";
import { card } from "../../ui/layout.js";
import { pagedTable } from "../../ui/table.js";
import { crawlsOfSite } from "../audit/history.js";
import { shortUrl } from "../crawls/parts.js";
import { startCrawl } from "../crawls/start.js";
import { makeChange } from "./fix.js";
import { mayChange, openSite } from "./frame.js";

/**
 * @import { Site } from "./parts.js"
 * @typedef {Result<"arachnide_suggest_fixes">["items"][number]} PageFixes
 */

/** @type {import("../../routes.js").Screen} */
export default async function suggestions({ params }) {
  const { site, frame } = await openSite(params.site, "suggestions");
  const crawl = (await crawlsOfSite(site.url)).find(({ list_mode }) => !list_mode);
  if (!crawl) {
    const action = may("editor") && button(t("crawls.new"), { kind: "primary", onclick: () => startCrawl(site.url) });
    return [frame, card({}, emptyState({ icon: "crawls", title: t("site.unaudited.title"), text: t("site.unaudited.text"), action }))];
  }
  const { crawl_id } = crawl;
  const { issues } = await call("arachnide_list_issues", { crawl_id, limit: 200, lang });
  const titles = new Map(issues.map((issue) => [issue.issue_id, issue.title]));
  const list = await pagedTable("arachnide_suggest_fixes", { crawl_id }, (page) => page.items, {
    label: t("site.tab.suggestions"),
    param: "offset",
    limit: 20,
    empty: emptyState({ icon: "check", title: t("site.nothing-to-fix") }),
    columns: [
      { label: t("change.page"), kind: "main", cell: ({ url, context }) => [externalLink(url, shortUrl(url, site.url)), h("small", {}, context.title)] },
      { label: t("site.tab.suggestions"), kind: "text", cell: (page) => fixesOf(site, page, titles) },
    ],
  });
  const text = t("site.suggestions.text", { date: dateTime(crawl.started_at) });
  const actions = button(t("site.open-audit"), { small: true, href: href(["crawls", crawl_id]) });
  return [frame, card({ title: t("site.tab.suggestions"), text, actions, flush: true }, list)];
}

/**
 * @param {Site} site
 * @param {PageFixes} page
 * @param {Map<string, string>} titles Of the issues, by id.
 */
function fixesOf(site, { url, suggestions: fixes }, titles) {
  const lines = fixes.map(({ field, target, current, proposed, because }) => {
    const draft = { url, field, target: target ?? undefined, value: field === "noindex" ? !current : (proposed ?? current) };
    const reasons = [...because.map((id) => titles.get(id) ?? id), ...(target ? [shortUrl(target, site.url)] : [])];
    const id = uniqueId();
    const fix = button(t("change.fix"), { small: true, onclick: () => makeChange(site, draft) });
    fix.setAttribute("aria-describedby", id);
    const isAllowed = mayChange(site) && site.policy.allowed_fields.includes(field);
    return h("li", {}, h("div", { id }, t(`change.field.${field}`), h("small", {}, reasons.join(" · "))), isAllowed && fix);
  });
  return h("ul", { class: "fixes" }, lines);
}
