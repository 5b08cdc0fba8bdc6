//! What keeps reads of a large crawl quick. A small crawl is scanned in less time than these take
//! to make.

use futures::TryStreamExt;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, Row};
use strum::VariantArray;

use super::page_counts::{self, KIND};
use super::page_names::{self, NewBlock};
use super::page_orders::{self, SortKeys};
use super::search::PageOrder;
use super::{CrawlKey, Store};
use crate::cpu;
use crate::error::Result;

const LEAST_PAGES: i32 = 5_000;

/// Part of the transaction that stores the audit.
pub(super) async fn build(transaction: &mut PgConnection, crawl: CrawlKey) -> Result<()> {
    let query = sqlx::query_scalar("SELECT pages_crawled FROM crawls WHERE key = $1");
    let pages: Option<i32> = query.bind(crawl).fetch_optional(&mut *transaction).await?;
    if pages < Some(LEAST_PAGES) {
        return Ok(());
    }
    let [table, pages, urls] = ["page_audits", "pages", "urls"].map(|table| crawl.partition(table));
    // Without statistics, Postgres takes the whole crawl for a few rows. A small sample will do.
    let script = format!(
        "CREATE INDEX IF NOT EXISTS {table}_by_link_score ON {table} (link_score DESC NULLS LAST, url_rank);
         CREATE INDEX IF NOT EXISTS {table}_by_depth ON {table} (depth, url_rank);
         CREATE INDEX IF NOT EXISTS {table}_by_url ON {table} (url_rank);
         SET LOCAL default_statistics_target = 10;
         ANALYZE {table} (crawl, id, url_rank, depth, link_score, indexable, word_count, segment, issue_ids);
         ANALYZE (SKIP_LOCKED) {pages} (crawl, id, is_probe), {urls} (crawl, id, key);"
    );
    sqlx::Executor::execute(&mut *transaction, sqlx::raw_sql(AssertSqlSafe(script))).await?;
    page_counts::build(transaction, crawl).await?;
    let (names, keys) = read_pages(transaction, &table).await?;
    page_names::build(transaction, crawl, names).await?;
    page_orders::build(transaction, crawl, keys).await
}

/// In the order of `url_rank`.
async fn read_pages(
    transaction: &mut PgConnection,
    table: &str,
) -> Result<(Vec<NewBlock>, Vec<SortKeys>)> {
    // A null comes last in an ascending order.
    let key = |order: &PageOrder| {
        format!(
            "least(greatest(coalesce({}, {MAX}), -{MAX}), {MAX})::integer",
            order.key(),
            MAX = i32::MAX
        )
    };
    let keys: Vec<_> = PageOrder::VARIANTS.iter().map(key).collect();
    let query =
        format!("SELECT url, title, {KIND}, {} FROM {table} ORDER BY url_rank", keys.join(", "));
    let rows = sqlx::query(AssertSqlSafe(query)).persistent(false).fetch(transaction);
    let mut blocks = rows.try_chunks(page_names::PAGES_PER_BLOCK).map_err(|error| error.1);
    let (mut names, mut keys) = (Vec::new(), Vec::new());
    while let Some(rows) = blocks.try_next().await? {
        for row in &rows {
            keys.push(sort_keys(row)?);
        }
        let pages = rows.iter().map(FromRow::from_row).collect::<Result<Vec<_>, _>>()?;
        names.push(cpu::run(move || NewBlock::of(&pages)).await??);
    }
    Ok((names, keys))
}

fn sort_keys(row: &PgRow) -> Result<SortKeys> {
    let mut keys = [0; _];
    for (key, column) in keys.iter_mut().zip(3_usize..) {
        *key = row.try_get(column)?;
    }
    Ok((keys, row.try_get(2)?))
}

impl Store {
    /// For a read of several statements, between which a new audit could replace the earlier one.
    pub(super) async fn of_one_audit<T, F>(
        &self,
        crawl: CrawlKey,
        read: impl Fn() -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        loop {
            let edition = self.audit_edition(crawl).await?;
            let answer = read().await?;
            if self.audit_edition(crawl).await? == edition {
                return Ok(answer);
            }
        }
    }

    pub(super) async fn has_search_aids(&self, crawl: CrawlKey) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM page_names WHERE crawl = $1)");
        Ok(query.bind(crawl).fetch_one(&self.pool).await?)
    }
}
