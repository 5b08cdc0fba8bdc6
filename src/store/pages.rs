//! What a crawl fetched: its URLs and their answers.

use std::ops::Range;
use std::sync::Arc;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use sqlx::FromRow;
use tokio::sync::Semaphore;
use uuid::Uuid;

use super::copy::Rows;
use super::leases::Lease;
use super::packed::{pack, pack_json, unpack, unpack_json};
use super::{CrawlKey, Store};
use crate::cpu;
use crate::error::Result;
use crate::page::urls::UrlKey;
use crate::page::{Edge, Facts, Marks, References, Role, UrlId, UrlTable};

/// How many pages one query reads. Short queries let a deleted crawl's partitions be dropped.
const PAGES_PER_READ: u32 = 96;
const READS_AT_ONCE: usize = 3;
/// Enough to keep the cores busy behind one read that holds a huge page.
const READS_AHEAD: usize = 8;
const URLS_PER_READ: i32 = 20_000;

/// A page as it is stored, but for its ids, so that packing can run in parallel.
#[derive(Debug)]
pub struct PackedPage {
    status: Option<u16>,
    indexable: Option<bool>,
    word_count: Option<u32>,
    title: Option<String>,
    facts: Vec<u8>,
    wording: Vec<u8>,
    main_text: Vec<u8>,
}

/// One checkpoint of a crawl.
#[derive(Debug)]
pub struct Batch {
    crawl: CrawlKey,
    urls: Rows,
    pages: Rows,
    new_pages: i32,
    pub landing_url: String,
    pub pages_crawled: u32,
    pub pages_queued: u32,
}

#[derive(Debug)]
pub struct StoredPage {
    pub id: UrlId,
    pub is_probe: bool,
    pub facts: Facts,
    pub references: References,
}

/// Whether to read each reference's href and label, which take most of the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    With,
    Without,
}

#[derive(FromRow)]
struct PageRow {
    id: i32,
    is_probe: bool,
    facts: Vec<u8>,
    edges: Vec<u8>,
    wording: Vec<u8>,
}

impl PackedPage {
    pub fn new(facts: &Facts, wording: &str, main_text: &str) -> Result<Self> {
        Ok(Self {
            status: facts.status_if_asked(),
            indexable: facts.indexable(),
            word_count: facts.html.as_ref().map(|html| html.word_count),
            title: facts.title().map(str::to_owned),
            facts: pack_json(facts)?,
            wording: pack(wording)?,
            main_text: pack(main_text)?,
        })
    }

    pub fn weight(&self) -> usize {
        self.facts.len() + self.wording.len() + self.main_text.len()
    }
}

impl Batch {
    pub fn new(crawl: CrawlKey) -> Self {
        Self {
            crawl,
            urls: Rows::default(),
            pages: Rows::default(),
            new_pages: 0,
            landing_url: String::new(),
            pages_crawled: 0,
            pages_queued: 0,
        }
    }

    pub fn add_url(&mut self, id: UrlId, key: UrlKey, url: &str) {
        self.urls.push(&[&self.crawl.0, &id.0, &key.0.as_slice(), &url]);
    }

    pub fn add_page(
        &mut self,
        sequence: u32,
        id: UrlId,
        is_probe: bool,
        page: &PackedPage,
        edges: &[Edge],
    ) {
        self.new_pages += i32::from(!is_probe);
        self.pages.push(&[
            &self.crawl.0,
            &sequence,
            &id.0,
            &is_probe,
            &page.status,
            &page.indexable,
            &page.word_count,
            &page.title.as_deref(),
            &page.facts.as_slice(),
            &edges.iter().map(pack_edge).collect::<Vec<_>>().as_flattened(),
            &page.wording.as_slice(),
            &page.main_text.as_slice(),
        ]);
    }

    pub fn bytes(&self) -> usize {
        self.urls.bytes() + self.pages.bytes()
    }
}

fn pack_edge(edge: &Edge) -> [u8; 8] {
    let marks = edge.marks.bits() << 8 | edge.role as u32;
    (u64::from(marks) << 32 | u64::from(edge.target.0)).to_le_bytes()
}

