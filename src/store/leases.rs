//! A worker's hold on a crawl. Whoever took it last is the only one who can write.

use serde_json::Value;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, Postgres, Transaction};

use super::{CrawlKey, Store, WorkspaceId};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, FromRow)]
pub struct Lease {
    #[sqlx(rename = "key")]
    pub crawl: CrawlKey,
    #[sqlx(rename = "lease")]
    pub(super) token: i32,
}

#[derive(Debug, FromRow)]
pub struct Assignment {
    #[sqlx(flatten)]
    pub lease: Lease,
    #[sqlx(flatten)]
    pub pulse: Pulse,
    pub options: Value,
    /// Since the last checkpoint, this one included.
    pub takeovers: i32,
}

#[derive(Debug, Clone, Copy, FromRow)]
pub struct Pulse {
    pub stop_requested: bool,
    /// This crawl among them.
    pub visitors_of_site: i64,
}

/// How many other crawls, and how many sweeps, are fetching from where the row `crawls` landed.
macro_rules! others_at_site {
    () => {
        "(SELECT count(*) FROM (
              SELECT site, landing_url FROM crawls other WHERE status = 'running' AND other.key <> crawls.key
              UNION ALL
              SELECT site, landing_url FROM sweeps sweep JOIN crawls swept ON swept.key = sweep.crawl
              WHERE fetches AND NOT is_done AND sweep.heartbeat_at > now() - interval '10 seconds'
          ) other WHERE fetched_site(other.site, other.landing_url) = fetched_site(crawls.site, crawls.landing_url))"
    };
}
pub(super) use others_at_site;

macro_rules! pulse_columns {
    () => {
        concat!(
            "stop_requested OR over_quota AS stop_requested, 1 + ",
            others_at_site!(),
            " AS visitors_of_site"
        )
    };
}

impl Store {
    /// `None` if the crawl has ended or is gone.
    pub async fn take_crawl(&self, workspace: WorkspaceId, id: &str) -> Result<Option<Assignment>> {
        // A worker that froze in the middle of a write would hold its locks forever.
        sqlx::query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity, crawls
             WHERE workspace_id = $1 AND id = $2 AND status = 'running'
                 AND datname = current_database() AND application_name = 'arachnide crawl ' || key",
        )
        .bind(workspace)
        .bind(id)
        .execute(&self.pool)
        .await?;
        let query = sqlx::query_as(concat!(
            "UPDATE crawls SET lease = lease + 1, status = 'running', heartbeat_at = now(),
                 takeovers = CASE status WHEN 'running' THEN takeovers + 1 ELSE 0 END
             WHERE workspace_id = $1 AND id = $2 AND status IN ('queued', 'running')
             RETURNING key, lease, options, takeovers, ",
            pulse_columns!()
        ));
        Ok(query.bind(workspace).bind(id).fetch_optional(&self.pool).await?)
    }

    /// `None` if the lease is lost.
    pub async fn heartbeat(&self, lease: Lease) -> Result<Option<Pulse>> {
        let query = sqlx::query_as(concat!(
            "UPDATE crawls SET heartbeat_at = now(), over_quota = over_quota OR (
                 status = 'running' AND NOT stop_requested AND EXISTS (
                     SELECT FROM workspaces w WHERE w.id = workspace_id AND max_stored_pages IS NOT NULL
                         AND max_stored_pages <= (SELECT sum(pages_stored) FROM crawls kept WHERE kept.workspace_id = w.id)))
             WHERE key = $1 AND lease = $2 RETURNING ",
            pulse_columns!()
        ));
        Ok(query.bind(lease.crawl).bind(lease.token).fetch_optional(&self.pool).await?)
    }

    /// A transaction that whoever takes the crawl next can find and end.
    pub(super) async fn begin_writing(
        &self,
        crawl: CrawlKey,
    ) -> Result<Transaction<'static, Postgres>> {
        let begin = format!("BEGIN; SET LOCAL application_name = 'arachnide crawl {}'", crawl.0);
        Ok(self.pool.begin_with(AssertSqlSafe(begin)).await?)
    }

    pub async fn fail_crawl(&self, lease: Lease, reason: &str) -> Result<()> {
        sqlx::query(
            "UPDATE crawls SET status = 'failed', error = $3, finished_at = now(), pages_queued = 0
             WHERE key = $1 AND lease = $2 AND status = 'running'",
        )
        .bind(lease.crawl)
        .bind(lease.token)
        .bind(reason)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Ends the crawls outside the queue whose process has died, since nobody else will run them.
    pub async fn fail_abandoned_crawls(&self) -> Result<()> {
        sqlx::query(
            "UPDATE crawls SET status = 'failed', lease = lease + 1, finished_at = heartbeat_at,
                 pages_queued = 0, error = 'The process that ran this crawl ended before it did.'
             WHERE status IN ('queued', 'running') AND NOT in_queue
                 AND heartbeat_at < now() - interval '20 seconds'",
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Running crawls that the queue should have handed to another worker by now. It forgets a job
    /// that a worker, once thought dead, wakes up to complete.
    pub async fn claim_forgotten_crawls(&self) -> Result<Vec<(WorkspaceId, String)>> {
        let query = sqlx::query_as(
            "UPDATE crawls SET heartbeat_at = now()
             WHERE status = 'running' AND in_queue AND heartbeat_at < now() - interval '20 seconds'
             RETURNING workspace_id, id",
        );
        Ok(query.fetch_all(&self.pool).await?)
    }
}

impl Lease {
    /// Fails unless the lease still holds, and keeps it until the transaction ends.
    pub(super) async fn fence(self, transaction: &mut PgConnection) -> Result<()> {
        let held =
            sqlx::query("SELECT FROM crawls WHERE key = $1 AND lease = $2 FOR NO KEY UPDATE")
                .bind(self.crawl)
                .bind(self.token)
                .fetch_optional(transaction)
                .await?;
        held.map(drop).ok_or_else(|| Error::not_found("The crawl was deleted or taken over."))
    }
}
