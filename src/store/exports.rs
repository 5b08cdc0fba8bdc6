//! What exports read. Each query is short, so that a slow download holds no connection.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Postgres, QueryBuilder};

use super::journal::Entry;
use super::monitor::watches::Watch;
use super::packed::unpack_json;
use super::page_counts::each_page;
use super::pages::id_list;
use super::sites::Document;
use super::{CrawlKey, Store, WorkspaceId};
use crate::cpu;
use crate::error::Result;
use crate::page::{Facts, UrlId};

/// Some of an audited crawl's pages.
#[derive(Debug, Clone, Copy)]
pub struct PageSet<'a> {
    pub crawl: CrawlKey,
    pub segment: Option<&'a str>,
    pub issue_id: Option<&'a str>,
    pub kind: PageKind,
}

#[derive(Debug, Clone, Copy)]
pub enum PageKind {
    Any,
    WithImages,
    Redirecting,
    IndexableHtml,
    /// An extractor found something there, or could not run.
    Extracted,
}

#[derive(Debug, FromRow)]
pub struct PageTotals {
    pub pages: i64,
    pub links: i64,
    pub images: i64,
    /// The most bytes that their URLs take in XML.
    pub xml_bytes: i64,
}

#[derive(Debug, FromRow)]
pub struct AuditedPage {
    pub id: UrlId,
    pub url: String,
    pub segment: Option<String>,
    pub in_sitemap: bool,
    pub depth: Option<i32>,
    pub link_score: Option<i16>,
    pub inlink_count: i32,
    pub issue_count: i32,
    pub issue_ids: Vec<String>,
    /// JSON.
    pub traffic: Option<String>,
}

/// A URL that a page names, and what it answered if it was asked.
#[derive(Debug)]
pub struct NamedUrl {
    pub id: UrlId,
    pub url: String,
    pub status: Option<i16>,
    /// Of an image or another file that is no page.
    pub size_bytes: Option<u64>,
}

#[derive(Debug, FromRow)]
pub struct PastScore {
    pub started_at: DateTime<Utc>,
    #[sqlx(try_from = "i16")]
    pub health: u8,
}

impl PageSet<'_> {
    fn select(&self, columns: &str, source: &str) -> QueryBuilder<Postgres> {
        let mut sql = QueryBuilder::new(format!("SELECT {columns} FROM {source} WHERE crawl = "));
        sql.push_bind(self.crawl);
        if let Some(segment) = self.segment {
            sql.push(" AND segment = ").push_bind(segment);
        }
        if let Some(issue_id) = self.issue_id {
            sql.push(" AND issue_ids @> ").push_bind([issue_id]);
        }
        sql.push(match self.kind {
            PageKind::Any => "",
            PageKind::WithImages => " AND has_images",
            PageKind::Redirecting => " AND status BETWEEN 300 AND 399 AND status <> 304",
            PageKind::IndexableHtml => " AND indexable AND is_html",
            PageKind::Extracted => " AND is_extracted",
        });
        sql
    }
}

