//! What an audit concluded: for each page, for each issue, and in all.

use std::mem::take;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, FromRow, Postgres, Transaction};
use utoipa::ToSchema;

use super::copy::{Integers, Jsonb, Rows, Texts};
use super::crawls::{Status, StopReason};
use super::leases::Lease;
use super::packed::{pack_json, unpack_json};
use super::pages::id_list;
use super::traffic::TrafficColumns;
use super::{CrawlKey, Store, Window};
use crate::error::Result;
use crate::page::{Edge, Facts, RobotsFile, Role, SitemapFile, Survey, UrlId};

/// Each `COPY` takes several round trips.
const BYTES_PER_COPY: usize = 256 << 10;
/// Postgres ends a transaction of ours that is idle for a minute.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

pub struct NewPageAudit<'a> {
    pub id: UrlId,
    pub url: &'a str,
    pub url_rank: u32,
    pub facts: &'a Facts,
    pub edges: &'a [Edge],
    pub in_sitemap: bool,
    pub depth: Option<u32>,
    pub link_score: Option<u8>,
    pub inlinks: &'a [UrlId],
    pub aliases: &'a [UrlId],
    /// Each issue's id and evidence.
    pub issues: &'a [(&'static str, String)],
    /// Opinions aside.
    pub issue_count: u32,
    pub traffic: TrafficColumns,
}

#[derive(Debug, FromRow)]
pub struct PageAudit {
    pub segment: Option<String>,
    pub in_sitemap: bool,
    pub depth: Option<i32>,
    pub link_score: Option<i16>,
    pub inlink_count: i32,
    pub issue_ids: Vec<String>,
    pub evidence: Vec<String>,
    /// Those in the window that was asked for.
    pub inlinks: Vec<UrlId>,
    pub aliases: Vec<UrlId>,
    /// JSON.
    pub traffic: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema, FromRow)]
pub struct IssueItem {
    pub url: String,
    /// The value at fault, and where it was seen.
    pub evidence: String,
}

/// Evidence that many pages share, such as a dead link in a footer.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Cause {
    pub evidence: String,
    /// How many URLs share it.
    pub count: u32,
}

/// These parts of a [`Survey`].
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SurveyedFiles {
    pub robots: Vec<RobotsFile>,
    pub sitemaps: Vec<SitemapFile>,
}

#[derive(Debug, Default)]
pub struct IssueDetail {
    pub pages: Vec<UrlId>,
    pub site_items: Vec<IssueItem>,
    pub causes: Vec<Cause>,
}

#[derive(Debug)]
pub struct PageAudits {
    crawl: CrawlKey,
    segment: Option<String>,
    rows: Rows,
}

/// Readers see the whole audit or none of it.
pub struct AuditWriter {
    store: Store,
    lease: Lease,
    transaction: Transaction<'static, Postgres>,
    /// Not yet sent.
    pages: Rows,
    issues: Rows,
    sent_at: Instant,
}

impl PageAudits {
    pub fn new(crawl: CrawlKey, segment: Option<&str>) -> Self {
        Self { crawl, segment: segment.map(str::to_owned), rows: Rows::default() }
    }

    pub fn add(&mut self, page: &NewPageAudit) {
        let count = |role| page.edges.iter().filter(|edge| edge.role == role).count() as u32;
        self.rows.push(&[
            &self.crawl.0,
            &self.segment.as_deref(),
            &page.id.0,
            &page.url_rank,
            &page.facts.status_if_asked(),
            &page.facts.indexable(),
            &page.in_sitemap,
            &page.depth,
            &page.link_score.map(u16::from),
            &page.facts.html.as_ref().map(|html| html.word_count),
            &(page.inlinks.len() as u32),
            &page.issue_count,
            &page.url,
            &page.facts.title(),
            &Texts(page.issues.iter().map(|(id, _)| *id)),
            &Texts(page.issues.iter().map(|(_, evidence)| evidence.as_str())),
            &Integers(page.inlinks.iter().map(|id| id.0)),
            &Integers(page.aliases.iter().map(|id| id.0)),
            &page.traffic.sessions,
            &page.traffic.views,
            &page.traffic.json.as_deref(),
            &count(Role::Link),
            &count(Role::Image),
        ]);
    }
}

impl AuditWriter {
    pub async fn add_pages(&mut self, pages: &PageAudits) -> Result<()> {
        self.pages.append(&pages.rows);
        self.send_beyond(BYTES_PER_COPY).await
    }

    pub async fn add_issue(
        &mut self,
        segment: Option<&str>,
        issue_id: &str,
        detail: &IssueDetail,
    ) -> Result<()> {
        self.issues.push(&[
            &self.lease.crawl.0,
            &segment.unwrap_or_default(),
            &issue_id,
            &Integers(detail.pages.iter().map(|id| id.0)),
            &Jsonb(serde_json::to_string(&detail.site_items)?),
            &Jsonb(serde_json::to_string(&detail.causes)?),
        ]);
        self.send_beyond(BYTES_PER_COPY).await
    }

