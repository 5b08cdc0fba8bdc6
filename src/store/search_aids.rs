//! Indexes and counts that keep searches of a large crawl quick. A small crawl is scanned in less
//! time than they take to make.

use sqlx::{AssertSqlSafe, PgConnection};

use super::search::PageOrder;
use super::{CrawlKey, Store};
use crate::error::Result;

const LEAST_PAGES: i32 = 5_000;

/// Part of the transaction that stores the audit.
pub(super) async fn build(transaction: &mut PgConnection, crawl: CrawlKey) -> Result<()> {
    let query = sqlx::query_scalar("SELECT pages_crawled FROM crawls WHERE key = $1");
    let pages: Option<i32> = query.bind(crawl).fetch_optional(&mut *transaction).await?;
    if pages < Some(LEAST_PAGES) {
        return Ok(());
    }
    let table = crawl.partition("page_audits");
    let orders = [
        PageOrder::LinkScore,
        PageOrder::Depth,
        PageOrder::Inlinks,
        PageOrder::Words,
        PageOrder::Sessions,
        PageOrder::Url,
    ];
    let mut indexes = Vec::from(orders.map(|order| format!("({})", order.columns())));
    indexes.extend([
        "(status) WHERE status <> 200".to_owned(),
        "(indexable) WHERE NOT indexable".to_owned(),
        "(segment) WHERE segment IS NOT NULL".to_owned(),
        "USING gin (issue_ids)".to_owned(),
    ]);
    let create = |(number, index)| {
        format!("CREATE INDEX IF NOT EXISTS {table}_aid_{number} ON {table} {index};")
    };
    let indexes: String = indexes.iter().enumerate().map(create).collect();
    let script = format!("{indexes} ANALYZE {table};");
    sqlx::Executor::execute(&mut *transaction, sqlx::raw_sql(AssertSqlSafe(script))).await?;
    super::page_counts::build(transaction, crawl).await?;
    super::page_names::build(transaction, crawl).await
}

impl Store {
    pub(super) async fn has_search_aids(&self, crawl: CrawlKey) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM page_names WHERE crawl = $1)");
        Ok(query.bind(crawl).fetch_one(&self.pool).await?)
    }
}
