//! The list of crawls, as users see and manage it.

use chrono::{DateTime, TimeDelta, Utc};
use graphile_worker::TaskHandler;
use serde::Serialize;
use serde_json::Value;
use sqlx::{Acquire, FromRow};
use url::Url;
use utoipa::ToSchema;

use super::monitor::schedules::DueRun;
use super::packed::{pack, unpack};
use super::traffic::PackedImports;
use super::{Listing, Store, UserId, Window, WorkspaceId, quotas, violated};
use crate::cpu;
use crate::error::{Code, Error, Result};
use crate::page::urls::bare_host;

/// A crawl's place in the database. Holding one proves that its workspace was checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct CrawlKey(pub(super) i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Done,
    Stopped,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum StopReason {
    MaxPages,
    User,
    /// The workspace has as many pages as it may store.
    Quota,
}

#[derive(Debug, Clone, FromRow)]
pub struct Crawl {
    pub key: CrawlKey,
    pub workspace_id: WorkspaceId,
    pub id: String,
    pub host: String,
    pub start_url: String,
    pub landing_url: Option<String>,
    pub include_subdomains: bool,
    pub is_list: bool,
    pub status: Status,
    pub stop_reason: Option<StopReason>,
    pub error: Option<String>,
    #[sqlx(try_from = "i32")]
    pub pages_crawled: u32,
    #[sqlx(try_from = "i32")]
    pub pages_queued: u32,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    pub health_score: Option<i16>,
}

#[derive(Debug, Clone, Copy)]
pub enum Starter {
    User(UserId),
    Schedule(DueRun),
}

pub struct NewCrawl<'a> {
    pub started_by: Starter,
    pub start_url: &'a Url,
    pub options: Value,
    pub traffic: Option<PackedImports>,
    /// The URLs of a list-mode crawl.
    pub listed: Vec<String>,
}

macro_rules! crawl_columns {
    () => {
        "key, workspace_id, id, host, start_url, landing_url, status, stop_reason, error, pages_crawled,
         pages_queued, started_at, finished_at, (report->'score'->>'health')::smallint AS health_score,
         (options->'include_subdomains')::boolean AS include_subdomains, options->>'mode' = 'list' AS is_list"
    };
}

pub(super) use crawl_columns;

macro_rules! select_crawls {
    ($rest:literal) => {
        concat!("SELECT ", crawl_columns!(), " FROM crawls WHERE workspace_id = $1 ", $rest)
    };
}

impl Crawl {
    /// For what cannot be answered from the pages so far.
    pub fn require_audit(&self) -> Result<()> {
        if self.status.is_audited() {
            return Ok(());
        }
        let state = if self.status.has_ended() { "has failed" } else { "is under way" };
        let error = Error::invalid("crawl_id", format!("{} {state}, so it has no audit", self.id));
        Err(error
            .hint("See arachnide_crawl_status, or pass \"latest\" for the newest finished crawl."))
    }
}

impl Starter {
    fn user(self) -> Option<UserId> {
        if let Self::User(user) = self { Some(user) } else { None }
    }
}

impl From<UserId> for Starter {
    fn from(user: UserId) -> Self {
        Self::User(user)
    }
}

impl Status {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }

    /// Scores, depths and issues exist.
    pub fn is_audited(self) -> bool {
        matches!(self, Self::Done | Self::Stopped)
    }
}

