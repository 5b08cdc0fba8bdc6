use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::accounts::Role;
use crate::error::Result;
use crate::page::{RobotsFile, SitemapFile, text};
use crate::tools::common::{Offset, Paging, WhichCrawl};
use crate::tools::{Call, Spec, Tool};

const ROBOTS_BYTES: usize = 20_000;

pub struct CrawlerFiles;

#[derive(Deserialize, ToSchema)]
pub struct Input {
    #[serde(flatten)]
    crawl: WhichCrawl,
    /// The most sitemaps to return.
    #[schema(default = 50, minimum = 1, maximum = 200)]
    limit: u32,
    #[serde(flatten)]
    offset: Offset,
}

#[derive(Serialize, ToSchema)]
pub struct Output {
    /// That of the origin where the start URL's redirects end.
    robots: Option<Robots>,
    #[serde(flatten)]
    paging: Paging,
    sitemaps: Vec<Sitemap>,
}

#[derive(Serialize, ToSchema)]
struct Robots {
    url: String,
    /// 0 when there was no answer.
    status: u16,
    /// Crawlers then take everything as disallowed.
    is_unreachable: bool,
    text: String,
    /// The file goes on past `text`.
    is_cut: bool,
}

#[derive(Serialize, ToSchema)]
struct Sitemap {
    url: String,
    /// Named by robots.txt or an index, not guessed.
    declared: bool,
    status: u16,
    problem: Option<String>,
    pages: u32,
    /// The files that it lists, if it is an index.
    sitemaps: u32,
    /// Unpacked.
    size_bytes: u64,
}

impl Tool for CrawlerFiles {
    const SPEC: Spec = Spec::new(
        "crawler_files",
        "Read robots.txt and the sitemaps",
        "Gives a site's robots.txt and its sitemap files as a crawl found them.",
    )
    .paged(&["sitemaps"])
    .for_people(Role::Viewer);
    type Input = Input;
    type Output = Output;

    async fn run(call: Call, input: Input) -> Result<Output> {
        let crawl = call.crawl(&input.crawl.crawl_id).await?;
        crawl.require_audit()?;
        let survey = call.app.store.surveyed_files(crawl.key).await?;
        let window = input.offset.window(input.limit);
        Ok(Output {
            robots: survey.robots.into_iter().next().map(Robots::from),
            paging: Paging::new(window, survey.sitemaps.len() as u32),
            sitemaps: window.of(survey.sitemaps).map(Sitemap::from).collect(),
        })
    }
}

impl From<RobotsFile> for Robots {
    fn from(file: RobotsFile) -> Self {
        Self {
            is_unreachable: file.is_unreachable(),
            is_cut: file.text.len() > ROBOTS_BYTES,
            text: text::prefix(&file.text, ROBOTS_BYTES).to_owned(),
            status: file.status,
            url: file.url,
        }
    }
}

impl From<SitemapFile> for Sitemap {
    fn from(file: SitemapFile) -> Self {
        let SitemapFile { url, declared, status, problem, pages, sitemaps, .. } = file;
        Self { url, declared, status, problem, pages, sitemaps, size_bytes: file.unpacked_bytes }
    }
}
