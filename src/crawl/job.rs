//! The crawl as a job: holds its lease, fetches, has the result audited, and records a failure.

use std::sync::Arc;
use std::time::Duration;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::CrawlOptions;
use super::chain::{self, Onward, Visit};
use super::checkpoints::Checkpoints;
use super::fetcher::Fetcher;
use super::lease::Tenure;
use super::outage::OutageWatch;
use super::spider::{Spider, parse_stored};
use crate::accounts::slots::Slots;
use crate::app::App;
use crate::audit;
use crate::error::{Code, Error, Result};
use crate::page::{Failure, Survey};
use crate::store::crawls::Crawl;
use crate::store::{Store, WorkspaceId};

/// When a crawl that found no free slot is offered to the workers again.
const RETRY_FOR_SLOT: Duration = Duration::from_secs(1);
/// A crawl that kills its worker would go on to kill every other, for ever.
pub(super) const MOST_TAKEOVERS: i32 = 8;

static SLOTS: Slots = Slots::new(16);

/// Safe to run twice, and to interrupt: the next run goes on from the last checkpoint.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CrawlJob {
    workspace: WorkspaceId,
    crawl_id: String,
}

impl TaskHandler for CrawlJob {
    const IDENTIFIER: &'static str = "crawl";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let app =
            context.get_ext::<App>().ok_or_else(|| Error::internal("the worker has no app"))?;
        match SLOTS.take(self.workspace) {
            Some(_slot) => self.perform(app.clone(), CancellationToken::new()).await,
            None => self.requeue(&app.store, RETRY_FOR_SLOT).await,
        }
    }
}

impl CrawlJob {
    pub fn new(workspace: WorkspaceId, crawl_id: &str) -> Self {
        Self { workspace, crawl_id: crawl_id.to_owned() }
    }

    pub async fn requeue(self, store: &Store, delay: Duration) -> Result<()> {
        let key = format!("crawl {:?} {}", self.workspace, self.crawl_id);
        store.enqueue_once(self, key, delay).await
    }

    /// `stop` ends the crawl as its user would.
    pub async fn perform(self, app: App, stop: CancellationToken) -> Result<()> {
        let Some(assignment) = app.store.take_crawl(self.workspace, &self.crawl_id).await? else {
            return Ok(());
        };
        if assignment.takeovers >= MOST_TAKEOVERS {
            let reason = format!(
                "The process that ran this crawl ended {MOST_TAKEOVERS} times in a row before the crawl \
                 got any further. It may have run out of memory: see its log, then resume the crawl."
            );
            tracing::warn!(crawl = self.crawl_id, "crawl failed: {reason}");
            return app.store.fail_crawl(assignment.lease, &reason).await;
        }
        let tenure = Tenure::new(assignment.lease, assignment.pulse, stop);
        let work = self.clone().persevere(app.clone(), tenure.clone(), assignment.options);
        let outcome = tokio::select! {
            outcome = AbortOnDropHandle::new(tokio::spawn(work)) => outcome.map_err(Error::from).flatten(),
            () = tenure.hold(&app.store) => return Ok(()),
        };
        crate::telemetry::crawl_ended(outcome.is_ok());
        match outcome {
            Ok(()) => tracing::info!(crawl = self.crawl_id, "crawl ended"),
            Err(error) => {
                tracing::info!(crawl = self.crawl_id, "crawl failed: {error}");
                app.store.fail_crawl(tenure.lease, &error.to_string()).await?;
                app.crawl_ended.notify_waiters();
            }
        }
        Ok(())
    }

    /// Outlasts a restart of the database.
    async fn persevere(self, app: App, tenure: Tenure, options: serde_json::Value) -> Result<()> {
        let options = serde_json::from_value(options)?;
        loop {
            match self.attempt(&app, &tenure, &options).await {
                Err(error) if error.code() == Code::Unavailable => {
                    tokio::time::sleep(Duration::from_secs(1)).await
                }
                outcome => return outcome,
            }
        }
    }

