//! What has got worse since a schedule's previous run. Only what both crawls saw is compared, so a
//! cap, an outage or a change of options raises no false alarm.

use std::time::Duration;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Schedule, Thresholds};
use crate::app::App;
use crate::audit::comparison::{self, Comparison};
use crate::audit::report::{Caveat, Report};
use crate::audit::{Severity, catalogue, geo};
use crate::cpu;
use crate::error::{Error, Result};
use crate::fix::verify::{self, Sighting, Visibility};
use crate::i18n::Lang;
use crate::page::text;
use crate::store::Store;
use crate::store::accounts::Workspace;
use crate::store::audits::IssueItem;
use crate::store::crawls::{Crawl, Status, site_of};
use crate::store::monitor::deliveries::{EventType, NewEvent};
use crate::store::monitor::regressions::{NewFault, Sought};
use crate::store::monitor::schedules::Verdict;

/// How many URLs a finding names.
const SAMPLES: usize = 10;
/// The strongest pages are tried against robots.txt.
const PAGES_TRIED: u32 = 1_000;
const FIXES_TRIED: usize = 1_000;
const FIX_READING_TIME: Duration = Duration::from_mins(5);
/// A cache may serve the old page for this long after a fix.
const CACHE_TIME: TimeDelta = TimeDelta::hours(1);

/// The errors that a URL's own answer shows, whatever else was crawled.
const ANSWER_ERRORS: [&str; 3] = ["5xx", "4xx", "no-response"];
/// These are told as `noindex` and `crawler_blocked`.
const TOLD_OTHERWISE: [&str; 2] = ["noindex-home", "search-bots-blocked"];

/// Stored as JSON, and sent as the data of `schedule.regression`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Regression {
    pub start_url: String,
    pub crawl_id: String,
    /// Null on a first run, which can only find vanished fixes.
    pub previous_crawl_id: Option<String>,
    pub score_before: Option<u8>,
    pub score_after: Option<u8>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub kind: FindingKind,
    /// For arachnide_get_issue.
    pub issue_id: Option<String>,
    pub title: String,
    /// How many URLs, crawlers, fixes or points.
    pub count: u32,
    /// The ten most important.
    pub items: Vec<IssueItem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum FindingKind {
    Noindex,
    NewError,
    CrawlerBlocked,
    FixVanished,
    ScoreDrop,
}

/// A crawl that failed or was stopped is compared with nothing, then or later.
pub(super) async fn judge<'a>(
    app: &App,
    workspace: &Workspace,
    schedule: &'a Schedule,
    crawl: &Crawl,
) -> Result<Verdict<'a>> {
    let mut verdict = Verdict {
        crawl: crawl.key,
        is_baseline: crawl.status == Status::Done && crawl.health_score.is_some(),
        vanished_fixes: schedule.vanished_fixes.clone(),
        regression: None,
        failure: None,
    };
    if crawl.status != Status::Done {
        return Ok(verdict);
    }
    let mut regression = Regression {
        start_url: crawl.start_url.clone(),
        crawl_id: crawl.id.clone(),
        previous_crawl_id: None,
        score_before: None,
        score_after: crawl.health_score.map(|score| score as u8),
        findings: Vec::new(),
    };
    if let Some(id) = &schedule.baseline_id
        && let Some(previous) = app.store.crawl(workspace.id, id).await?
        && previous.status.is_audited()
    {
        regression.compare(&app.store, [&previous, crawl], schedule).await?;
    }
    let vanished = newly_vanished(app, workspace, crawl, &mut verdict.vanished_fixes).await?;
    regression.findings.extend(Finding::of(FindingKind::FixVanished, vanished));
    if !regression.findings.is_empty() {
        let mut data = serde_json::to_value(regression.in_language(app.settings.lang))?;
        data["schedule"] = serde_json::json!({"id": schedule.id, "name": schedule.name});
        let (source, emails) = (schedule.id, &schedule.emails[..]);
        verdict.regression =
            Some(NewEvent { kind: EventType::ScheduleRegression, data, source, emails });
    } else if crawl.health_score.is_none() && !schedule.plan.options.is_list() {
        // Or silence would pass for health.
        let error = "The audit could not read a single HTML page.".to_owned();
        verdict.failure = Some(super::failure(schedule, Some(&crawl.id), "done", error));
    }
    Ok(verdict)
}

impl Regression {
    pub fn in_language(mut self, lang: Lang) -> Self {
        for finding in &mut self.findings {
            let check = finding.issue_id.as_deref().and_then(catalogue::get);
            let issue = check.map(|check| check.title(lang)).unwrap_or_default();
            let arguments = [("count", finding.count.into()), ("issue", issue.into())];
            finding.title = lang.text_with(&format!("regression-{}", finding.kind), arguments);
        }
        self
    }

    async fn compare(
        &mut self,
        store: &Store,
        crawls: [&Crawl; 2],
        schedule: &Schedule,
    ) -> Result<()> {
        let thresholds = schedule.plan.thresholds;
        let keys = crawls.map(|crawl| crawl.key);
        let comparison = comparison::compare(store, keys[0], keys[1]).await?;
        let is_like_for_like = cover_the_same(store, crawls, &comparison).await?;
        self.previous_crawl_id = Some(crawls[0].id.clone());
        // The comparison's scores count only the checks that both crawls could run.
        (self.score_before, self.score_after) = match comparison.score_after {
            Some(after) => (comparison.score_before, Some(after)),
            None => (crawls[0].health_score.map(|score| score as u8), None),
        };

        let sought = sought(&comparison, thresholds, is_like_for_like);
        let faults = store.new_faults(schedule.id, keys, &sought, SAMPLES).await?;
        self.findings
            .extend(faults.chunk_by(|a, b| a.issue_id == b.issue_id).map(Finding::of_issue));
        let blocked = newly_blocked(store, crawls).await?;
        self.findings.extend(Finding::of(FindingKind::CrawlerBlocked, blocked));

        let scores = self.score_before.zip(self.score_after).filter(|_| is_like_for_like);
        let drop = scores.map_or(0, |(before, after)| before.saturating_sub(after));
        if (1..=drop).contains(&thresholds.alert_score_drop) {
            self.findings.push(Finding::new(FindingKind::ScoreDrop, drop.into(), Vec::new()));
        }
        Ok(())
    }
}

