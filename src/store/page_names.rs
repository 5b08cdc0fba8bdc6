//! Finds pages of a large crawl by text or by folder. Compressed, their URLs and titles are a
//! small part of their rows, and scanning them takes the same short time whatever is asked.

use std::sync::Arc;

use foldhash::HashSet;
use futures::{StreamExt, TryStreamExt};
use memchr::memmem::Finder;
use sqlx::{FromRow, PgConnection};

use super::packed::{pack, unpack};
use super::search::PageFilter;
use super::{CrawlKey, Store};
use crate::cpu;
use crate::error::Result;
use crate::page::{text, urls};

pub(super) const PAGES_PER_BLOCK: usize = 4_096;
const BLOCKS_AT_ONCE: usize = 8;

/// Part of the transaction that stores the audit.
pub(super) async fn build(
    transaction: &mut PgConnection,
    crawl: CrawlKey,
    blocks: Vec<NewBlock>,
) -> Result<()> {
    let clear = sqlx::query("DELETE FROM page_names WHERE crawl = $1");
    clear.bind(crawl).execute(&mut *transaction).await?;
    for (number, block) in blocks.into_iter().enumerate() {
        sqlx::query(
            "INSERT INTO page_names (crawl, first_rank, least_path, greatest_path, urls, titles, kinds)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(crawl)
        .bind((number * PAGES_PER_BLOCK) as i32)
        .bind(block.least_path)
        .bind(block.greatest_path)
        .bind(block.urls)
        .bind(block.titles)
        .bind(block.kinds)
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

impl Store {
    /// The `url_rank` of each page that passes the filter's `query` and `folder`, and is of one of
    /// the `kinds` if those are given. In order.
    pub(super) async fn ranks_named(
        &self,
        crawl: CrawlKey,
        filter: &PageFilter,
        kinds: Option<HashSet<i64>>,
    ) -> Result<Vec<i32>> {
        let search =
            Arc::new(Search::new(filter.query.as_deref(), filter.folder.as_deref(), kinds));
        let scan = |block: sqlx::Result<Block>| {
            let search = Arc::clone(&search);
            async move {
                let block = block?;
                cpu::run(move || search.scan(&block)).await?
            }
        };
        let blocks = sqlx::query_as(
            "SELECT first_rank, urls, CASE WHEN $3 THEN titles ELSE '' END AS titles,
                 CASE WHEN $4 THEN kinds ELSE '' END AS kinds,
                 starts_with(least_path, $2) AND starts_with(greatest_path, $2) AS is_in_folder
             FROM page_names
             WHERE crawl = $1 AND greatest_path >= $2 AND left(least_path, length($2)) <= $2
             ORDER BY first_rank",
        )
        .bind(crawl)
        .bind(&search.folder)
        .bind(filter.query.is_some())
        .bind(search.kinds.is_some())
        .fetch(&self.pool);
        blocks.map(scan).buffered(BLOCKS_AT_ONCE).try_concat().await
    }
}

pub(super) struct NewBlock {
    least_path: String,
    greatest_path: String,
    urls: Vec<u8>,
    titles: Vec<u8>,
    kinds: Vec<u8>,
}

impl NewBlock {
    /// Each page is a URL, a title and a kind.
    pub fn of(pages: &[(String, Option<String>, i64)]) -> Result<Self> {
        let (mut urls, mut titles) = (String::new(), String::new());
        for (url, title, _) in pages {
            urls.extend([url, "\n"]);
            titles.extend([title.as_deref().unwrap_or_default(), "\n"]);
        }
        let paths = || pages.iter().map(|(url, ..)| path(url));
        Ok(Self {
            least_path: paths().min().unwrap_or_default().to_owned(),
            greatest_path: paths().max().unwrap_or_default().to_owned(),
            urls: pack(&urls)?,
            titles: pack(&lowercase(&titles))?,
            kinds: pages.iter().flat_map(|(.., kind)| kind.to_le_bytes()).collect(),
        })
    }
}

#[derive(FromRow)]
struct Block {
    first_rank: i32,
    /// Every one of its pages is.
    is_in_folder: bool,
    urls: Vec<u8>,
    titles: Vec<u8>,
    kinds: Vec<u8>,
}

struct Search {
    folder: String,
    /// As a URL spells it, and as a title does.
    query: Option<(String, String)>,
    kinds: Option<HashSet<i64>>,
}

impl Search {
    fn new(query: Option<&str>, folder: Option<&str>, kinds: Option<HashSet<i64>>) -> Self {
        let spellings = |query| (urls::normal_escapes(query).to_lowercase(), lowercase(query));
        Self { folder: folder.unwrap_or_default().to_owned(), query: query.map(spellings), kinds }
    }

    fn scan(&self, block: &Block) -> Result<Vec<i32>> {
        let mut urls = unpack(&block.urls)?;
        let in_folder: Option<Vec<_>> = (!block.is_in_folder)
            .then(|| urls.lines().map(|url| path(url).starts_with(&self.folder)).collect());
        let mut lines: Vec<_> = match &self.query {
            None => (0..memchr::memchr_iter(b'\n', urls.as_bytes()).count()).collect(),
            Some((in_url, in_title)) => {
                urls.make_ascii_lowercase();
                [lines_with(&urls, in_url), lines_with(&unpack(&block.titles)?, in_title)].concat()
            }
        };
        lines.retain(|&line| in_folder.as_ref().is_none_or(|in_folder| in_folder[line]));
        if let Some(wanted) = &self.kinds {
            let (kinds, _) = block.kinds.as_chunks();
            lines.retain(|&line| wanted.contains(&i64::from_le_bytes(kinds[line])));
        }
        lines.sort();
        lines.dedup();
        Ok(lines.into_iter().map(|line| block.first_rank + line as i32).collect())
    }
}

/// With the query string.
fn path(url: &str) -> &str {
    let rest = url.get("https://".len()..).unwrap_or_default();
    &rest[rest.find('/').unwrap_or(rest.len())..]
}

/// Letter by letter, like Postgres's `lower`, so that a part of a word is found in the whole.
fn lowercase(text: &str) -> String {
    text::lowercase(&text.replace('Σ', "σ").replace('İ', "i"))
}

/// The numbers of the lines that hold `part`. Every line ends with a line feed.
fn lines_with(text: &str, part: &str) -> Vec<usize> {
    let (finder, mut rest) = (Finder::new(part), text.as_bytes());
    let (mut lines, mut line) = (Vec::new(), 0);
    while let Some(start) = finder.find(rest)
        && let Some(length) = memchr::memchr(b'\n', &rest[start..])
    {
        line += memchr::memchr_iter(b'\n', &rest[..start]).count();
        lines.extend((length >= part.len()).then_some(line));
        (rest, line) = (&rest[start + length + 1..], line + 1);
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_scan_agrees_with_a_look_at_each_page(
            pages in prop::collection::vec(("/[abA/]{0,4}", prop::option::of("[aBΣİ ]{0,4}"), 0..3_i64), 1..12),
            query in prop::option::of("[Abσi/\n]{0,2}"),
            folder in prop::option::of("/[abA/]{0,2}"),
            kinds in prop::option::of(prop::collection::vec(0..3_i64, 0..3)),
        ) {
            let lower = |text: &str| text.chars().filter_map(|c| c.to_lowercase().next()).collect::<String>();
            let url = |path: &str| format!("http://x{path}");
            let passes = |(path, title, kind): &(String, Option<String>, i64)| {
                let texts = [url(path), title.clone().unwrap_or_default()];
                folder.as_ref().is_none_or(|folder| path.starts_with(folder))
                    && kinds.as_ref().is_none_or(|kinds| kinds.contains(kind))
                    && query.as_ref().is_none_or(|query| texts.iter().any(|text| lower(text).contains(&lower(query))))
            };
            let expected: Vec<_> = (7..).zip(&pages).filter(|(_, page)| passes(page)).map(|(rank, _)| rank).collect();
            let named: Vec<_> = pages.iter().map(|(path, title, kind)| (url(path), title.clone(), *kind)).collect();
            let search = Search::new(query.as_deref(), folder.as_deref(), kinds.map(HashSet::from_iter));
            let NewBlock { urls, titles, kinds, .. } = NewBlock::of(&named).unwrap();
            let block = Block { first_rank: 7, is_in_folder: folder.is_none(), urls, titles, kinds };
            prop_assert_eq!(search.scan(&block).unwrap(), expected);
        }
    }
}
