import { call } from "../../core/api.js";
import { isAudited } from "../crawls/parts.js";

/**
 * The audited crawls of the same site, newest first. They are sought among the host's last 200.
 * @param {string} url
 */
export async function crawlsOfSite(url) {
  const host = new URL(url).hostname.replace(/^www\./, "");
  const { crawls } = await call("arachnide_list_crawls", { host, limit: 200 });
  return crawls.filter((crawl) => isAudited(crawl.status) && siteOf(crawl.start_url) === siteOf(url));
}

/**
 * Those whose scores can stand beside this audit's: finished, and started alike, as in the report.
 * @param {import("./frame.js").Audit} audit
 */
export async function comparableCrawls(audit) {
  const all = await crawlsOfSite(audit.whole.start_url);
  const own = all.find((crawl) => crawl.crawl_id === audit.view.crawl_id);
  return all.filter((crawl) => crawl === own || (crawl.status === "done" && crawl.start_url === own?.start_url && crawl.list_mode === own.list_mode));
}

/** @param {string} url */
function siteOf(url) {
  return new URL(url).host.replace(/^www\./, "");
}
