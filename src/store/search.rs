//! Filters and sorts a crawl's pages.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Postgres, QueryBuilder};
use utoipa::ToSchema;

use super::crawls::Crawl;
use super::{Listing, Store, Window};
use crate::error::Result;

/// A path starts at the first slash after `https://`.
const PATH: &str = "substr(url, 8 + strpos(substr(url, 9), '/'))";

/// Up to this many pages are fetched and sorted. Among more, a walk along the sort order's index
/// finds the first rows sooner.
const FEW_PAGES: usize = 4_000;

/// Stands in for `page_audits` until a crawl has ended.
const PAGES_SO_FAR: &str = "(SELECT crawl, url, url COLLATE \"C\" AS url_rank, status, title, indexable,
        word_count, NULL::integer AS depth, NULL::smallint AS link_score, NULL::integer AS inlink_count,
        NULL::integer AS issue_count, '{}'::text[] AS issue_ids,
        NULL::bigint AS sessions, NULL::bigint AS views, NULL::text AS segment
    FROM pages JOIN urls USING (crawl, id) WHERE NOT is_probe) so_far";

#[derive(Debug, Default)]
pub struct PageFilter {
    pub query: Option<String>,
    /// The start of the path, escaped as in a URL.
    pub folder: Option<String>,
    pub status: Option<StatusClass>,
    pub indexable: Option<bool>,
    pub depth_min: Option<u32>,
    pub depth_max: Option<u32>,
    pub issue_id: Option<&'static str>,
    pub segment: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StatusClass {
    Ok,
    Redirect,
    ClientError,
    ServerError,
    NoResponse,
}

#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PageOrder {
    LinkScore,
    Depth,
    Inlinks,
    Words,
    Url,
    Sessions,
}

#[derive(Debug, Serialize, ToSchema, FromRow)]
pub struct PageLine {
    pub url: String,
    /// 0 when there was no answer; null when robots.txt kept us from asking.
    pub status: Option<i16>,
    pub title: Option<String>,
    pub depth: Option<i32>,
    pub link_score: Option<i16>,
    pub indexable: Option<bool>,
    pub word_count: Option<i32>,
    /// How many distinct pages link here.
    #[sqlx(rename = "inlink_count")]
    pub inlinks: Option<i32>,
    pub issue_count: Option<i32>,
    /// From GA4; absent when unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sessions: Option<i64>,
    /// From GA4; absent when unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub views: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segment: Option<String>,
}

/// How many of an unfinished crawl's pages are alike in these respects.
#[derive(Debug, FromRow)]
pub struct PageGroup {
    pub status: Option<i16>,
    pub indexable: Option<bool>,
    pub is_html: bool,
    pub pages: i64,
}

impl Store {
    pub async fn page_groups(&self, crawl: &Crawl) -> Result<Vec<PageGroup>> {
        let query = sqlx::query_as(
            "SELECT status, indexable, word_count IS NOT NULL AS is_html, count(*) AS pages
             FROM pages WHERE crawl = $1 AND NOT is_probe GROUP BY 1, 2, 3",
        );
        Ok(query.bind(crawl.key).fetch_all(&self.pool).await?)
    }

    pub async fn search_pages(
        &self,
        crawl: &Crawl,
        filter: &PageFilter,
        order: PageOrder,
        window: Window,
    ) -> Result<Listing<PageLine>> {
        let columns = "url, status, title, depth, link_score, indexable, word_count, inlink_count, issue_count, \
                       sessions, views, segment";
        let source = if crawl.status.is_audited() { "page_audits" } else { PAGES_SO_FAR };
        let is_aided = crawl.status.is_audited() && self.has_search_aids(crawl.key).await?;
        let is_by_name = is_aided && (filter.query.is_some() || filter.folder.is_some());
        let ranks = if is_by_name { Some(self.ranks_passing(crawl, filter).await?) } else { None };
        let mut page = select(columns, source, crawl, filter);
        match &ranks {
            Some(ranks) => push_ranks(&mut page, ranks),
            None => push_names(&mut page, filter),
        }
        page.push(" ORDER BY ").push(order.columns());
        page.push(" OFFSET ").push_bind(i64::from(window.offset));
        page.push(" LIMIT ").push_bind(i64::from(window.limit));
        if let Some(ranks) = ranks {
            let rows = page.build_query_as().fetch_all(&self.pool).await?;
            return Ok(Listing { rows, total: ranks.len() as u32 });
        }
        let mut count = if is_aided {
            select("coalesce(sum(pages), 0)", "page_counts", crawl, filter)
        } else {
            select("count(*)", source, crawl, filter)
        };
        push_names(&mut count, filter);
        let (rows, total) = tokio::try_join!(
            page.build_query_as().fetch_all(&self.pool),
            count.build_query_scalar::<i64>().fetch_one(&self.pool),
        )?;
        Ok(Listing { rows, total: total as u32 })
    }

