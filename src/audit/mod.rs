//! The audit: a pure function of a crawl's stored pages, run when the crawl ends.
//!
//! A first pass over the pages builds the [`Site`]: link graph, depths, scores and duplicates. A
//! second runs every check on every page, with the whole site in view.

mod breakdown;
pub mod catalogue;
mod check;
mod checks;
pub mod comparison;
mod duplicates;
pub mod geo;
mod graph;
mod inspection;
mod link_score;
pub mod link_suggestions;
mod redirects;
mod relations;
pub mod report;
pub mod score;
pub mod segments;
mod series;
mod similarity;
mod site;
mod tally;
mod topics;
pub mod traffic;

use std::sync::Arc;

use futures::TryStreamExt;
use tokio::sync::Semaphore;

use self::breakdown::Breakdown;
pub use self::breakdown::SegmentDigest;
pub use self::check::{Category, Check, FixField, Level, Need, Severity};
use self::site::{Outline, Site, SiteBuilder};
use self::traffic::Traffic;
use crate::cpu;
use crate::error::Result;
use crate::page::{Skip, Survey};
use crate::store::crawls::StopReason;
use crate::store::leases::Lease;
use crate::store::pages::Wording;
use crate::store::{CrawlKey, Store};

/// Large audits run one after another, so that their memory does not add up.
static LARGE_AUDIT: Semaphore = Semaphore::const_new(1);
pub const LARGE_CRAWL_ROWS: u32 = 20_000;

/// Audits the crawl, stores the result in place of any earlier one, and ends the crawl.
pub async fn run(store: &Store, lease: Lease, survey: Survey) -> Result<()> {
    let crawl = lease.crawl;
    let is_large = store.page_row_count(crawl).await? > LARGE_CRAWL_ROWS;
    let _turn = if is_large { LARGE_AUDIT.acquire().await.ok() } else { None };
    let site = load_site(store, crawl, survey).await?;
    let segments = store.crawl_option(crawl, "segments").await?;
    let breakdown = Arc::new(cpu::run(|| Breakdown::new(site, segments)).await??);

    let mut writer = store.begin_audit(lease).await?;
    let mut totals = breakdown.totals();
    let shared = Arc::clone(&breakdown);
    let mut inspections =
        store.scan_pages(crawl, Wording::With, move |pages| shared.inspect(crawl, pages)).await?;
    while let Some(groups) = inspections.try_next().await? {
        for group in groups {
            writer.add_pages(&group.audits).await?;
            totals.absorb(group);
        }
    }
    writer.add_ledger(std::mem::take(&mut totals.ledger)).await?;

    let shared = Arc::clone(&breakdown);
    let (whole, segments) = cpu::run(move || shared.conclude(totals)).await?;
    for part in segments.iter().chain([&whole]) {
        let segment = part.segment.as_deref();
        for (issue_id, detail) in &part.details {
            writer.add_issue(segment, issue_id, detail).await?;
        }
        writer.add_segment(segment, &part.report, &part.geo, &part.extracted).await?;
    }
    let survey = &breakdown.site.survey;
    writer.commit(survey, &whole.report, stop_reason(survey)).await
}

async fn load_site(store: &Store, crawl: CrawlKey, survey: Survey) -> Result<Site> {
    let outline = |pages: Vec<_>| pages.iter().map(Outline::of).collect::<Vec<_>>();
    let mut builder = SiteBuilder::new(store.url_table(crawl, drop).await?, survey)?;
    let mut outlines = store.scan_pages(crawl, Wording::Without, outline).await?;
    while let Some(batch) = outlines.try_next().await? {
        batch.into_iter().for_each(|outline| builder.add(outline));
    }
    let imports = store.traffic_imports(crawl).await?;
    let mut site = cpu::run(move || Traffic::join(builder.finish(), imports)).await?;
    let home = Vec::from_iter(site.find_home());
    site.home = store.digest_pages(crawl, &home, |page| (page.id, page.facts)).await?.pop();
    Ok(site)
}

fn stop_reason(survey: &Survey) -> Option<StopReason> {
    if survey.stopped {
        return Some(StopReason::User);
    }
    survey.skipped.contains_key(&Skip::MaxPages).then_some(StopReason::MaxPages)
}