impl Store {
    /// Records a crawl and makes it its user's current one. `job` is given the crawl's id; what
    /// it returns is queued in the same transaction.
    pub async fn create_crawl<J: TaskHandler>(
        &self,
        workspace: WorkspaceId,
        new: NewCrawl<'_>,
        job: impl Fn(&str) -> Option<J>,
    ) -> Result<Crawl> {
        let host = new.start_url.host_str().unwrap_or_default();
        let site = site_of(new.start_url);
        let listed = match new.listed {
            listed if listed.is_empty() => None,
            listed => Some(cpu::run(move || pack(&listed.join("\n"))).await??),
        };
        let mut transaction = self.pool.begin().await?;
        quotas::admit_crawl(&mut transaction, workspace).await?;
        let mut moment = Utc::now();
        let crawl: Crawl = loop {
            let id = format!("{host}_{}", moment.format("%Y-%m-%dT%H-%M-%S"));
            let mut attempt = transaction.begin().await?;
            let inserted = sqlx::query_as(concat!(
                "INSERT INTO crawls (workspace_id, id, host, site, start_url, options, status, in_queue, started_by)
                 VALUES ($1, $2, $3, $4, $5, $6, 'queued', $7, $8) RETURNING ",
                crawl_columns!()
            ))
            .bind(workspace)
            .bind(&id)
            .bind(host)
            .bind(&site)
            .bind(new.start_url.as_str())
            .bind(&new.options)
            .bind(job(&id).is_some())
            .bind(new.started_by.user())
            .fetch_one(&mut *attempt)
            .await;
            match inserted {
                Ok(crawl) => break attempt.commit().await.map(|()| crawl)?,
                Err(error) if violated(&error) == Some("crawls_id") => {
                    moment += TimeDelta::seconds(1)
                }
                Err(error) if violated(&error) == Some("crawls_one_per_site") => {
                    attempt.rollback().await?;
                    if let Some(conflict) =
                        crawl_running(&mut transaction, workspace, &site).await?
                    {
                        return Err(conflict);
                    }
                }
                Err(error) => return Err(error.into()),
            }
        };
        if let Starter::User(user) = new.started_by {
            make_current(&mut *transaction, &crawl, user).await?;
        }
        if let Starter::Schedule(run) = new.started_by {
            run.begin(&mut transaction, crawl.key).await?;
        }
        if let Some(traffic) = &new.traffic {
            traffic.save(&mut transaction, crawl.key).await?;
        }
        if let Some(listed) = listed {
            let query = sqlx::query("INSERT INTO url_lists (crawl, urls) VALUES ($1, $2)");
            query.bind(crawl.key).bind(listed).execute(&mut *transaction).await?;
        }
        if let Some(job) = job(&crawl.id) {
            self.enqueue(&mut transaction, job).await?;
        }
        transaction.commit().await?;
        Ok(crawl)
    }

    /// Puts an ended crawl back in the queue, or leaves it to the caller if there is no `job`.
    pub async fn reopen_crawl(
        &self,
        crawl: &Crawl,
        max_pages: Option<u32>,
        job: Option<impl TaskHandler>,
    ) -> Result<Crawl> {
        let mut transaction = self.pool.begin().await?;
        let site: String = sqlx::query_scalar("SELECT site FROM crawls WHERE key = $1")
            .bind(crawl.key)
            .fetch_one(&mut *transaction)
            .await?;
        if let Some(conflict) = crawl_running(&mut transaction, crawl.workspace_id, &site).await? {
            return Err(conflict);
        }
        quotas::admit_crawl(&mut transaction, crawl.workspace_id).await?;
        let reopened = sqlx::query_as(concat!(
            "UPDATE crawls SET status = 'queued', lease = lease + 1, heartbeat_at = now(), in_queue = $3,
                 stop_requested = false, over_quota = false, stop_reason = NULL, error = NULL, finished_at = NULL, report = NULL,
                 options = options || jsonb_strip_nulls(jsonb_build_object('max_pages', $2))
             WHERE key = $1 RETURNING ",
            crawl_columns!()
        ))
        .bind(crawl.key)
        .bind(max_pages.map(i64::from))
        .bind(job.is_some())
        .fetch_one(&mut *transaction)
        .await;
        let reopened = match reopened {
            Err(error) if violated(&error) == Some("crawls_one_per_site") => {
                return Err(Error::new(
                    Code::CrawlRunning,
                    format!("{site} is being crawled already."),
                ));
            }
            other => other?,
        };
        if let Some(job) = job {
            self.enqueue(&mut transaction, job).await?;
        }
        transaction.commit().await?;
        Ok(reopened)
    }

