//! Passes over all of a crawl's pages, and what they found.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::FromRow;
use uuid::Uuid;

use super::leases::others_at_site;
use super::packed::{pack_json, unpack, unpack_json};
use super::pages::id_list;
use super::{CrawlKey, Listing, Store, Window};
use crate::cpu;
use crate::error::{Code, Error, Result};
use crate::page::{Facts, UrlId};

const AT_ONCE: i64 = 3;
const MISHAPS_KEPT: i32 = 10;

#[derive(Debug, Clone, FromRow)]
pub struct Sweep {
    key: i64,
    pub is_done: bool,
    pub error: Option<String>,
    pub next_page: UrlId,
    pub pages_read: i32,
    pub hits: i32,
    pub pages_unread: i32,
    pub mishaps: Vec<String>,
}

/// What a sweep found in one stretch of pages.
#[derive(Debug, Default)]
pub struct Harvest {
    pub pages_read: usize,
    hits: Vec<String>,
    /// One for each page that could not be read.
    pub mishaps: Vec<String>,
}

/// An audited HTML page.
#[derive(Debug, FromRow)]
pub struct SweptPage {
    pub id: UrlId,
    pub url: String,
    pub indexable: bool,
    pub link_score: Option<i16>,
    main_text: Vec<u8>,
}

#[derive(Debug, FromRow)]
pub struct LinkTarget {
    pub id: UrlId,
    pub url: String,
    pub inlink_count: i32,
    pub aliases: Vec<UrlId>,
}

impl Harvest {
    pub fn add(&mut self, hit: &impl Serialize) -> Result<()> {
        self.hits.push(serde_json::to_string(hit)?);
        Ok(())
    }
}

impl SweptPage {
    pub fn main_text(&self) -> Result<String> {
        unpack(&self.main_text)
    }
}

