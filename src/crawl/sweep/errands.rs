//! What a sweep does with the pages.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::Request;
use crate::app::App;
use crate::audit::link_suggestions;
use crate::cpu;
use crate::crawl::fetcher::Fetcher;
use crate::crawl::spider::parse_stored;
use crate::crawl::{extraction, revise};
use crate::error::{Error, Result};
use crate::net::{Patience, Sharers, Wanted};
use crate::page::extract::{Extracted, Extractor, Language, Part, Selector, Source};
use crate::page::patterns::Case;
use crate::page::{self, UrlId};
use crate::store::crawls::Crawl;
use crate::store::sweeps::{Harvest, Sweep, SweptPage};

const STORED_PAGES_A_STEP: u32 = 500;
const FETCHED_PAGES_A_STEP: u32 = 100;

#[derive(Debug, Clone, Serialize)]
pub enum Errand {
    Extract { extractors: Vec<Extractor>, save: bool },
    Search(Search),
    SuggestLinks { target: Option<UrlId> },
}

#[derive(Debug, Clone, Serialize)]
pub struct Search {
    pub language: Language,
    pub selector: String,
    pub case: Case,
    /// In the pages fetched again, instead of their stored main text.
    pub in_html: bool,
    pub negate: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ExtractionHit {
    pub url: String,
    /// By the extractors' names.
    #[schema(value_type = std::collections::BTreeMap<String, Vec<String>>)]
    pub values: Extracted,
    /// Why the crawl could not run its extractors on this page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SearchHit {
    url: String,
    matches: u32,
    /// Of the first match.
    snippet: Option<String>,
}

pub enum End {
    Finished,
    /// Another runner has the sweep.
    Overtaken,
}

/// A page, and what was found in it or why it could not be read.
type Reading<T> = (SweptPage, Result<T, String>);

struct Pass<'a> {
    app: &'a App,
    crawl: &'a Crawl,
    segment: Option<String>,
    sweep: Sweep,
    /// `None` reads the stored main text.
    fetcher: Option<Fetcher>,
}

pub async fn run(
    app: &App,
    crawl: &Crawl,
    request: Request,
    sweep: Sweep,
    sharers: Sharers,
) -> Result<End> {
    let Request { errand, segment } = request;
    let fetcher =
        if errand.fetches() { Some(fetcher_of(app, crawl, sharers).await?) } else { None };
    let pass = Pass { app, crawl, segment, sweep, fetcher };
    match errand {
        Errand::Extract { extractors, save } => pass.extract(extractors, save).await,
        Errand::Search(search) => pass.search(search).await,
        Errand::SuggestLinks { target } => pass.suggest_links(target).await,
    }
}

async fn fetcher_of(app: &App, crawl: &Crawl, sharers: Sharers) -> Result<Fetcher> {
    let options = app.store.crawl_options(crawl.key).await?;
    Fetcher::open(app, crawl.workspace_id, sharers, options).await
}

impl Errand {
    pub fn fetches(&self) -> bool {
        matches!(self, Self::Extract { .. } | Self::Search(Search { in_html: true, .. }))
    }
}

impl Search {
    pub fn compile(&self) -> Result<Selector> {
        Selector::new(self.language, &self.selector, self.case)
            .map_err(|why| Error::invalid("query", why))
    }
}

