//! Runs an ended crawl's audit again, from its stored pages, after its options have changed.

use std::time::Duration;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;

use super::job::{MOST_TAKEOVERS, compare_ahead};
use crate::app::{App, Jobs};
use crate::audit;
use crate::error::{Code, Error, Result};
use crate::store::WorkspaceId;
use crate::store::crawls::Crawl;

/// Safe to run twice. Until it ends, readers see the earlier audit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevisionJob {
    workspace: WorkspaceId,
    crawl_id: String,
}

impl TaskHandler for RevisionJob {
    const IDENTIFIER: &'static str = "revision";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let app =
            context.get_ext::<App>().ok_or_else(|| Error::internal("the worker has no app"))?;
        self.perform(app.clone()).await
    }
}

impl RevisionJob {
    async fn perform(self, app: App) -> Result<()> {
        let taken = app.store.take_revision(self.workspace, &self.crawl_id, MOST_TAKEOVERS);
        let Some((lease, survey)) = taken.await? else {
            return Ok(());
        };
        match audit::run(&app.store, lease, survey).await {
            // A later revision, or a deletion, has taken the lease.
            Err(error) if error.code() == Code::NotFound => return Ok(()),
            outcome => outcome?,
        }
        match app.store.crawl(self.workspace, &self.crawl_id).await? {
            Some(crawl) => compare_ahead(&app.store, &crawl).await,
            None => Ok(()),
        }
    }
}

/// Overwrites these options of a crawl and has it audited again. Returns whether that was done
/// within `patience`; if not, it goes on.
pub async fn revise(app: &App, crawl: &Crawl, options: Value, patience: Duration) -> Result<bool> {
    let started = Instant::now();
    let job = RevisionJob { workspace: crawl.workspace_id, crawl_id: crawl.id.clone() };
    let queued = (app.jobs == Jobs::Queued).then(|| job.clone());
    if !app.store.amend_options(crawl.key, options, queued).await? {
        return Err(Error::not_found(format!("The crawl {} was deleted or resumed.", crawl.id)));
    }
    if app.jobs != Jobs::Queued {
        app.local_work.spawn(job.perform(app.clone()));
    }
    while is_being_revised(app, crawl).await? {
        if started.elapsed() >= patience {
            return Ok(false);
        }
        super::pause(started).await;
    }
    Ok(true)
}

/// Fails if the revision was given up.
pub async fn is_being_revised(app: &App, crawl: &Crawl) -> Result<bool> {
    let attempts = app.store.revision_attempts(crawl.key).await?;
    if attempts > Some(MOST_TAKEOVERS) {
        let message = format!(
            "Auditing {} again broke off {MOST_TAKEOVERS} times in a row, so its earlier audit stands.",
            crawl.id
        );
        return Err(Error::new(Code::Internal, message)
            .hint("The service's log may say why. Set the segments again to retry."));
    }
    Ok(attempts.is_some())
}
