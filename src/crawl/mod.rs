//! Crawls: starting one, and the job that fetches a site and has it audited.

mod chain;
mod checkpoints;
mod credentials;
pub mod extraction;
mod fetcher;
mod frontier;
mod job;
mod lease;
mod list;
mod options;
mod outage;
mod probes;
mod rendering;
mod revision;
mod scope;
mod sitemaps;
mod soundings;
mod spider;
pub mod sweep;
mod traps;

use std::time::Duration;

use tokio::time::Instant;
use url::Url;

pub use self::job::CrawlJob;
pub use self::options::CrawlOptions;
pub use self::revision::{RevisionJob, is_being_revised, revise};
use crate::app::{App, Jobs};
use crate::cpu;
use crate::error::{Error, Result};
use crate::live::Render;
use crate::store::crawls::{Crawl, NewCrawl, Starter, Status, StopReason};
use crate::store::traffic::PackedImports;
use crate::store::{Store, WorkspaceId};

const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Checks the options and starts the crawl in the background.
pub async fn start(
    app: &App,
    workspace: WorkspaceId,
    starter: impl Into<Starter>,
    options: &CrawlOptions,
) -> Result<Crawl> {
    let (mut options, start_url, traffic) = check(app, workspace, options).await?;
    let new = NewCrawl {
        traffic,
        started_by: starter.into(),
        start_url: &start_url,
        listed: std::mem::take(&mut options.urls),
        options: serde_json::to_value(&options)?,
    };
    let queued = app.jobs == Jobs::Queued;
    let job = |id: &str| queued.then(|| CrawlJob::new(workspace, id));
    let crawl = app.store.create_crawl(workspace, new, job).await?;
    if !queued {
        run_here(app, &crawl);
    }
    Ok(crawl)
}

/// The options as they are stored, where they start, and the traffic data that they name.
pub async fn check(
    app: &App,
    workspace: WorkspaceId,
    options: &CrawlOptions,
) -> Result<(CrawlOptions, Url, Option<PackedImports>)> {
    let given = options.clone();
    let options = cpu::run(|| given.checked()).await??;
    let start_url = options.start_url()?;
    let owner = app.store.workspace(workspace).await?;
    options.credentials.resolve(app, &owner, &start_url).await?;
    if options.render_mode() == Render::Always {
        app.net.browsers.start().await?;
    }
    let traffic = options.traffic.prepare(app, &owner).await?;
    Ok((options, start_url, traffic))
}

/// Goes on with a crawl that ended before the site did.
pub async fn resume(app: &App, crawl: &Crawl, max_pages: Option<u32>) -> Result<Crawl> {
    let has_room = max_pages.is_some_and(|max_pages| max_pages > crawl.pages_crawled);
    if crawl.status == Status::Done && crawl.stop_reason != Some(StopReason::MaxPages) {
        return Err(Error::invalid("crawl_id", "this crawl has fetched everything that it found"));
    }
    if !has_room && (max_pages.is_some() || crawl.status == Status::Done) {
        let message =
            format!("expected more than the {} pages that the crawl has", crawl.pages_crawled);
        return Err(Error::invalid("max_pages", message));
    }
    let queued = app.jobs == Jobs::Queued;
    let job = queued.then(|| CrawlJob::new(crawl.workspace_id, &crawl.id));
    let crawl = app.store.reopen_crawl(crawl, max_pages, job).await?;
    if !queued {
        run_here(app, &crawl);
    }
    Ok(crawl)
}

/// Deals with the crawls that no process is running any more.
pub async fn rescue_strays(store: &Store) -> Result<()> {
    for (workspace, id) in store.claim_forgotten_crawls().await? {
        CrawlJob::new(workspace, &id).requeue(store, Duration::ZERO).await?;
    }
    store.fail_abandoned_crawls().await
}

/// Asks the crawl to end and have what it fetched audited.
pub async fn stop(app: &App, crawl: &Crawl) -> Result<()> {
    app.store.request_stop(crawl.key).await?;
    if crawl.status == Status::Queued {
        // It has nothing to do, so it need not wait for a free worker.
        run_here(app, crawl);
    }
    Ok(())
}

/// The crawl as it is once it has ended, or after `patience`.
pub async fn wait(app: &App, crawl: Crawl, patience: Duration) -> Result<Crawl> {
    let started = Instant::now();
    loop {
        // Before the look, so that an end right after it is not missed.
        let an_end = app.crawl_ended.notified();
        let reloaded = app.store.crawl(crawl.workspace_id, &crawl.id).await?;
        let crawl = reloaded
            .ok_or_else(|| Error::not_found(format!("The crawl {} was deleted.", crawl.id)))?;
        if crawl.status.has_ended() || started.elapsed() >= patience {
            return Ok(crawl);
        }
        // It may run in another process.
        let _ = tokio::time::timeout(LONGEST_PAUSE, an_end).await;
    }
}

/// Between two looks at something that has been awaited since `started`.
async fn pause(started: Instant) {
    let length = started.elapsed() / 40;
    tokio::time::sleep(length.clamp(Duration::from_millis(10), LONGEST_PAUSE)).await;
}

fn run_here(app: &App, crawl: &Crawl) {
    let job = CrawlJob::new(crawl.workspace_id, &crawl.id);
    app.local_work.spawn(job.perform(app.clone(), app.closing.child_token()));
}