    /// Sends the waiting rows, if they take more than `bytes`.
    async fn send_beyond(&mut self, bytes: usize) -> Result<()> {
        let waiting = self.pages.bytes() + self.issues.bytes();
        if waiting <= bytes && self.sent_at.elapsed() < LONGEST_SILENCE {
            return Ok(());
        }
        self.sent_at = Instant::now();
        self.store.require_room()?;
        let table = self.lease.crawl.partition("page_audits");
        let columns = "crawl, segment, id, url_rank, status, indexable, in_sitemap, depth, link_score, word_count, \
                       inlink_count, issue_count, url, title, issue_ids, evidence, inlinks, aliases, \
                       sessions, views, traffic, link_count, image_count";
        take(&mut self.pages).send(&mut self.transaction, &table, columns).await?;
        let columns = "crawl, segment, issue_id, pages, site_items, causes";
        take(&mut self.issues).send(&mut self.transaction, "crawl_issues", columns).await
    }

    /// Without a `segment`, these are the whole crawl's, whose report comes with `commit`.
    pub async fn add_segment(
        &mut self,
        segment: Option<&str>,
        report: &(impl Serialize + Sync),
        geo: &(impl Serialize + Sync),
        extracted: &[UrlId],
    ) -> Result<()> {
        sqlx::query("INSERT INTO segment_audits (crawl, segment, report, geo, extracted) VALUES ($1, $2, $3, $4, $5)")
            .bind(self.lease.crawl)
            .bind(segment.unwrap_or_default())
            .bind(segment.map(|_| Json(report)))
            .bind(Json(geo))
            .bind(id_list(extracted.iter().copied()))
            .execute(&mut *self.transaction)
            .await?;
        Ok(())
    }

    pub async fn add_ledger(&mut self, entries: Vec<u8>) -> Result<()> {
        let query = sqlx::query("INSERT INTO ledgers (crawl, entries) VALUES ($1, $2)");
        query.bind(self.lease.crawl).bind(entries).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// Ends the crawl, if it is running.
    pub async fn commit(
        mut self,
        survey: &Survey,
        report: &(impl Serialize + Sync),
        reason: Option<StopReason>,
    ) -> Result<()> {
        let status = if reason == Some(StopReason::User) { Status::Stopped } else { Status::Done };
        self.send_beyond(0).await?;
        super::search_aids::build(&mut self.transaction, self.lease.crawl).await?;
        self.lease.fence(&mut self.transaction).await?;
        sqlx::query(
            "WITH stale_comparisons AS (DELETE FROM comparisons WHERE crawl = $1 OR previous = $1),
                 stale_sweeps AS (
                     DELETE FROM sweeps USING crawls WHERE crawl = $1 AND crawls.key = $1 AND status = 'running')
             UPDATE crawls SET stop_reason = CASE WHEN $3 = 'user' AND over_quota THEN 'quota' ELSE $3 END,
                 survey = $4, report = $5, crawler_files = $6, pages_queued = 0, revision_due = false,
                 status = CASE status WHEN 'running' THEN $2 ELSE status END,
                 finished_at = CASE status WHEN 'running' THEN clock_timestamp() ELSE finished_at END
             WHERE key = $1",
        )
        .bind(self.lease.crawl)
        .bind(status)
        .bind(reason)
        .bind(pack_json(survey)?)
        .bind(Json(report))
        .bind(pack_json(&json!({"robots": survey.robots, "sitemaps": survey.sitemaps}))?)
        .execute(&mut *self.transaction)
        .await?;
        Ok(self.transaction.commit().await?)
    }
}

impl Store {
    /// An earlier audit stays in view until this one is committed in its place.
    pub async fn begin_audit(&self, lease: Lease) -> Result<AuditWriter> {
        self.require_room()?;
        let mut transaction = self.begin_writing(lease.crawl).await?;
        // Waits for a writer that has lost its lease and does not know yet.
        sqlx::query("SELECT pg_advisory_xact_lock(hashtext('arachnide audit'), hashint8($1))")
            .bind(lease.crawl)
            .execute(&mut *transaction)
            .await?;
        // By its own name, which leaves the partitions of other crawls free to be dropped.
        let pages = lease.crawl.partition("page_audits");
        let statement = format!(
            "WITH pages AS (DELETE FROM {pages}),
                 issues AS (DELETE FROM crawl_issues WHERE crawl = $1),
                 segments AS (DELETE FROM segment_audits WHERE crawl = $1)
             DELETE FROM ledgers WHERE crawl = $1"
        );
        let clear = sqlx::query(AssertSqlSafe(statement)).persistent(false);
        clear.bind(lease.crawl).execute(&mut *transaction).await?;
        let (pages, issues) = Default::default();
        Ok(AuditWriter {
            lease,
            transaction,
            store: self.clone(),
            pages,
            issues,
            sent_at: Instant::now(),
        })
    }