pub(super) fn unpack_edge(bytes: &[u8; 8]) -> Edge {
    let bits = u64::from_le_bytes(*bytes);
    Edge {
        target: UrlId(bits as u32),
        role: Role::from_repr((bits >> 32) as u8).unwrap_or(Role::Embed),
        marks: Marks::from_bits_retain((bits >> 40) as u32),
    }
}

impl PageRow {
    fn unpack(self) -> Result<StoredPage> {
        Ok(StoredPage {
            id: UrlId(self.id as u32),
            is_probe: self.is_probe,
            facts: unpack_json(&self.facts)?,
            references: References {
                edges: self.edges.as_chunks().0.iter().map(unpack_edge).collect(),
                wording: unpack(&self.wording)?,
            },
        })
    }
}

pub(super) fn id_list(ids: impl IntoIterator<Item = UrlId>) -> Vec<i32> {
    ids.into_iter().map(|id| id.0 as i32).collect()
}

impl Store {
    pub async fn write_batch(&self, lease: Lease, batch: &Batch) -> Result<()> {
        let crawl = lease.crawl;
        self.require_room()?;
        let mut transaction = self.begin_writing(crawl).await?;
        batch.urls.send(&mut transaction, &crawl.partition("urls"), "crawl, id, key, url").await?;
        let columns = "crawl, sequence, id, is_probe, status, indexable, word_count, title, facts, \
                       edges, wording, main_text";
        batch.pages.send(&mut transaction, &crawl.partition("pages"), columns).await?;
        lease.fence(&mut transaction).await?;
        sqlx::query("UPDATE crawls SET landing_url = $2, pages_crawled = $3, pages_queued = $4, takeovers = 0,
                     pages_stored = pages_stored + $5 WHERE key = $1")
            .bind(crawl)
            .bind(&batch.landing_url)
            .bind(batch.pages_crawled as i32)
            .bind(batch.pages_queued as i32)
            .bind(batch.new_pages)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Every URL of a crawl, passing each one's key to `on_key` in the order of their ids.
    pub async fn url_table(
        &self,
        crawl: CrawlKey,
        mut on_key: impl FnMut(UrlKey),
    ) -> Result<UrlTable> {
        let mut table = UrlTable::default();
        loop {
            let known = table.len();
            let mut rows = sqlx::query_as::<_, (Uuid, String)>(
                "SELECT key, url FROM urls WHERE crawl = $1 AND id >= $2 AND id < $2 + $3 ORDER BY id",
            )
            .bind(crawl)
            .bind(known as i32)
            .bind(URLS_PER_READ)
            .fetch(&self.pool);
            while let Some((key, url)) = rows.try_next().await? {
                on_key(UrlKey(key.into_bytes()));
                table.push(&url);
            }
            if table.len() < known + URLS_PER_READ as usize {
                return Ok(table);
            }
        }
    }

    /// Reads all of a crawl's pages and probes in the order they were stored, a few at a time.
    /// `digest` runs on those in parallel, off the async threads; its results keep that order.
    pub async fn scan_pages<T, F>(
        &self,
        crawl: CrawlKey,
        wording: Wording,
        digest: F,
    ) -> Result<impl Stream<Item = Result<T>> + Send + Unpin + use<T, F>>
    where
        T: Send + 'static,
        F: Fn(Vec<StoredPage>) -> T + Clone + Send + 'static,
    {
        let count = self.page_row_count(crawl).await?;
        let (store, queries) = (self.clone(), Arc::new(Semaphore::new(READS_AT_ONCE)));
        let read = move |first: u32| {
            let (store, queries, digest) = (store.clone(), Arc::clone(&queries), digest.clone());
            // A task of its own keeps reading while the consumer is busy.
            let task = tokio::spawn(async move {
                let turn = queries.acquire().await;
                let rows = store.page_rows(crawl, first..first + PAGES_PER_READ, wording).await?;
                drop(turn);
                cpu::run(move || {
                    rows.into_iter().map(PageRow::unpack).collect::<Result<_>>().map(digest)
                })
                .await?
            });
            async { task.await? }
        };
        let firsts = (0..count).step_by(PAGES_PER_READ as usize);
        Ok(stream::iter(firsts).map(read).buffered(READS_AHEAD).boxed())
    }

    /// Pages and probes.
    pub async fn page_row_count(&self, crawl: CrawlKey) -> Result<u32> {
        let query = sqlx::query_scalar("SELECT max(sequence) FROM pages WHERE crawl = $1");
        let last: Option<i32> = query.bind(crawl).fetch_one(&self.pool).await?;
        Ok(last.map_or(0, |last| last as u32 + 1))
    }

    async fn page_rows(
        &self,
        crawl: CrawlKey,
        sequence: Range<u32>,
        wording: Wording,
    ) -> Result<Vec<PageRow>> {
        let query = sqlx::query_as(
            "SELECT id, is_probe, facts, edges, CASE WHEN $4 THEN wording ELSE '' END AS wording
             FROM pages WHERE crawl = $1 AND sequence >= $2 AND sequence < $3 ORDER BY sequence",
        )
        .bind(crawl)
        .bind(sequence.start as i32)
        .bind(sequence.end as i32)
        .bind(wording == Wording::With);
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// The crawled page with this key, and its URL as first written.
    pub async fn find_page(&self, crawl: CrawlKey, key: UrlKey) -> Result<Option<(UrlId, String)>> {
        let found: Option<(i32, String)> = sqlx::query_as(
            "SELECT id, url FROM urls JOIN pages USING (crawl, id) WHERE crawl = $1 AND key = $2 AND NOT is_probe",
        )
        .bind(crawl)
        .bind(Uuid::from_bytes(key.0))
        .fetch_optional(&self.pool)
        .await?;
        Ok(found.map(|(id, url)| (UrlId(id as u32), url)))
    }

    /// Passes these pages to `digest` one by one, off the async threads.
    pub async fn digest_pages<T: Send + 'static>(
        &self,
        crawl: CrawlKey,
        ids: &[UrlId],
        digest: impl Fn(StoredPage) -> T + Send + 'static,
    ) -> Result<Vec<T>> {
        // One lookup each. Until a new crawl has statistics, `= ANY` would scan all of its pages.
        let rows: Vec<PageRow> = sqlx::query_as(
            "SELECT page.* FROM unnest($2) WITH ORDINALITY wanted (id, place) CROSS JOIN LATERAL (
                 SELECT id, is_probe, facts, edges, wording FROM pages
                 WHERE crawl = $1 AND id = wanted.id AND NOT is_probe LIMIT 1
             ) page ORDER BY place",
        )
        .bind(crawl)
        .bind(id_list(ids.iter().copied()))
        .fetch_all(&self.pool)
        .await?;
        cpu::run(move || rows.into_iter().map(|row| row.unpack().map(&digest)).collect()).await?
    }

    pub async fn main_text(&self, crawl: CrawlKey, id: UrlId) -> Result<String> {
        let frame: Vec<u8> = sqlx::query_scalar(
            "SELECT main_text FROM pages WHERE crawl = $1 AND id = $2 AND NOT is_probe",
        )
        .bind(crawl)
        .bind(id.0 as i32)
        .fetch_one(&self.pool)
        .await?;
        unpack(&frame)
    }

    pub async fn urls(
        &self,
        crawl: CrawlKey,
        ids: Vec<UrlId>,
    ) -> Result<foldhash::HashMap<UrlId, String>> {
        let rows: Vec<(i32, String)> = sqlx::query_as(
            "SELECT id, url FROM unnest($2) wanted (id) CROSS JOIN LATERAL (
                 SELECT url FROM urls WHERE crawl = $1 AND id = wanted.id LIMIT 1
             ) named",
        )
        .bind(crawl)
        .bind(id_list(ids))
        .fetch_all(&self.pool)
        .await?;
        Ok(rows.into_iter().map(|(id, url)| (UrlId(id as u32), url)).collect())
    }
}