impl Store {
    /// Starts the sweep with this fingerprint, or takes it over from a runner that has died. Returns
    /// it if the caller is to run it. A result is forgotten ten minutes after it was delivered.
    pub async fn claim_sweep(
        &self,
        crawl: CrawlKey,
        fingerprint: Uuid,
        fetches: bool,
    ) -> Result<Option<Sweep>> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("SELECT FROM crawls WHERE key = $1 FOR NO KEY UPDATE")
            .bind(crawl)
            .execute(&mut *transaction)
            .await?;
        sqlx::query(
            "DELETE FROM sweeps WHERE crawl = $1 AND (delivered_at < now() - interval '10 minutes'
                 OR heartbeat_at < now() - interval '1 day' OR delivered_at IS NOT NULL AND error IS NOT NULL)",
        )
        .bind(crawl)
        .execute(&mut *transaction)
        .await?;
        let claimed = sqlx::query_as(
            "INSERT INTO sweeps (crawl, fingerprint, fetches) VALUES ($1, $2, $3)
             ON CONFLICT (crawl, fingerprint) DO UPDATE SET heartbeat_at = now()
                 WHERE NOT sweeps.is_done AND sweeps.heartbeat_at < now() - interval '10 seconds'
             RETURNING *",
        );
        let claimed = claimed
            .bind(crawl)
            .bind(fingerprint)
            .bind(fetches)
            .fetch_optional(&mut *transaction)
            .await?;
        let running = sqlx::query_scalar(
            "SELECT count(*) FROM sweeps WHERE crawl = $1 AND NOT is_done AND heartbeat_at > now() - interval '10 seconds'",
        );
        let running: i64 = running.bind(crawl).fetch_one(&mut *transaction).await?;
        if claimed.is_some() && running > AT_ONCE {
            let message =
                format!("{AT_ONCE} searches of this crawl are under way, which is the limit.");
            return Err(Error::new(Code::RateLimited, message).hint("Try again when one is done."));
        }
        transaction.commit().await?;
        Ok(claimed)
    }

    pub async fn sweep(&self, crawl: CrawlKey, fingerprint: Uuid) -> Result<Option<Sweep>> {
        let query = sqlx::query_as("SELECT * FROM sweeps WHERE crawl = $1 AND fingerprint = $2");
        Ok(query.bind(crawl).bind(fingerprint).fetch_optional(&self.pool).await?)
    }

    /// How many crawls and sweeps are fetching from the site. `None` once the sweep is gone.
    pub async fn sweep_heartbeat(&self, sweep: &Sweep) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(concat!(
            "UPDATE sweeps SET heartbeat_at = now() FROM crawls
             WHERE sweeps.key = $1 AND crawls.key = sweeps.crawl
             RETURNING (crawls.status = 'running')::integer + ",
            others_at_site!()
        ));
        Ok(query.bind(sweep.key).fetch_optional(&self.pool).await?)
    }

    /// The sweep as it is afterwards; `None` if another runner was first, or it is gone.
    pub async fn advance_sweep(
        &self,
        sweep: &Sweep,
        next_page: UrlId,
        harvest: Harvest,
    ) -> Result<Option<Sweep>> {
        let query = sqlx::query_as(
            "WITH advanced AS (
                 UPDATE sweeps SET next_page = $3, pages_read = pages_read + $4, hits = hits + cardinality($5),
                     pages_unread = pages_unread + cardinality($6), mishaps = (mishaps || $6)[:$7]
                 WHERE key = $1 AND next_page = $2 AND NOT is_done RETURNING *
             ), kept AS (
                 INSERT INTO sweep_hits (sweep, place, hit)
                 SELECT key, hits - cardinality($5) + number - 1, hit
                 FROM advanced, unnest($5) WITH ORDINALITY found (hit, number)
             )
             SELECT * FROM advanced",
        )
        .bind(sweep.key)
        .bind(sweep.next_page.0 as i32)
        .bind(next_page.0 as i32)
        .bind(harvest.pages_read as i32)
        .bind(harvest.hits)
        .bind(harvest.mishaps)
        .bind(MISHAPS_KEPT);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    pub async fn forget_ended_sweeps(&self, crawl: CrawlKey) -> Result<()> {
        let query = sqlx::query("DELETE FROM sweeps WHERE crawl = $1 AND delivered_at IS NOT NULL");
        query.bind(crawl).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn end_sweep(&self, sweep: &Sweep, error: Option<String>) -> Result<()> {
        let query = sqlx::query(
            "UPDATE sweeps SET is_done = true, error = $2 WHERE key = $1 AND NOT is_done",
        );
        query.bind(sweep.key).bind(error).execute(&self.pool).await?;
        Ok(())
    }

    /// Paging through a result keeps it from being forgotten; asking for its start again does not.
    pub async fn deliver_sweep<T: DeserializeOwned>(
        &self,
        sweep: &Sweep,
        window: Window,
    ) -> Result<Vec<T>> {
        let hits: Vec<String> = sqlx::query_scalar(
            "WITH noted AS (UPDATE sweeps SET delivered_at = now() WHERE key = $1 AND $4 AND (delivered_at IS NULL OR $2 > 0))
             SELECT hit FROM sweep_hits WHERE sweep = $1 AND place >= $2 AND place < $3 ORDER BY place",
        )
        .bind(sweep.key)
        .bind(i64::from(window.offset))
        .bind(i64::from(window.offset.saturating_add(window.limit)).min(sweep.hits.into()))
        .bind(sweep.is_done)
        .fetch_all(&self.pool)
        .await?;
        hits.iter().map(|hit| Ok(serde_json::from_str(hit)?)).collect()
    }

    /// The next HTML pages by id, from `first` on.
    pub async fn pages_to_sweep(
        &self,
        crawl: CrawlKey,
        segment: Option<&str>,
        first: UrlId,
        count: u32,
    ) -> Result<Vec<SweptPage>> {
        let query = sqlx::query_as(
            "SELECT id, url, indexable IS TRUE AS indexable, link_score,
                 (SELECT main_text FROM pages WHERE crawl = $1 AND id = audit.id AND NOT is_probe) AS main_text
             FROM page_audits audit
             WHERE crawl = $1 AND id >= $3 AND word_count IS NOT NULL AND ($2 IS NULL OR segment = $2)
             ORDER BY id LIMIT $4",
        );
        Ok(query
            .bind(crawl)
            .bind(segment)
            .bind(first.0 as i32)
            .bind(i64::from(count))
            .fetch_all(&self.pool)
            .await?)
    }

    /// Indexable HTML pages, those with the fewest incoming links first.
    pub async fn link_targets(
        &self,
        crawl: CrawlKey,
        segment: Option<&str>,
        only: Option<UrlId>,
        count: u32,
    ) -> Result<Vec<LinkTarget>> {
        let query = sqlx::query_as(
            "SELECT id, url, inlink_count, aliases FROM page_audits
             WHERE crawl = $1 AND indexable AND word_count IS NOT NULL AND ($2 IS NULL OR segment = $2) AND ($3 IS NULL OR id = $3)
             ORDER BY inlink_count, id LIMIT $4",
        );
        let only = only.map(|id| id.0 as i32);
        Ok(query
            .bind(crawl)
            .bind(segment)
            .bind(only)
            .bind(i64::from(count))
            .fetch_all(&self.pool)
            .await?)
    }

    /// Rewrites the facts of these pages.
    pub async fn amend_facts(
        &self,
        crawl: CrawlKey,
        ids: Vec<UrlId>,
        mut amend: impl FnMut(UrlId, &mut Facts) + Send + 'static,
    ) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let rows = sqlx::query_as(
            "SELECT id, facts FROM pages WHERE crawl = $1 AND id = ANY ($2) AND NOT is_probe ORDER BY id FOR UPDATE",
        );
        let rows: Vec<(UrlId, Vec<u8>)> =
            rows.bind(crawl).bind(id_list(ids)).fetch_all(&mut *transaction).await?;
        let rewrite = move |(id, frame): (UrlId, Vec<u8>)| {
            let mut facts = unpack_json(&frame)?;
            amend(id, &mut facts);
            Ok((id.0 as i32, pack_json(&facts)?))
        };
        let (ids, frames): (Vec<_>, Vec<_>) =
            cpu::run(|| rows.into_iter().map(rewrite).collect::<Result<_>>()).await??;
        sqlx::query(
            "UPDATE pages SET facts = frame FROM unnest($2, $3) amended (page, frame)
             WHERE crawl = $1 AND id = ANY ($2) AND id = page AND NOT is_probe",
        )
        .bind(crawl)
        .bind(ids)
        .bind(frames)
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// The pages that the audit found to have extracted values.
    pub async fn pages_with_values(
        &self,
        crawl: CrawlKey,
        segment: Option<&str>,
        window: Window,
    ) -> Result<Listing<UrlId>> {
        let (first, last) = window.array_bounds();
        let query = sqlx::query_as(
            "SELECT extracted[$3:$4], cardinality(extracted) FROM segment_audits WHERE crawl = $1 AND segment = $2",
        );
        let row: Option<(Vec<UrlId>, i32)> = query
            .bind(crawl)
            .bind(segment.unwrap_or_default())
            .bind(first)
            .bind(last)
            .fetch_optional(&self.pool)
            .await?;
        let (rows, total) = row.unwrap_or_default();
        Ok(Listing { rows, total: total as u32 })
    }
}
