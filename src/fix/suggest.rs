//! The pages of an audit that a change would help most, with what it takes to write good values.

use std::sync::Arc;

use serde::Serialize;
use url::Url;
use utoipa::ToSchema;

use super::Field;
use super::change::{FieldValue, longest};
use super::risks::{LONGEST_ALT, SHORTEST_DESCRIPTION, SHORTEST_TITLE};
use crate::app::App;
use crate::audit::{Check, Severity, catalogue};
use crate::cpu;
use crate::error::Result;
use crate::page::{Facts, Html, Marks, References, Role, UrlId, keywords, pixels};
use crate::store::crawls::Crawl;
use crate::store::fixable::FixablePage;
use crate::store::pages::StoredPage;
use crate::store::{Listing, Window};

const KEYWORDS: usize = 8;
const MOST_H2: usize = 10;
const MOST_IMAGES: usize = 20;
const REDIRECT_CANDIDATES: u32 = 2_000;
const WRONG_CANONICALS: [&str; 3] =
    ["canonical-non200", "canonical-to-home", "pagination-canonical-first"];
const LEAST_LIKENESS: f64 = 0.7;

#[derive(Debug, Serialize, ToSchema)]
pub struct PageFixes {
    url: String,
    /// 0 for an error, 1 for a warning, 2 for a notice.
    priority: i32,
    link_score: Option<i16>,
    indexable: Option<bool>,
    context: Context,
    suggestions: Vec<Suggestion>,
}

#[derive(Debug, Serialize, ToSchema)]
struct Context {
    title: Option<String>,
    h1: Option<String>,
    h2: Vec<String>,
    meta_description: Option<String>,
    keywords: Vec<String>,
    word_count: u32,
    lang: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
struct Suggestion {
    field: Field,
    current: FieldValue,
    /// The ids of the issues that it would fix.
    because: Vec<&'static str>,
    constraints: Constraints,
    /// The image, for `image_alt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    /// A value to consider, for `canonical` and `redirect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    proposed: Option<String>,
}

/// A value within these draws no warning.
#[derive(Debug, Default, Serialize, ToSchema)]
struct Constraints {
    #[serde(skip_serializing_if = "Option::is_none")]
    min_chars: Option<usize>,
    /// For a title or description, about what fits in `max_pixels`.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_chars: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_pixels: Option<u32>,
    /// No other page should have the same value.
    unique: bool,
}

pub async fn suggest(
    app: &App,
    crawl: &Crawl,
    fields: &[Field],
    only: Option<UrlId>,
    window: Window,
) -> Result<Listing<PageFixes>> {
    let store = &app.store;
    let ids = |severity| {
        let checks = catalogue::all().iter().filter(|check| check.severity == severity);
        checks
            .filter(|check| fields.iter().any(|&field| fixes(check, field)))
            .map(|check| check.id)
            .collect()
    };
    let issues = [Severity::Error, Severity::Warning, Severity::Notice].map(ids);
    let Listing { rows, total } = store.fixable_pages(crawl.key, &issues, only, window).await?;
    let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
    let digest = |page: StoredPage| (page.facts, poor_alts(&page.references));
    let pages = store.digest_pages(crawl.key, &ids, digest).await?;
    let image_urls = store
        .urls(
            crawl.key,
            pages.iter().flat_map(|(_, images)| images).map(|image| image.id).collect(),
        )
        .await?;
    let mut candidates: Arc<[Candidate]> = Arc::default();
    if pages.iter().any(|(facts, _)| is_gone(facts)) {
        let urls = store.strongest_pages(crawl.key, REDIRECT_CANDIDATES).await?;
        candidates = cpu::run(|| urls.into_iter().filter_map(Candidate::new).collect()).await?;
    }
    let mut listed = Vec::new();
    for (row, (facts, images)) in rows.into_iter().zip(pages) {
        let with_url = |image: PoorAlt| Some((image_urls.get(&image.id)?.clone(), image));
        let images: Vec<_> = images.into_iter().filter_map(with_url).collect();
        let main_text = store.main_text(crawl.key, row.id).await?;
        let (fields, candidates) = (fields.to_vec(), candidates.clone());
        let describe = move || {
            let page = Page { row: &row, facts: &facts, images: &images, candidates: &candidates };
            page.fixes(&fields, &main_text)
        };
        listed.push(cpu::run(describe).await?);
    }
    Ok(Listing { rows: listed, total })
}

/// A broken link is mended by a redirect from where it points, never from the page that holds it.
fn fixes(check: &Check, field: Field) -> bool {
    let is_about_links = check.category == crate::audit::Category::Links;
    check.fixed_by.contains(&field) && !(field == Field::Redirect && is_about_links)
}

fn is_gone(facts: &Facts) -> bool {
    matches!(facts.status, 404 | 410)
}

struct PoorAlt {
    id: UrlId,
    alt: FieldValue,
    issue_id: &'static str,
}

/// Each image once, those without any alt first.
fn poor_alts(references: &References) -> Vec<PoorAlt> {
    let exempt = Marks::PIXEL | Marks::PRESENTATIONAL;
    let images = references.with_role(Role::Image).filter(|image| !image.marks.intersects(exempt));
    let judged = images.filter_map(|image| {
        let (issue_id, alt) = match image.marks {
            marks if marks.contains(Marks::ALT_MISSING) => ("img-alt-missing", None),
            marks if marks.contains(Marks::GENERIC_LABEL) => {
                ("img-alt-filename", Some(image.label))
            }
            marks if marks.contains(Marks::UNLABELLED) => ("img-alt-empty", Some("")),
            _ => return None,
        };
        Some(PoorAlt { id: image.target, alt: alt.into(), issue_id })
    });
    let mut poor: Vec<_> = judged.collect();
    poor.sort_by_key(|image| !image.alt.is_unset());
    let mut seen = foldhash::HashSet::default();
    poor.into_iter().filter(|image| seen.insert(image.id)).take(MOST_IMAGES).collect()
}

struct Page<'a> {
    row: &'a FixablePage,
    facts: &'a Facts,
    images: &'a [(String, PoorAlt)],
    candidates: &'a [Candidate],
}

