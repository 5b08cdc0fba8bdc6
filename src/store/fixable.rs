//! The pages of an audit that a change could fix.

use sqlx::{AssertSqlSafe, FromRow};

use super::search::PageOrder;
use super::{CrawlKey, Listing, Store, Window};
use crate::error::Result;
use crate::page::UrlId;

#[derive(Debug, FromRow)]
pub struct FixablePage {
    pub id: UrlId,
    pub url: String,
    /// The place of the first group of issues that it has one of.
    pub priority: i32,
    pub link_score: Option<i16>,
    pub indexable: Option<bool>,
    pub issue_ids: Vec<String>,
}

/// The pages that have one of the issues `$2`, and none of the more urgent `$3`.
const OF_PRIORITY: &str = "crawl = $1 AND issue_ids && $2 AND NOT issue_ids && $3";

impl Store {
    /// The pages with any of these issues, by the first group that they have one of and then by
    /// Link Score. Each group is read apart, so that an index can give its order.
    pub async fn fixable_pages(
        &self,
        crawl: CrawlKey,
        groups: &[Vec<&str>],
        only: Option<UrlId>,
        window: Window,
    ) -> Result<Listing<FixablePage>> {
        let (counts, is_wanted) = match only {
            Some(UrlId(id)) => (super::page_counts::each_page(crawl), format!("AND id = {id}")),
            None => (self.page_counts(crawl).await?, String::new()),
        };
        let mut listing = Listing { rows: Vec::new(), total: 0 };
        for (priority, issues) in groups.iter().enumerate() {
            let more_urgent = groups[..priority].concat();
            let count = format!(
                "SELECT coalesce(sum(pages), 0)::integer FROM {counts} WHERE {OF_PRIORITY} {is_wanted}"
            );
            let count = sqlx::query_scalar(AssertSqlSafe(count)).bind(crawl);
            let count: i32 = count.bind(issues).bind(&more_urgent).fetch_one(&self.pool).await?;
            let offset = window.offset.saturating_sub(listing.total);
            let room = window.limit - listing.rows.len() as u32;
            // Asked for more than there are, Postgres would walk the index to its end.
            let limit = room.min((count as u32).saturating_sub(offset));
            listing.total += count as u32;
            if limit == 0 {
                continue;
            }
            let rows = format!(
                "SELECT id, url, link_score, indexable, issue_ids, {priority} AS priority
                 FROM page_audits WHERE {OF_PRIORITY} {is_wanted} ORDER BY {} OFFSET $4 LIMIT $5",
                PageOrder::LinkScore.columns()
            );
            let rows =
                sqlx::query_as(AssertSqlSafe(rows)).bind(crawl).bind(issues).bind(&more_urgent);
            let rows = rows.bind(i64::from(offset)).bind(i64::from(limit));
            listing.rows.extend(rows.fetch_all(&self.pool).await?);
        }
        Ok(listing)
    }

    /// The URLs of the strongest indexable pages.
    pub async fn strongest_pages(&self, crawl: CrawlKey, count: u32) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT url FROM page_audits WHERE crawl = $1 AND indexable AND word_count IS NOT NULL
             ORDER BY link_score DESC NULLS LAST, url_rank LIMIT $2",
        );
        Ok(query.bind(crawl).bind(i64::from(count)).fetch_all(&self.pool).await?)
    }
}
