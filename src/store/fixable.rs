//! The pages of an audit that a change could fix.

use foldhash::HashSet;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::QueryAs;
use sqlx::{AssertSqlSafe, FromRow, Postgres};

use super::page_orders::Entry;
use super::search::PageOrder;
use super::{CrawlKey, Listing, Store, Window};
use crate::error::Result;
use crate::page::UrlId;

const COLUMNS: &str = "id, url, link_score, indexable, issue_ids";
const IS_FIXABLE: &str = "crawl = $1 AND issue_ids && ($2 || $3 || $4)";
const PRIORITY: &str = "CASE WHEN issue_ids && $2 THEN 0 WHEN issue_ids && $3 THEN 1 ELSE 2 END";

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

impl Store {
    /// The pages with any of these issues, by the first group that they have one of and then by
    /// Link Score.
    pub async fn fixable_pages(
        &self,
        crawl: CrawlKey,
        groups: &[Vec<&str>; 3],
        only: Option<UrlId>,
        window: Window,
    ) -> Result<Listing<FixablePage>> {
        if only.is_none() && self.has_search_aids(crawl).await? {
            let read = || self.fixable_pages_with_aids(crawl, groups, window);
            return self.of_one_audit(crawl, read).await;
        }
        let query = format!(
            "SELECT {COLUMNS}, {PRIORITY} AS priority FROM page_audits
             WHERE {IS_FIXABLE} AND ($5 IS NULL OR id = $5) ORDER BY priority, {}, url_rank",
            PageOrder::LinkScore.key()
        );
        let pages = with_groups(query, crawl, groups).bind(only.map(|id| id.0 as i32));
        let pages: Vec<FixablePage> = pages.fetch_all(&self.pool).await?;
        Ok(Listing { total: pages.len() as u32, rows: window.of(pages).collect() })
    }

    async fn fixable_pages_with_aids(
        &self,
        crawl: CrawlKey,
        groups: &[Vec<&str>; 3],
        window: Window,
    ) -> Result<Listing<FixablePage>> {
        let query = format!(
            "SELECT {PRIORITY}, sum(pages)::integer, array_agg(kind) FROM page_counts
             WHERE {IS_FIXABLE} GROUP BY 1 ORDER BY 1"
        );
        let counts: Vec<(i32, i32, Vec<i64>)> =
            with_groups(query, crawl, groups).fetch_all(&self.pool).await?;
        let mut listing = Listing { rows: Vec::new(), total: 0 };
        for (priority, count, kinds) in counts {
            let rest = Window {
                offset: window.offset.saturating_sub(listing.total),
                limit: window.limit - listing.rows.len() as u32,
            };
            let kinds = HashSet::from_iter(kinds);
            let passes = |page: &Entry| kinds.contains(&page.kind);
            let ranks = self
                .ranks_in_order(crawl, PageOrder::LinkScore, (rest, count as u32), passes)
                .await?;
            let columns = format!("{COLUMNS}, {priority} AS priority");
            listing.rows.extend(self.pages_ranked(crawl, &columns, &ranks).await?);
            listing.total += count as u32;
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

fn with_groups<'q, T: for<'r> FromRow<'r, PgRow>>(
    query: String,
    crawl: CrawlKey,
    [first, second, third]: &'q [Vec<&str>; 3],
) -> QueryAs<'q, Postgres, T, PgArguments> {
    sqlx::query_as(AssertSqlSafe(query)).bind(crawl).bind(first).bind(second).bind(third)
}