    /// For a crawl with search aids.
    async fn ranks_passing(&self, crawl: &Crawl, filter: &PageFilter) -> Result<Vec<i32>> {
        let mut kinds = None;
        if filter.has_traits() {
            let mut query = select("DISTINCT kind", "page_counts", crawl, filter);
            kinds = Some(query.build_query_scalar().fetch_all(&self.pool).await?);
        }
        self.ranks_named(crawl.key, filter, kinds).await
    }
}

impl PageFilter {
    /// Whether it asks for more than a URL and a title can tell.
    fn has_traits(&self) -> bool {
        let Self {
            query: _,
            folder: _,
            status,
            indexable,
            depth_min,
            depth_max,
            issue_id,
            segment,
        } = self;
        status.is_some()
            || indexable.is_some()
            || depth_min.or(*depth_max).is_some()
            || issue_id.is_some()
            || segment.is_some()
    }
}

impl PageOrder {
    pub(super) fn columns(self) -> &'static str {
        match self {
            Self::LinkScore => "link_score DESC NULLS LAST, url_rank",
            Self::Depth => "depth, url_rank",
            Self::Inlinks => "inlink_count DESC, url_rank",
            Self::Words => "word_count DESC NULLS LAST, url_rank",
            Self::Sessions => "(coalesce(sessions, views)) DESC NULLS LAST, url_rank",
            Self::Url => "url_rank",
        }
    }
}

/// Leaves out the filter's `query` and `folder`.
fn select(
    columns: &str,
    source: &str,
    crawl: &Crawl,
    filter: &PageFilter,
) -> QueryBuilder<Postgres> {
    let mut sql = QueryBuilder::new(format!("SELECT {columns} FROM {source} WHERE crawl = "));
    sql.push_bind(crawl.key);
    if let Some(status) = filter.status {
        sql.push(match status {
            StatusClass::Ok => " AND status BETWEEN 200 AND 299",
            StatusClass::Redirect => " AND status BETWEEN 300 AND 399",
            StatusClass::ClientError => " AND status BETWEEN 400 AND 499",
            StatusClass::ServerError => " AND status >= 500",
            StatusClass::NoResponse => " AND status = 0",
        });
    }
    if let Some(indexable) = filter.indexable {
        sql.push(" AND indexable = ").push_bind(indexable);
    }
    if let Some(depth) = filter.depth_min {
        sql.push(" AND depth >= ").push_bind(i64::from(depth));
    }
    if let Some(depth) = filter.depth_max {
        sql.push(" AND depth <= ").push_bind(i64::from(depth));
    }
    if let Some(segment) = &filter.segment {
        sql.push(" AND segment = ").push_bind(segment);
    }
    if let Some(issue_id) = filter.issue_id {
        sql.push(" AND issue_ids @> ").push_bind([issue_id]);
    }
    sql
}

fn push_names(sql: &mut QueryBuilder<Postgres>, filter: &PageFilter) {
    if let Some(query) = &filter.query {
        let escaped = crate::page::urls::normal_escapes(query).to_lowercase();
        sql.push(" AND (strpos(lower(url COLLATE \"C\"), ").push_bind(escaped);
        sql.push(") > 0 OR strpos(lower(title), lower(").push_bind(query).push(")) > 0)");
    }
    if let Some(folder) = &filter.folder {
        sql.push(format!(" AND starts_with({PATH}, ")).push_bind(folder).push(")");
    }
}

fn push_ranks(sql: &mut QueryBuilder<Postgres>, ranks: &[i32]) {
    match *ranks {
        [first, .., last] if ranks.len() > FEW_PAGES => {
            sql.push(" AND url_rank BETWEEN ").push_bind(first).push(" AND ").push_bind(last);
            let mut bits = vec![0_u8; last as usize / 8 + 1];
            ranks.iter().for_each(|&rank| bits[rank as usize / 8] |= 1 << (rank % 8));
            // Postgres may test this first, and a bit past the end is an error.
            sql.push(" AND get_bit(").push_bind(bits);
            sql.push(", least(url_rank, ").push_bind(last).push(")) <> 0");
        }
        _ => _ = sql.push(" AND url_rank = ANY (").push_bind(ranks).push(")"),
    }
}
