//! The audit of each segment, and running an ended crawl's audit again.

use graphile_worker::{JobSpec, TaskHandler};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::FromRow;
use sqlx::types::Json;

use super::leases::Lease;
use super::packed::unpack_json;
use super::{CrawlKey, Store, WorkspaceId};
use crate::error::Result;
use crate::page::Survey;

impl Store {
    pub async fn crawl_options<T: DeserializeOwned + Send + Unpin + 'static>(
        &self,
        crawl: CrawlKey,
    ) -> Result<T> {
        let query = sqlx::query_scalar("SELECT options FROM crawls WHERE key = $1");
        let options: Json<T> = query.bind(crawl).fetch_one(&self.pool).await?;
        Ok(options.0)
    }

    /// One of a crawl's options, or its default.
    pub async fn crawl_option<T>(&self, crawl: CrawlKey, name: &str) -> Result<T>
    where
        T: DeserializeOwned + Default + Send + Unpin + 'static,
    {
        let query =
            sqlx::query_scalar("SELECT options->$2 FROM crawls WHERE key = $1 AND options ? $2");
        let value: Option<Json<T>> =
            query.bind(crawl).bind(name).fetch_optional(&self.pool).await?;
        Ok(value.map(|value| value.0).unwrap_or_default())
    }

    /// Overwrites some options of an audited crawl, and queues `job` to bring its audit up to date.
    /// A revision under way loses its lease. False if the crawl has no audit.
    pub async fn amend_options(
        &self,
        crawl: CrawlKey,
        options: Value,
        job: Option<impl TaskHandler>,
    ) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        let amended = sqlx::query(
            "UPDATE crawls SET options = options || $2, revision_due = true, lease = lease + 1, takeovers = 0
             WHERE key = $1 AND status IN ('done', 'stopped')",
        );
        let amended =
            amended.bind(crawl).bind(options).execute(&mut *transaction).await?.rows_affected() > 0;
        if let Some(job) = job.filter(|_| amended) {
            // In place of one that waits, since each job counts as an attempt.
            let spec =
                JobSpec { job_key: Some(format!("revision {}", crawl.0)), ..JobSpec::default() };
            self.enqueue_as(&mut transaction, job, spec).await?;
        }
        transaction.commit().await?;
        Ok(amended)
    }

    /// `None` unless a revision is due, and has been begun fewer than `most` times.
    pub async fn take_revision(
        &self,
        workspace: WorkspaceId,
        id: &str,
        most: i32,
    ) -> Result<Option<(Lease, Survey)>> {
        #[derive(FromRow)]
        struct Row {
            #[sqlx(flatten)]
            lease: Lease,
            survey: Vec<u8>,
            takeovers: i32,
        }
        let query = sqlx::query_as(
            "UPDATE crawls SET lease = lease + 1, takeovers = takeovers + 1
             WHERE workspace_id = $1 AND id = $2 AND revision_due AND status IN ('done', 'stopped')
             RETURNING key, lease, survey, takeovers",
        );
        let row: Option<Row> = query.bind(workspace).bind(id).fetch_optional(&self.pool).await?;
        let row = row.filter(|row| row.takeovers <= most);
        row.map(|row| Ok((row.lease, unpack_json(&row.survey)?))).transpose()
    }

    /// How often a worker has taken up the revision that is due, if one is.
    pub async fn revision_attempts(&self, crawl: CrawlKey) -> Result<Option<i32>> {
        let query =
            sqlx::query_scalar("SELECT takeovers FROM crawls WHERE key = $1 AND revision_due");
        Ok(query.bind(crawl).fetch_optional(&self.pool).await?)
    }

    /// The segments that the audit knows.
    pub async fn segment_ids(&self, crawl: CrawlKey) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT segment FROM segment_audits WHERE crawl = $1 AND segment <> '' ORDER BY segment",
        );
        Ok(query.bind(crawl).fetch_all(&self.pool).await?)
    }

    pub async fn segment_report<R>(&self, crawl: CrawlKey, segment: &str) -> Result<Option<R>>
    where
        R: DeserializeOwned + Send + Unpin + 'static,
    {
        let query = sqlx::query_scalar(
            "SELECT report FROM segment_audits WHERE crawl = $1 AND segment = $2",
        );
        let report: Option<Json<R>> =
            query.bind(crawl).bind(segment).fetch_optional(&self.pool).await?;
        Ok(report.map(|report| report.0))
    }

    pub async fn geo<G>(&self, crawl: CrawlKey, segment: Option<&str>) -> Result<Option<G>>
    where
        G: DeserializeOwned + Send + Unpin + 'static,
    {
        let query =
            sqlx::query_scalar("SELECT geo FROM segment_audits WHERE crawl = $1 AND segment = $2");
        let geo: Option<Json<G>> =
            query.bind(crawl).bind(segment.unwrap_or_default()).fetch_optional(&self.pool).await?;
        Ok(geo.map(|geo| geo.0))
    }
}