impl Finding {
    fn new(kind: FindingKind, count: u32, items: Vec<IssueItem>) -> Self {
        let short = |item: IssueItem| IssueItem {
            evidence: text::abridge(&text::clean(&item.evidence), 300),
            ..item
        };
        let items = items.into_iter().take(SAMPLES).map(short).collect();
        Self { kind, issue_id: None, title: String::new(), count, items }
    }

    fn of(kind: FindingKind, items: Vec<IssueItem>) -> Option<Self> {
        (!items.is_empty()).then(|| Self::new(kind, items.len() as u32, items))
    }

    fn of_issue(faults: &[NewFault]) -> Self {
        let NewFault { issue_id, count, .. } = &faults[0];
        let kind = if issue_id == "noindex" { FindingKind::Noindex } else { FindingKind::NewError };
        let items = faults.iter().map(|fault| fault.item.clone()).collect();
        Self { issue_id: Some(issue_id.clone()), ..Self::new(kind, *count as u32, items) }
    }
}

/// Whether the crawls differ only because the site does: both were asked for the same, neither was
/// turned away, and either both saw everything or both saw the same URLs.
async fn cover_the_same(
    store: &Store,
    crawls: [&Crawl; 2],
    comparison: &Comparison,
) -> Result<bool> {
    let has_same_urls = comparison.urls_added + comparison.urls_removed == 0;
    let mut asked = Vec::new();
    for crawl in crawls {
        let report: Option<Report> = store.report(crawl.key).await?;
        let report = report.ok_or_else(|| Error::not_found("The crawl was deleted."))?;
        let was_hindered = |caveat| matches!(caveat, &Caveat::TurnedAway | &Caveat::Unrendered);
        if report.caveats.iter().any(was_hindered) || report.partial && !has_same_urls {
            return Ok(false);
        }
        let mut options: serde_json::Map<String, Value> = store.crawl_options(crawl.key).await?;
        // Users add these to a crawl afterwards, and no check reads them.
        options.retain(|name, _| name != "segments" && name != "extractors");
        asked.push(options);
    }
    Ok(asked[0] == asked[1])
}

fn sought(comparison: &Comparison, thresholds: Thresholds, is_like_for_like: bool) -> Sought {
    let mut sought = Sought { if_read: vec!["noindex"], ..Sought::default() };
    if !thresholds.alert_new_errors {
        return sought;
    }
    sought.if_answered.extend(ANSWER_ERRORS);
    sought.if_read.push("robots-unreachable");
    if is_like_for_like {
        sought.or_unmet = true;
        let grown = comparison.issues.iter().filter(|change| change.urls_new > 0);
        let checks = grown.filter_map(|change| catalogue::get(&change.id));
        let errors = checks.filter(|check| check.severity == Severity::Error).map(|check| check.id);
        sought.if_read.extend(errors.filter(|id| !TOLD_OTHERWISE.contains(id)));
    }
    sought
}

async fn newly_blocked(store: &Store, [previous, crawl]: [&Crawl; 2]) -> Result<Vec<IssueItem>> {
    let (before, after, pages) = tokio::try_join!(
        store.survey(previous.key),
        store.survey(crawl.key),
        store.strongest_pages(previous.key, PAGES_TRIED)
    )?;
    cpu::run(move || {
        let pages: Vec<_> = [&before.landing_url]
            .into_iter()
            .chain(&pages)
            .filter_map(|url| Url::parse(url).ok())
            .collect();
        geo::newly_refused(&before, &after, &pages)
    })
    .await
}

/// Reads the live pages, since a crawl does not ask for an address that is only redirected.
/// Brings `known` up to date.
async fn newly_vanished(
    app: &App,
    workspace: &Workspace,
    crawl: &Crawl,
    known: &mut Vec<Uuid>,
) -> Result<Vec<IssueItem>> {
    let landing = crawl.landing_url.as_ref().unwrap_or(&crawl.start_url);
    let site = site_of(&Url::parse(landing).map_err(Error::internal)?);
    let before = crawl.started_at - CACHE_TIME;
    let fixes = app.store.standing_fixes(workspace.id, &site, before, FIXES_TRIED).await?;
    let deadline = tokio::time::Instant::now() + FIX_READING_TIME;
    let sightings = verify::look_for(&app.client(workspace)?, &fixes, deadline).await;
    let is_news = |sighting: &&Sighting| {
        sighting.status == Visibility::NotYetVisible && !known.contains(&sighting.id)
    };
    let news: Vec<_> = sightings.iter().filter(is_news).collect();
    known.retain(|&id| sightings.iter().any(|s| s.id == id && s.status != Visibility::Live));
    known.extend(news.iter().map(|sighting| sighting.id));
    Ok(news.into_iter().map(vanished_item).collect())
}

fn vanished_item(sighting: &Sighting) -> IssueItem {
    let Sighting { url, field, expected, published, error, .. } = sighting;
    let [expected, published] = [expected, published].map(|value| serde_json::json!(value));
    let differs = || format!("{field} was set to {expected}, but the page has {published}");
    IssueItem { url: url.clone(), evidence: error.clone().unwrap_or_else(differs) }
}