    async fn attempt(&self, app: &App, tenure: &Tenure, options: &CrawlOptions) -> Result<()> {
        let Some(crawl) = app.store.crawl(self.workspace, &self.crawl_id).await? else {
            return Ok(());
        };
        if crawl.status.has_ended() {
            return Ok(());
        }
        let urls = app.store.listed_urls(crawl.key).await?;
        let fetcher = Fetcher::open(
            app,
            self.workspace,
            tenure.sharers.clone(),
            CrawlOptions { urls, ..options.clone() },
        );
        let fetcher = Arc::new(fetcher.await?);
        let mut survey = fetch_site(&app.store, tenure, &crawl, Arc::clone(&fetcher)).await?;
        let landing = parse_stored(&survey.landing_url)?;
        survey.credentials_withheld = fetcher.credentials.are_withheld_from(&landing);
        let workspace = app.store.workspace(self.workspace).await?;
        options.traffic.fetch(app, &workspace, tenure.lease, &landing, &tenure.stop).await?;
        audit::run(&app.store, tenure.lease, survey).await?;
        app.crawl_ended.notify_waiters();
        compare_ahead(&app.store, &crawl).await
    }
}

/// Has the usual comparison of a large crawl ready before anyone asks for it.
pub(super) async fn compare_ahead(store: &Store, crawl: &Crawl) -> Result<()> {
    if store.page_row_count(crawl.key).await? > audit::LARGE_CRAWL_ROWS
        && let Some(previous) = store.preceding_crawl(crawl).await?
    {
        audit::comparison::compare(store, previous.key, crawl.key).await?;
    }
    Ok(())
}

async fn fetch_site(
    store: &Store,
    tenure: &Tenure,
    crawl: &Crawl,
    fetcher: Arc<Fetcher>,
) -> Result<Survey> {
    let stop = &tenure.stop;
    let checkpoints = Checkpoints::start(store.clone(), tenure.lease);
    if let Some(landing_url) = &crawl.landing_url {
        let landing = parse_stored(landing_url)?;
        if crawl.pages_crawled > 0 && !fetcher.options.is_list() {
            stop.run_until_cancelled(reach_again(&fetcher, &landing)).await.transpose()?;
        }
        let mut spider = Spider::new(fetcher, crawl, landing, checkpoints)?;
        spider.replay(store, crawl).await?;
        return spider.run(stop).await;
    }
    let start = fetcher.options.start_url()?;
    if fetcher.options.is_list() {
        return Spider::new(fetcher, crawl, start, checkpoints)?.run(stop).await;
    }
    let Some(hops) = stop.run_until_cancelled(reach(&fetcher, &start)).await.transpose()? else {
        checkpoints.finish().await?;
        return Ok(Survey { landing_url: start.into(), stopped: true, ..Survey::default() });
    };
    let landing = hops.last().map_or(start, |hop| hop.target.url.clone());
    let mut spider = Spider::new(fetcher, crawl, landing, checkpoints)?;
    spider.begin(hops);
    spider.run(stop).await
}

/// Follows the start URL to wherever it leads. No answer there fails the crawl.
async fn reach(fetcher: &Fetcher, start: &Url) -> Result<Vec<Visit>> {
    let hops = chain::visit(fetcher, start.clone(), |_| Onward::Yes).await?;
    match hops.last() {
        Some(Visit { target, failure: Some(failure), .. }) => {
            Err(unreachable(&target.url, failure))
        }
        _ => Ok(hops),
    }
}

/// While robots.txt is unreachable, every URL that is left would be recorded as blocked.
async fn reach_again(fetcher: &Fetcher, landing: &Url) -> Result<()> {
    OutageWatch::new(landing.clone()).outlast(fetcher, tokio::time::Instant::now()).await?;
    let robots = fetcher.robots(landing).await;
    if robots.file.is_unreachable() && robots.withholds(landing) {
        let message =
            format!("{} is unreachable. Resume the crawl when it is back.", robots.file.url);
        return Err(Error::new(Code::Unreachable, message));
    }
    Ok(())
}

pub(super) fn unreachable(url: &Url, failure: &Failure) -> Error {
    Error::new(Code::Unreachable, format!("{url} could not be reached: {failure}"))
}
