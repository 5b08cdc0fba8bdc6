//! A large crawl's pages in each order of a search. An index would take long to find the pages
//! that come late in its order; a whole list of these is read in milliseconds.

use futures::TryStreamExt;
use sqlx::PgConnection;
use strum::VariantArray;

use super::copy::Rows;
use super::search::PageOrder;
use super::{CrawlKey, Store, Window};
use crate::cpu;
use crate::error::Result;

const PAGES_PER_BLOCK: usize = 4_096;

/// A page's [`PageOrder::key`] in each order, and its kind.
pub(super) type SortKeys = ([i32; PageOrder::VARIANTS.len()], i64);

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub url_rank: i32,
    pub kind: i64,
}

impl Entry {
    fn pack(self) -> impl Iterator<Item = u8> {
        self.url_rank.to_be_bytes().into_iter().chain(self.kind.to_be_bytes())
    }

    fn unpack(&[a, b, c, d, kind @ ..]: &[u8; 12]) -> Self {
        Self { url_rank: i32::from_be_bytes([a, b, c, d]), kind: i64::from_be_bytes(kind) }
    }
}

/// Part of the transaction that stores the audit. `pages` are in the order of `url_rank`.
pub(super) async fn build(
    transaction: &mut PgConnection,
    crawl: CrawlKey,
    mut pages: Vec<SortKeys>,
) -> Result<()> {
    let clear = sqlx::query("DELETE FROM page_orders WHERE crawl = $1");
    clear.bind(crawl).execute(&mut *transaction).await?;
    for column in 0..PageOrder::VARIANTS.len() {
        let rows;
        (rows, pages) = cpu::run(move || (blocks(crawl, column, &pages), pages)).await?;
        rows.send(transaction, "page_orders", "crawl, sort, block, entries").await?;
    }
    Ok(())
}

fn blocks(crawl: CrawlKey, column: usize, pages: &[SortKeys]) -> Rows {
    let sort: &str = PageOrder::VARIANTS[column].into();
    let mut order: Vec<_> = pages.iter().map(|(keys, _)| keys[column]).zip(0..).collect();
    order.sort_unstable();
    let entry = |&(_, url_rank): &(i32, i32)| Entry { url_rank, kind: pages[url_rank as usize].1 };
    let mut rows = Rows::default();
    for (block, pages) in (0_u32..).zip(order.chunks(PAGES_PER_BLOCK)) {
        let entries: Vec<_> = pages.iter().map(entry).flat_map(Entry::pack).collect();
        rows.push(&[&crawl.0, &sort, &block, &entries.as_slice()]);
    }
    rows
}

impl Store {
    /// The `url_rank` of each page in a window of the `total` that pass.
    pub(super) async fn ranks_in_order(
        &self,
        crawl: CrawlKey,
        order: PageOrder,
        (window, total): (Window, u32),
        passes: impl Fn(&Entry) -> bool,
    ) -> Result<Vec<i32>> {
        let wanted = window.limit.min(total.saturating_sub(window.offset)) as usize;
        let (mut ranks, mut to_skip) = (Vec::new(), window.offset as usize);
        // More each time, because most windows lie in the first block.
        let mut blocks = 0..1;
        while ranks.len() < wanted {
            let query = sqlx::query_scalar::<_, Vec<u8>>(
                "SELECT entries FROM page_orders
                 WHERE crawl = $1 AND sort = $2 AND block >= $3 AND block < $4 ORDER BY block",
            );
            let query = query.bind(crawl).bind(<&str>::from(order));
            let mut read = query.bind(blocks.start).bind(blocks.end).fetch(&self.pool);
            let mut is_past_the_end = true;
            while let Some(block) = read.try_next().await? {
                let mut hits = block.as_chunks().0.iter().map(Entry::unpack).filter(&passes);
                to_skip -= hits.by_ref().take(to_skip).count();
                ranks.extend(hits.take(wanted - ranks.len()).map(|hit| hit.url_rank));
                is_past_the_end = false;
            }
            if is_past_the_end {
                break;
            }
            blocks = blocks.end..4 * blocks.end;
        }
        Ok(ranks)
    }
}