impl Pass<'_> {
    async fn search(mut self, search: Search) -> Result<End> {
        let selector = Arc::new(search.compile()?);
        let find = move |text: &str| selector.find(&Source::new(text), Part::Snippet, 1);
        while let Some(readings) = self.read_next(find.clone()).await? {
            let hit = |url, mut found: page::extract::Found| {
                let hit = SearchHit { url, matches: found.count, snippet: found.values.pop() };
                ((hit.matches == 0) == search.negate).then_some(hit)
            };
            if !self.record(readings, hit).await? {
                return Ok(End::Overtaken);
            }
        }
        Ok(End::Finished)
    }

    async fn extract(mut self, definitions: Vec<Extractor>, save: bool) -> Result<End> {
        let extractors = Arc::new(extraction::compile(&definitions)?);
        while let Some(readings) = self.read_next(apply(&extractors)).await? {
            if save {
                self.save(&definitions, &readings).await?;
            }
            let hit = |url, values: Extracted| {
                (!values.is_empty()).then_some(ExtractionHit { url, values, error: None })
            };
            if !self.record(readings, hit).await? {
                return Ok(End::Overtaken);
            }
        }
        if save {
            let kept = self.app.store.crawl_option(self.crawl.key, "extractors").await?;
            let options = json!({"extractors": extraction::merge(kept, &definitions)});
            revise(self.app, self.crawl, options, Duration::MAX).await?;
            // Asked again, an earlier save must save again, not answer from memory.
            self.app.store.forget_ended_sweeps(self.crawl.key).await?;
        }
        Ok(End::Finished)
    }

    /// A page that could not be read keeps the values that it has.
    async fn save(&self, definitions: &[Extractor], readings: &[Reading<Extracted>]) -> Result<()> {
        let read =
            readings.iter().filter_map(|(page, values)| Some((page.id, values.clone().ok()?)));
        let mut values: HashMap<_, _> = read.collect();
        let (ids, definitions) = (values.keys().copied().collect(), definitions.to_vec());
        let amend = move |id, facts: &mut page::Facts| {
            facts.extracted.retain(|name, _| definitions.iter().all(|new| new.name != *name));
            facts.extracted.extend(values.remove(&id).unwrap_or_default());
        };
        self.app.store.amend_facts(self.crawl.key, ids, amend).await
    }

    /// The best suggestions are known only at the end, so this is one step.
    async fn suggest_links(self, target: Option<UrlId>) -> Result<End> {
        let store = &self.app.store;
        let mut harvest = Harvest::default();
        for suggestion in
            link_suggestions::find(store, self.crawl.key, self.segment.as_deref(), target).await?
        {
            harvest.add(&suggestion)?;
        }
        if self.sweep.next_page == UrlId(0) {
            store.advance_sweep(&self.sweep, UrlId(1), harvest).await?;
        }
        Ok(End::Finished)
    }

    /// Passes the text of each of the next pages to `digest`. `None` at the end.
    async fn read_next<T, F>(&self, digest: F) -> Result<Option<Vec<Reading<T>>>>
    where
        T: Send + 'static,
        F: Fn(&str) -> Result<T, String> + Clone + Send + Sync + 'static,
    {
        let count = if self.fetcher.is_some() { FETCHED_PAGES_A_STEP } else { STORED_PAGES_A_STEP };
        let (store, first) = (&self.app.store, self.sweep.next_page);
        let pages =
            store.pages_to_sweep(self.crawl.key, self.segment.as_deref(), first, count).await?;
        if pages.is_empty() {
            return Ok(None);
        }
        let Some(fetcher) = &self.fetcher else {
            let read = move |page: SweptPage| page.main_text().map(|text| (page, digest(&text)));
            return cpu::run(|| pages.into_iter().map(read).collect::<Result<_>>())
                .await?
                .map(Some);
        };
        let read = |page| read_again(fetcher, page, digest.clone());
        let readings =
            stream::iter(pages).map(read).buffered(2 * fetcher.options.concurrency as usize);
        readings.boxed().try_collect().await.map(Some)
    }

    /// Stores the readings that `hit` makes something of. False if the sweep was overtaken.
    async fn record<T, H: Serialize>(
        &mut self,
        readings: Vec<Reading<T>>,
        hit: impl Fn(String, T) -> Option<H>,
    ) -> Result<bool> {
        let mut harvest = Harvest::default();
        let mut next_page = self.sweep.next_page;
        for (page, outcome) in readings {
            next_page = UrlId(page.id.0 + 1);
            match outcome {
                Ok(found) => {
                    harvest.pages_read += 1;
                    hit(page.url, found).map(|hit| harvest.add(&hit)).transpose()?;
                }
                Err(cause) => {
                    harvest.mishaps.push(format!("{}: {}", page.url, page::text::clean(&cause)))
                }
            }
        }
        let advanced = self.app.store.advance_sweep(&self.sweep, next_page, harvest).await?;
        Ok(advanced.map(|sweep| self.sweep = sweep).is_some())
    }
}

fn apply(
    extractors: &Arc<page::extract::Extractors>,
) -> impl Fn(&str) -> Result<Extracted, String> + Clone + use<> {
    let extractors = Arc::clone(extractors);
    move |html| extractors.apply(html)
}

async fn read_again<T: Send + 'static>(
    fetcher: &Fetcher,
    page: SweptPage,
    digest: impl Fn(&str) -> Result<T, String> + Send + 'static,
) -> Result<Reading<T>> {
    let url = parse_stored(&page.url)?;
    if fetcher.robots(&url).await.withholds(&url) {
        return Ok((page, Err("robots.txt disallows it, or could not be read".to_owned())));
    }
    let answer = fetcher.fetch(&fetcher.request(url, Wanted::Html), Patience::PAGE).await;
    let read = move || {
        let response = answer.map_err(|failure| failure.detail)?;
        let facts = page::parse(&response).facts;
        match (facts.html, facts.challenge) {
            (Some(_), _) => digest(&extraction::html_of(&response)?),
            (None, Some(_)) => Err("the site answered with a bot challenge".to_owned()),
            (None, None) => Err(format!("HTTP {}, and no HTML page", response.status)),
        }
    };
    Ok((
        page,
        cpu::run(read).await.unwrap_or_else(|_| Err("the page could not be parsed".to_owned())),
    ))
}