impl Page<'_> {
    fn fixes(&self, fields: &[Field], main_text: &str) -> PageFixes {
        let html = self.facts.html.clone().unwrap_or_default();
        let h2 = html.headings.iter().filter(|heading| heading.level == 2).take(MOST_H2);
        PageFixes {
            url: self.row.url.clone(),
            priority: self.row.priority,
            link_score: self.row.link_score,
            indexable: self.row.indexable,
            suggestions: fields.iter().flat_map(|&field| self.suggestions(field, &html)).collect(),
            context: Context {
                title: html.title().map(str::to_owned),
                h1: html.h1().map(str::to_owned),
                h2: h2.map(|heading| heading.text.clone()).collect(),
                meta_description: html.description().map(str::to_owned),
                keywords: keywords::top(main_text, KEYWORDS),
                word_count: html.word_count,
                lang: html.lang,
            },
        }
    }

    fn suggestions(&self, field: Field, html: &Html) -> Vec<Suggestion> {
        let checks = self.row.issue_ids.iter().filter_map(|id| catalogue::get(id));
        let checks =
            checks.filter(|check| check.severity != Severity::Opinion && fixes(check, field));
        let because: Vec<_> = checks.map(|check| check.id).collect();
        // A canonical to a page that works is taken to be meant.
        let lacks_canonical =
            !self.facts.canonicalised || because.iter().any(|id| WRONG_CANONICALS.contains(id));
        let lacks_canonical = lacks_canonical && because.iter().any(|id| id.contains("canonical"));
        let (current, proposed) = match field {
            _ if because.is_empty() => return Vec::new(),
            Field::SeoTitle => (html.title().into(), None),
            Field::MetaDescription => (html.description().into(), None),
            Field::H1 => (html.h1().into(), None),
            Field::Canonical => (
                self.facts.canonical.as_ref().into(),
                lacks_canonical.then(|| self.row.url.clone()),
            ),
            Field::Noindex => (FieldValue::Flag(self.facts.noindex.is_some()), None),
            Field::ImageAlt => return self.alts(&because),
            Field::Redirect => {
                let successor =
                    is_gone(self.facts).then(|| likeliest(&self.row.url, self.candidates));
                (self.facts.location.as_ref().into(), successor.flatten())
            }
        };
        let constraints = Constraints::of(field);
        vec![Suggestion { field, current, because, constraints, target: None, proposed }]
    }

    fn alts(&self, issue_ids: &[&str]) -> Vec<Suggestion> {
        let suggestion = |(url, image): &(String, PoorAlt)| Suggestion {
            field: Field::ImageAlt,
            current: image.alt.clone(),
            because: vec![image.issue_id],
            constraints: Constraints::of(Field::ImageAlt),
            target: Some(url.clone()),
            proposed: None,
        };
        self.images
            .iter()
            .filter(|(_, image)| issue_ids.contains(&image.issue_id))
            .map(suggestion)
            .collect()
    }
}

impl Constraints {
    fn of(field: Field) -> Self {
        let snippet = |least, most, pixels| Self {
            min_chars: Some(least),
            max_chars: Some(most),
            max_pixels: Some(pixels),
            unique: true,
        };
        match field {
            Field::SeoTitle => snippet(SHORTEST_TITLE, 60, pixels::TITLE_LIMIT),
            Field::MetaDescription => snippet(SHORTEST_DESCRIPTION, 155, pixels::DESCRIPTION_LIMIT),
            Field::H1 => Self { max_chars: Some(longest(field)), unique: true, ..Self::default() },
            Field::ImageAlt => Self { max_chars: Some(LONGEST_ALT), ..Self::default() },
            Field::Canonical | Field::Noindex | Field::Redirect => Self::default(),
        }
    }
}

/// A page that a lost one may have moved to.
struct Candidate {
    slug: String,
    url: String,
}

impl Candidate {
    fn new(url: String) -> Option<Self> {
        Some(Self { slug: slug(&url)?, url })
    }
}

/// The page whose last path segment is most like the lost one's; of equals, the strongest.
fn likeliest(lost: &str, candidates: &[Candidate]) -> Option<String> {
    let lost = slug(lost)?;
    let rated =
        candidates.iter().rev().map(|page| (strsim::sorensen_dice(&lost, &page.slug), page));
    let (likeness, page) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= LEAST_LIKENESS).then(|| page.url.clone())
}

fn slug(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let last = url.path_segments()?.rfind(|segment| !segment.is_empty())?;
    Some(last.split('.').next()?.to_lowercase())
}
