//! The job queue: graphile_worker, on our own pool.

use std::time::Duration;

use anyhow::Context;
use futures::future::BoxFuture;
use graphile_worker::{
    Database, DatabaseDriver, DbError, DbExecutor, DbParams, DbRow, DbTransaction, JobSpec,
    LocalQueueConfig, NotificationStream, RefetchDelayConfig, TaskHandler, WorkerOptions,
    WorkerUtils,
};
use sqlx::{PgConnection, PgPool};

use super::Store;
use crate::error::{Error, Result};
use crate::telemetry::Backlog;

const SCHEMA: &str = "graphile_worker";
/// More than a worker has slots for crawls, so that short jobs never wait behind those.
const JOBS_AT_ONCE: usize = 32;

pub(super) async fn migrate(pool: &PgPool) -> anyhow::Result<()> {
    WorkerUtils::new(pool.clone(), SCHEMA).migrate().await.context("could not set up the job queue")
}

impl Store {
    /// The job runs only if the transaction on `connection` commits.
    pub(super) async fn enqueue(
        &self,
        connection: &mut PgConnection,
        job: impl TaskHandler,
    ) -> Result<()> {
        self.enqueue_as(connection, job, JobSpec::default()).await
    }

    pub(super) async fn enqueue_as(
        &self,
        connection: &mut PgConnection,
        job: impl TaskHandler,
        spec: JobSpec,
    ) -> Result<()> {
        let mut queue = WorkerUtils::new(self.pool.clone(), SCHEMA).with_executor(connection);
        queue.add_job(job, spec).await.map_err(Error::internal)?;
        Ok(())
    }

    /// Takes the place of a waiting job with the same `key`.
    pub async fn enqueue_once(
        &self,
        job: impl TaskHandler,
        key: String,
        delay: Duration,
    ) -> Result<()> {
        let spec = JobSpec {
            job_key: Some(key),
            run_at: Some(chrono::Utc::now() + delay),
            ..JobSpec::default()
        };
        self.enqueue_as(&mut *self.pool.acquire().await?, job, spec).await
    }

    pub async fn backlog(&self) -> Result<Backlog> {
        let query = sqlx::query_as(
            "SELECT * FROM
                 (SELECT count(*) FILTER (WHERE status = 'queued')::int AS queued_crawls,
                      count(*) FILTER (WHERE status = 'running')::int AS running_crawls
                  FROM crawls WHERE status IN ('queued', 'running')) crawls,
                 (SELECT count(*) FILTER (WHERE is_due)::int AS waiting_jobs,
                      count(locked_at)::int AS running_jobs,
                      count(*) FILTER (WHERE locked_at IS NULL AND last_error IS NOT NULL)::int AS failed_jobs,
                      coalesce(date_part('epoch', now() - min(run_at) FILTER (WHERE is_due)), 0) AS longest_wait
                  FROM graphile_worker.jobs,
                      LATERAL (SELECT locked_at IS NULL AND run_at <= now() AND attempts < max_attempts AS is_due) due) jobs",
        );
        Ok(query.fetch_one(&self.pool).await?)
    }

    /// A worker that takes over the jobs of a dead one within about 15 seconds.
    pub fn worker_options(&self) -> WorkerOptions {
        // Without a pause, a query that finds no job is repeated at once, which takes a whole core.
        // The notification of a new job ends the pause.
        let pause = RefetchDelayConfig::default()
            .with_duration(Duration::from_millis(250))
            .with_max_abort_threshold(1);
        WorkerOptions::default()
            .database(Database::new(Unhurried(self.pool.clone().into())))
            .schema(SCHEMA)
            .concurrency(JOBS_AT_ONCE)
            // One query looks for work. Otherwise each idle slot would, on a connection of its own.
            .local_queue(LocalQueueConfig::default().with_size(1).with_refetch_delay(pause))
            .heartbeat_interval(Duration::from_secs(2))
            .sweep_threshold(Duration::from_secs(10))
            .sweep_interval(Duration::from_secs(2))
            .recovery_delay(Duration::ZERO)
            .listen_os_shutdown_signals(false)
            // Jobs are safe to interrupt, and another worker can go on with them at once.
            .shutdown_grace_period(Duration::ZERO)
            .shutdown_interrupted_job_retry_delay(Duration::ZERO)
    }
}

/// Pauses after a read that failed. The worker would repeat it at once, and so fill a core and the
/// log for as long as the database is away.
#[derive(Debug)]
struct Unhurried(Database);

impl DbExecutor for Unhurried {
    fn execute<'a>(
        &'a self,
        sql: &'a str,
        params: DbParams,
    ) -> BoxFuture<'a, Result<u64, DbError>> {
        self.0.execute(sql, params)
    }

    fn fetch_all<'a>(
        &'a self,
        sql: &'a str,
        params: DbParams,
    ) -> BoxFuture<'a, Result<Vec<DbRow>, DbError>> {
        Box::pin(async move {
            let rows = self.0.fetch_all(sql, params).await;
            if rows.is_err() {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            rows
        })
    }
}

impl DatabaseDriver for Unhurried {
    fn as_any(&self) -> &dyn std::any::Any {
        self
    }

    fn begin(&self) -> BoxFuture<'_, Result<DbTransaction, DbError>> {
        Box::pin(self.0.begin())
    }

    fn listen<'a>(
        &'a self,
        channel: &'a str,
    ) -> BoxFuture<'a, Result<Option<NotificationStream>, DbError>> {
        Box::pin(self.0.listen(channel))
    }
}