    pub async fn crawl(&self, workspace: WorkspaceId, id: &str) -> Result<Option<Crawl>> {
        let query = sqlx::query_as(select_crawls!("AND id = $2"));
        Ok(query.bind(workspace).bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn listed_urls(&self, crawl: CrawlKey) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT urls FROM url_lists WHERE crawl = $1");
        let frame: Option<Vec<u8>> = query.bind(crawl).fetch_optional(&self.pool).await?;
        Ok(unpack(&frame.unwrap_or_default())?.lines().map(str::to_owned).collect())
    }

    /// The crawl that the user last started or opened, else the newest.
    pub async fn current_crawl(
        &self,
        workspace: WorkspaceId,
        user: UserId,
    ) -> Result<Option<Crawl>> {
        let query = sqlx::query_as(select_crawls!(
            "AND key = coalesce(
                 (SELECT current_crawl FROM members WHERE workspace_id = $1 AND user_id = $2),
                 (SELECT max(key) FROM crawls WHERE workspace_id = $1))"
        ));
        Ok(query.bind(workspace).bind(user).fetch_optional(&self.pool).await?)
    }

    pub async fn make_current(&self, crawl: &Crawl, user: UserId) -> Result<()> {
        make_current(&self.pool, crawl, user).await
    }

    /// The newest crawl that has an audit.
    pub async fn latest_crawl(&self, workspace: WorkspaceId) -> Result<Option<Crawl>> {
        let query = sqlx::query_as(select_crawls!(
            "AND status IN ('done', 'stopped') ORDER BY key DESC LIMIT 1"
        ));
        Ok(query.bind(workspace).fetch_optional(&self.pool).await?)
    }

    /// Newest first.
    pub async fn crawls(
        &self,
        workspace: WorkspaceId,
        host_part: &str,
        window: Window,
    ) -> Result<Listing<Crawl>> {
        let rows = sqlx::query_as(select_crawls!(
            "AND strpos(host, lower($2)) > 0 ORDER BY key DESC OFFSET $3 LIMIT $4"
        ))
        .bind(workspace)
        .bind(host_part)
        .bind(i64::from(window.offset))
        .bind(i64::from(window.limit))
        .fetch_all(&self.pool)
        .await?;
        let total: i64 = sqlx::query_scalar(
            "SELECT count(*) FROM crawls WHERE workspace_id = $1 AND strpos(host, lower($2)) > 0",
        )
        .bind(workspace)
        .bind(host_part)
        .fetch_one(&self.pool)
        .await?;
        Ok(Listing { rows, total: total as u32 })
    }

    pub async fn request_stop(&self, crawl: CrawlKey) -> Result<()> {
        sqlx::query("UPDATE crawls SET stop_requested = true WHERE key = $1 AND status IN ('queued', 'running')")
            .bind(crawl)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// A worker that still runs the crawl loses its lease. The pages go with the next
    /// `drop_orphan_partitions`.
    pub async fn delete_crawl(&self, crawl: CrawlKey) -> Result<()> {
        sqlx::query("DELETE FROM crawls WHERE key = $1").bind(crawl).execute(&self.pool).await?;
        Ok(())
    }
}

/// A workspace runs one crawl of a site at a time.
pub fn site_of(url: &Url) -> String {
    match url.port() {
        Some(port) => format!("{}:{port}", bare_host(url)),
        None => bare_host(url).to_owned(),
    }
}

/// `None` if the crawl that was in the way has ended since.
async fn crawl_running(
    connection: &mut sqlx::PgConnection,
    workspace: WorkspaceId,
    site: &str,
) -> Result<Option<Error>> {
    let query = sqlx::query_as(select_crawls!("AND site = $2 AND status IN ('queued', 'running')"));
    let running: Option<Crawl> =
        query.bind(workspace).bind(site).fetch_optional(connection).await?;
    Ok(running.map(|crawl| {
        Error::new(
            Code::CrawlRunning,
            format!("{site} is being crawled already, by {}.", crawl.id),
        )
        .hint("Follow that crawl with arachnide_crawl_status, or end it with arachnide_stop_crawl.")
        .with("crawl_id", crawl.id)
    }))
}

async fn make_current(
    database: impl sqlx::PgExecutor<'_>,
    crawl: &Crawl,
    user: UserId,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE members SET current_crawl = $3 WHERE workspace_id = $1 AND user_id = $2",
    );
    query.bind(crawl.workspace_id).bind(user).bind(crawl.key).execute(database).await?;
    Ok(())
}
