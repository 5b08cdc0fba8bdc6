//! The `segment` argument, and the tool that manages segments.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::common::IssueHeading;
use super::crawls::PATIENCE;
use super::{Call, Effect, Spec, Tool};
use crate::accounts::Scope;
use crate::audit::report::Report;
use crate::audit::segments::{self, Segment, Segments};
use crate::audit::{SegmentDigest, catalogue};
use crate::crawl;
use crate::error::{Error, Result};
use crate::i18n::Lang;
use crate::page::text;
use crate::store::crawls::Crawl;
use crate::tools::common::WhichCrawl;

#[derive(Deserialize, ToSchema)]
pub struct WhichPages {
    #[serde(flatten)]
    crawl: WhichCrawl,
    /// Only the pages of this segment; `__none` is those that joined none.
    segment: Option<String>,
}

/// A crawl, or one segment of it.
pub struct View {
    pub crawl: Crawl,
    pub segment: Option<String>,
}

/// What a result is about.
#[derive(Serialize, ToSchema)]
pub struct Viewed {
    crawl_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    segment: Option<String>,
}

impl WhichPages {
    /// The caller named neither a crawl nor a segment.
    pub fn is_default(&self) -> bool {
        self.crawl.crawl_id == "current" && self.segment.is_none()
    }
}

impl From<View> for Viewed {
    fn from(view: View) -> Self {
        Self { crawl_id: view.crawl.id, segment: view.segment }
    }
}

impl Call {
    /// A segment may be named by its name too.
    pub async fn view(&self, which: &WhichPages) -> Result<View> {
        let crawl = self.crawl(&which.crawl.crawl_id).await?;
        let Some(named) = which.segment.as_deref().map(str::trim) else {
            return Ok(View { crawl, segment: None });
        };
        crawl.require_audit()?;
        let known = self.app.store.segment_ids(crawl.key).await?;
        let mut spellings = [named.to_owned(), segments::id_of(named)].into_iter();
        let segment = spellings.find(|id| known.contains(id)).ok_or_else(|| {
            let hint = match known.as_slice() {
                [] => "Set segments with arachnide_segments.".to_owned(),
                known => format!("Its segments are {}.", known.join(", ")),
            };
            Error::not_found(format!(
                "{} has no segment {:?}.",
                crawl.id,
                text::abridge(named, 100)
            ))
            .hint(hint)
        })?;
        Ok(View { crawl, segment: Some(segment) })
    }

    pub async fn report_of(&self, view: &View) -> Result<Report> {
        let Some(segment) = &view.segment else {
            return self.report(&view.crawl).await;
        };
        let report = self.app.store.segment_report(view.crawl.key, segment).await?;
        report.ok_or_else(|| Error::not_found(format!("The segment {segment} was removed.")))
    }
}

pub struct ManageSegments;

#[derive(Deserialize, ToSchema)]
pub struct Input {
    #[serde(flatten)]
    crawl: WhichCrawl,
    /// `suggest` offers the largest folders and saves nothing; `set` replaces all segments.
    #[schema(default = "get", inline)]
    action: Action,
    /// For `set`. A page joins the first segment that it matches; an empty list clears them.
    #[schema(max_items = 50)]
    segments: Option<Vec<Segment>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Get,
    Suggest,
    Set,
}

#[derive(Serialize, ToSchema)]
pub struct Output {
    crawl_id: String,
    segments: Vec<Segment>,
    /// This call stored the segments.
    saved: bool,
    /// One for each segment, then `__none`. Empty while the figures are being computed.
    stats: Vec<SegmentStats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
}

#[derive(Serialize, ToSchema)]
pub struct SegmentStats {
    id: String,
    name: String,
    pages: u32,
    html: u32,
    indexable: u32,
    health_score: Option<u8>,
    errors: u32,
    warnings: u32,
    notices: u32,
    avg_depth: Option<f64>,
    avg_words: Option<u32>,
    top_issues: Vec<IssueHeading>,
}

impl Tool for ManageSegments {
    const SPEC: Spec = Spec::new(
        "arachnide_segments",
        "Split a site into segments",
        "Gets, suggests or sets the segments of a crawl, such as blog and shop, and gives each one's score \
         and issues. The tools that read a crawl then take a segment's id.",
    )
    .changes(Effect::Write, Scope::Crawl)
    .localised();
    type Input = Input;
    type Output = Output;

    async fn run(call: Call, input: Input) -> Result<Output> {
        let store = &call.app.store;
        let crawl = call.crawl(&input.crawl.crawl_id).await?;
        match (input.action, input.segments) {
            (Action::Set, Some(given)) => set(&call, &crawl, given).await?,
            (Action::Set, None) => return Err(Error::invalid("segments", "required with set")),
            (_, Some(given)) if !given.is_empty() => {
                return Err(Error::invalid("action", "segments are saved only by set"));
            }
            (Action::Suggest, _) => crawl.require_audit()?,
            (Action::Get, _) => {}
        }
        let is_pending = input.action != Action::Suggest
            && (!crawl.status.has_ended() || crawl::is_being_revised(&call.app, &crawl).await?);
        let report = call.report(&crawl).await?;
        let (segments, digests) = if input.action == Action::Suggest {
            let offered = report.suggested_segments;
            (offered.iter().filter_map(|digest| digest.definition.clone()).collect(), offered)
        } else {
            let stored = Segments::new(store.crawl_option(crawl.key, "segments").await?)?;
            (stored.definitions, if is_pending { Vec::new() } else { report.segments })
        };
        Ok(Output {
            crawl_id: crawl.id,
            segments,
            saved: input.action == Action::Set,
            stats: digests.iter().map(|digest| SegmentStats::of(digest, call.lang)).collect(),
            hint: is_pending
                .then_some("The figures are being computed. Call again with action get."),
        })
    }
}

async fn set(call: &Call, crawl: &Crawl, given: Vec<Segment>) -> Result<()> {
    let segments = crate::cpu::run(|| Segments::new(given)).await??;
    let extractors: Vec<_> = call.app.store.crawl_option(crawl.key, "extractors").await?;
    segments.require_extractors(&extractors)?;
    crawl.require_audit()?;
    crawl::revise(&call.app, crawl, json!({"segments": segments.definitions}), PATIENCE)
        .await
        .map(drop)
}

impl SegmentStats {
    pub fn of(digest: &SegmentDigest, lang: Lang) -> Self {
        let [errors, warnings, notices] = digest.affected;
        let heading = |(id, count): &(String, u32)| {
            Some(IssueHeading::new(catalogue::get(id)?, *count, lang))
        };
        Self {
            id: digest.id().to_owned(),
            name: digest.name(lang),
            pages: digest.pages.total,
            html: digest.pages.html,
            indexable: digest.pages.indexable,
            health_score: digest.health_score,
            errors,
            warnings,
            notices,
            avg_depth: digest.avg_depth,
            avg_words: digest.avg_words,
            top_issues: digest.top_issues.iter().filter_map(heading).collect(),
        }
    }
}
