//! How many of an audit's pages are alike, and their sums. A large crawl stores these, so that a
//! total takes no longer there than in a small one.

use sqlx::{AssertSqlSafe, PgConnection};

use super::{CrawlKey, Store};
use crate::error::Result;

/// Equal for the pages that no filter of a search tells apart, their names aside.
pub(super) const KIND: &str =
    "hashtextextended((status, indexable, depth, segment, issue_ids)::text, 0)";
const TRAITS: &str =
    "crawl, status, indexable, depth, segment, issue_ids, is_html, has_images, is_extracted";

/// Part of the transaction that stores the audit.
pub(super) async fn build(transaction: &mut PgConnection, crawl: CrawlKey) -> Result<()> {
    let (key, pages) = (crawl.0, pages_of(&crawl.partition("page_audits"), crawl));
    let script = format!(
        "DELETE FROM page_counts WHERE crawl = {key};
         INSERT INTO page_counts ({TRAITS}, kind, pages, links, images, xml_bytes)
         SELECT {TRAITS}, {KIND}, sum(pages), sum(links), sum(images), sum(xml_bytes)
         FROM {pages} GROUP BY {TRAITS}"
    );
    sqlx::Executor::execute(transaction, sqlx::raw_sql(AssertSqlSafe(script))).await?;
    Ok(())
}

/// `page_audits`, with the columns of `page_counts` too.
pub(super) fn each_page(crawl: CrawlKey) -> String {
    pages_of("page_audits", crawl)
}

fn pages_of(table: &str, CrawlKey(key): CrawlKey) -> String {
    format!(
        "(SELECT *, word_count IS NOT NULL AS is_html, image_count > 0 AS has_images,
              id IN (SELECT unnest(extracted) FROM segment_audits WHERE crawl = {key} AND segment = '') AS is_extracted,
              1 AS pages, link_count AS links, image_count AS images,
              6 * octet_length(url) - 5 * octet_length(translate(url, '&<>\"''', '')) AS xml_bytes
          FROM {table}) each_page"
    )
}

impl Store {
    /// What to sum an audited crawl's totals from.
    pub(super) async fn page_counts(&self, crawl: CrawlKey) -> Result<String> {
        let is_stored = self.has_search_aids(crawl).await?;
        Ok(if is_stored { "page_counts".to_owned() } else { each_page(crawl) })
    }
}