impl Store {
    /// A number that changes with each audit of the crawl. `None` while it has none.
    pub async fn audit_edition(&self, crawl: CrawlKey) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT edition FROM segment_audits JOIN crawls ON key = crawl
             WHERE crawl = $1 AND segment = '' AND status IN ('done', 'stopped')",
        );
        Ok(query.bind(crawl).fetch_optional(&self.pool).await?)
    }

    pub async fn page_totals(&self, pages: PageSet<'_>) -> Result<PageTotals> {
        let sums = ["pages", "links", "images", "xml_bytes"]
            .map(|column| format!("coalesce(sum({column}), 0)::bigint AS {column}"));
        let mut sql = pages.select(&sums.join(", "), &self.page_counts(pages.crawl).await?);
        Ok(sql.build_query_as().fetch_one(&self.pool).await?)
    }

    /// Each page with the number of its links and images, in the order the crawl found them.
    pub async fn page_weights(&self, pages: PageSet<'_>) -> Result<Vec<(UrlId, i32)>> {
        let mut sql = pages.select("id, links + images", &each_page(pages.crawl));
        Ok(sql.push(" ORDER BY id").build_query_as().fetch_all(&self.pool).await?)
    }

    /// The start page, then by Link Score.
    pub async fn leading_pages(&self, pages: PageSet<'_>, count: u32) -> Result<Vec<UrlId>> {
        let mut sql = pages.select("id", &each_page(pages.crawl));
        sql.push(" ORDER BY depth = 0 IS TRUE DESC, link_score DESC NULLS LAST, id LIMIT ");
        Ok(sql.push_bind(i64::from(count)).build_query_scalar().fetch_all(&self.pool).await?)
    }

    /// In the order of `ids`.
    pub async fn audited_pages(&self, crawl: CrawlKey, ids: &[UrlId]) -> Result<Vec<AuditedPage>> {
        let query = sqlx::query_as(
            "SELECT id, url, segment, in_sitemap, depth, link_score, inlink_count, issue_count, issue_ids, traffic
             FROM page_audits WHERE crawl = $1 AND id = ANY ($2) ORDER BY array_position($2, id)",
        );
        Ok(query.bind(crawl).bind(id_list(ids.iter().copied())).fetch_all(&self.pool).await?)
    }

    pub async fn named_urls(&self, crawl: CrawlKey, ids: Vec<UrlId>) -> Result<Vec<NamedUrl>> {
        type Row = (UrlId, String, Option<i16>, Option<Vec<u8>>);
        // One lookup each. Until a new crawl has statistics, `= ANY` would scan all of its URLs.
        let query = sqlx::query_as(
            "SELECT id, url, status, facts FROM unnest($2) wanted (id)
                 CROSS JOIN LATERAL (SELECT url FROM urls WHERE crawl = $1 AND id = wanted.id LIMIT 1) named
                 LEFT JOIN LATERAL (
                     SELECT status, CASE WHEN is_probe THEN facts END AS facts FROM pages
                     WHERE crawl = $1 AND id = wanted.id ORDER BY is_probe LIMIT 1
                 ) answer ON true",
        );
        let rows: Vec<Row> = query.bind(crawl).bind(id_list(ids)).fetch_all(&self.pool).await?;
        let named = |(id, url, status, facts): Row| {
            let facts = facts.as_deref().map(unpack_json::<Facts>).transpose()?;
            Ok(NamedUrl { id, url, status, size_bytes: facts.and_then(|facts| facts.size_bytes) })
        };
        cpu::run(move || rows.into_iter().map(named).collect()).await?
    }

    /// This crawl's score and those of the finished ones before it that started alike, newest first.
    pub async fn past_scores(
        &self,
        crawl: CrawlKey,
        segment: Option<&str>,
        count: u32,
    ) -> Result<Vec<PastScore>> {
        let query = sqlx::query_as(
            "SELECT started_at, health FROM (
                 SELECT past.key, past.started_at,
                     (coalesce(part.report, past.report)->'score'->>'health')::smallint AS health
                 FROM crawls this
                     JOIN crawls past USING (workspace_id, start_url)
                     JOIN segment_audits part ON part.crawl = past.key AND part.segment = $2
                 WHERE this.key = $1 AND past.options->'mode' = this.options->'mode'
                     AND (past.key = $1 OR past.key < $1 AND past.status = 'done')
             ) scores WHERE health IS NOT NULL ORDER BY key DESC LIMIT $3",
        );
        let query = query.bind(crawl).bind(segment.unwrap_or_default()).bind(i64::from(count));
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// How many checks a watch has as far as `last`, the number of the last of them, and the names
    /// of their values.
    pub async fn history_extent(
        &self,
        watch: &Watch,
        last: Option<i64>,
    ) -> Result<(i64, i64, Vec<String>)> {
        let query = sqlx::query_as(
            "WITH checks AS NOT MATERIALIZED (
                 SELECT id, observed FROM watch_checks WHERE watch_id = $1 AND ($2 IS NULL OR id <= $2))
             SELECT count(*), coalesce(max(id), 0),
                 ARRAY(SELECT DISTINCT jsonb_object_keys(observed) FROM checks ORDER BY 1)
             FROM checks",
        );
        Ok(query.bind(watch.id).bind(last).fetch_one(&self.pool).await?)
    }

    /// How many entries a site's journal has as far as `last`, and the number of the last of them.
    pub async fn journal_extent(
        &self,
        workspace: WorkspaceId,
        site: &str,
        last: Option<i64>,
    ) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "SELECT count(*), coalesce(max(sequence), 0) FROM changes JOIN batches ON batches.id = batch
             WHERE workspace_id = $1 AND site = $2 AND ($3 IS NULL OR sequence <= $3)",
        );
        Ok(query.bind(workspace).bind(site).bind(last).fetch_one(&self.pool).await?)
    }

    /// The first entries in a range of numbers, each with its own.
    pub async fn journal_stretch<D: Document>(
        &self,
        workspace: WorkspaceId,
        site: &str,
        numbers: std::ops::RangeInclusive<i64>,
    ) -> Result<Vec<(i64, Entry<D>)>> {
        use sqlx::Row;
        let query = sqlx::query(
            "SELECT sequence, changes.id, batch, location, actor, approved_by, undoes, status, touched, record, at
             FROM changes JOIN batches ON batches.id = batch
             WHERE workspace_id = $1 AND site = $2 AND sequence BETWEEN $3 AND $4 ORDER BY sequence LIMIT 200",
        );
        let query = query.bind(workspace).bind(site).bind(numbers.start()).bind(numbers.end());
        let rows = query.fetch_all(&self.pool).await?;
        rows.iter().map(|row| Ok((row.try_get("sequence")?, Entry::from_row(row)?))).collect()
    }
}