    /// `None` until the crawl has ended.
    pub async fn report<R: DeserializeOwned + Send + Unpin + 'static>(
        &self,
        crawl: CrawlKey,
    ) -> Result<Option<R>> {
        let query =
            sqlx::query_scalar("SELECT report FROM crawls WHERE key = $1 AND report IS NOT NULL");
        let report: Option<Json<R>> = query.bind(crawl).fetch_optional(&self.pool).await?;
        Ok(report.map(|report| report.0))
    }

    /// Of a crawl that has an audit.
    pub async fn survey(&self, crawl: CrawlKey) -> Result<Survey> {
        let query = sqlx::query_scalar("SELECT survey FROM crawls WHERE key = $1");
        let packed: Vec<u8> = query.bind(crawl).fetch_one(&self.pool).await?;
        crate::cpu::run(move || unpack_json(&packed)).await?
    }

    /// Of a crawl that has an audit.
    pub async fn surveyed_files(&self, crawl: CrawlKey) -> Result<SurveyedFiles> {
        let query =
            sqlx::query_scalar("SELECT coalesce(crawler_files, survey) FROM crawls WHERE key = $1");
        let packed: Vec<u8> = query.bind(crawl).fetch_one(&self.pool).await?;
        crate::cpu::run(move || unpack_json(&packed)).await?
    }

    /// An issue's shared causes, and the URLs in `window`.
    pub async fn issue_items(
        &self,
        crawl: CrawlKey,
        segment: Option<&str>,
        issue_id: &str,
        window: Window,
    ) -> Result<(Vec<Cause>, Vec<IssueItem>)> {
        let (first, last) = window.array_bounds();
        type IssueRow = (Json<Vec<Cause>>, Vec<i32>, Json<Vec<IssueItem>>);
        let issue: Option<IssueRow> = sqlx::query_as(
            "SELECT causes, pages[$3:$4], jsonb_path_query_array(
                 site_items, '$[$from to $upto]', jsonb_build_object('from', $3 - 1, 'upto', $4 - 1))
             FROM crawl_issues
             WHERE crawl = $1 AND issue_id = $2 AND segment = $5",
        )
        .bind(crawl)
        .bind(issue_id)
        .bind(first)
        .bind(last)
        .bind(segment.unwrap_or_default())
        .fetch_optional(&self.pool)
        .await?;
        let (Json(causes), pages, Json(site_items)) = issue.unwrap_or_default();
        if pages.is_empty() {
            return Ok((causes, site_items));
        }
        let items = sqlx::query_as(
            "SELECT url, evidence[array_position(issue_ids, $2)] AS evidence FROM page_audits
             WHERE crawl = $1 AND id = ANY ($3) ORDER BY array_position($3, id)",
        )
        .bind(crawl)
        .bind(issue_id)
        .bind(pages)
        .fetch_all(&self.pool)
        .await?;
        Ok((causes, items))
    }

    /// `None` until the crawl has ended.
    pub async fn page_audit(
        &self,
        crawl: CrawlKey,
        id: UrlId,
        inlinks: Window,
    ) -> Result<Option<PageAudit>> {
        let (first, last) = inlinks.array_bounds();
        let query = sqlx::query_as(
            "SELECT segment, in_sitemap, depth, link_score, inlink_count, issue_ids, evidence, aliases,
                 traffic, inlinks[$3:$4] AS inlinks
             FROM page_audits WHERE crawl = $1 AND id = $2",
        );
        Ok(query
            .bind(crawl)
            .bind(id.0 as i32)
            .bind(first)
            .bind(last)
            .fetch_optional(&self.pool)
            .await?)
    }
}

impl Window {
    /// Postgres counts from 1, and includes the last index.
    pub(super) fn array_bounds(self) -> (i32, i32) {
        let index = |n: u32| i32::try_from(n).unwrap_or(i32::MAX - 1);
        (index(self.offset.saturating_add(1)), index(self.offset.saturating_add(self.limit)))
    }
}

impl sqlx::Type<Postgres> for UrlId {
    fn type_info() -> sqlx::postgres::PgTypeInfo {
        <i32 as sqlx::Type<Postgres>>::type_info()
    }
}

impl sqlx::postgres::PgHasArrayType for UrlId {
    fn array_type_info() -> sqlx::postgres::PgTypeInfo {
        <i32 as sqlx::postgres::PgHasArrayType>::array_type_info()
    }
}

impl sqlx::Decode<'_, Postgres> for UrlId {
    fn decode(value: sqlx::postgres::PgValueRef<'_>) -> Result<Self, sqlx::error::BoxDynError> {
        Ok(Self(<i32 as sqlx::Decode<Postgres>>::decode(value)?.try_into()?))
    }
}
