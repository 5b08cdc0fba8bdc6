//! Sweeps: work that has to see every page of a crawl, and so may outlast a call.
//!
//! A sweep runs in the process that was asked for it, and stores what it finds as it goes. The
//! same call reads its progress on any replica, and takes it over if that process has died.

mod errands;

use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;

pub use self::errands::{Errand, ExtractionHit, Search, SearchHit};
use crate::app::App;
use crate::error::{Code, Error, Result};
use crate::net::Sharers;
use crate::store::crawls::Crawl;
use crate::store::sweeps::Sweep;

const HEARTBEAT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    pub errand: Errand,
    pub segment: Option<String>,
}

/// The sweep as it is once it is done, or after `patience`. The crawl must have an audit.
pub async fn ask(app: &App, crawl: &Crawl, request: Request, patience: Duration) -> Result<Sweep> {
    let (store, started) = (&app.store, Instant::now());
    // A segment's id may come to mean other pages.
    let segments: serde_json::Value = match request.segment {
        Some(_) => store.crawl_option(crawl.key, "segments").await?,
        None => serde_json::Value::Null,
    };
    let fingerprint = Uuid::from_u128(xxh3_128(&serde_json::to_vec(&(&request, segments))?));
    let mut next_claim = started;
    loop {
        // More than once, because it takes a while to know that a runner has died.
        if Instant::now() >= next_claim {
            next_claim = Instant::now() + HEARTBEAT;
            let fetches = request.errand.fetches();
            if let Some(sweep) = store.claim_sweep(crawl.key, fingerprint, fetches).await? {
                let work = run(app.clone(), crawl.clone(), request.clone(), sweep);
                app.local_work.spawn(app.closing.clone().run_until_cancelled_owned(work));
            }
        }
        let sweep = store.sweep(crawl.key, fingerprint).await?;
        let sweep = sweep.ok_or_else(|| Error::not_found("The crawl was deleted or resumed."))?;
        if sweep.is_done || started.elapsed() >= patience {
            return Ok(sweep);
        }
        super::pause(started).await;
    }
}

async fn run(app: App, crawl: Crawl, request: Request, sweep: Sweep) {
    let sharers = Sharers::default();
    let keep_alive = async {
        loop {
            match app.store.sweep_heartbeat(&sweep).await {
                Ok(Some(visitors)) => sharers.set(visitors as u32),
                Ok(None) => return,
                Err(_) => {}
            }
            tokio::time::sleep(HEARTBEAT).await;
        }
    };
    let outcome = tokio::select! {
        outcome = errands::run(&app, &crawl, request, sweep.clone(), sharers.clone()) => outcome,
        () = keep_alive => return,
    };
    // What is left unended is taken over by the next call.
    let _ = match outcome {
        Ok(errands::End::Finished) => app.store.end_sweep(&sweep, None).await,
        Err(error) if error.code() != Code::Unavailable => {
            app.store.end_sweep(&sweep, Some(error.to_string())).await
        }
        Ok(errands::End::Overtaken) | Err(_) => Ok(()),
    };
}
