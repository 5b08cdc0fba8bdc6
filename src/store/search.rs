//! Filters and sorts a crawl's pages.

use foldhash::HashSet;
use futures::future::OptionFuture;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, Postgres, QueryBuilder};
use utoipa::ToSchema;

use super::crawls::Crawl;
use super::page_orders::Entry;
use super::{CrawlKey, Listing, Store, Window};
use crate::error::Result;

/// A path starts at the first slash after `https://`.
const PATH: &str = "substr(url, 8 + strpos(substr(url, 9), '/'))";

const LINE: &str = "url, status, title, depth, link_score, indexable, word_count, inlink_count, \
                    issue_count, sessions, views, segment";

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

// The names are stored.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
        let source = if crawl.status.is_audited() { "page_audits" } else { PAGES_SO_FAR };
        if crawl.status.is_audited() && self.has_search_aids(crawl.key).await? {
            let search = || self.search_with_aids(crawl, filter, order, window);
            return self.of_one_audit(crawl.key, search).await;
        }
        let [mut page, mut count] = [LINE, "count(*)"].map(|columns| {
            let mut sql = select(columns, source, crawl, filter);
            push_names(&mut sql, filter);
            sql
        });
        page.push(format!(" ORDER BY {}, url_rank", order.key()));
        page.push(" OFFSET ").push_bind(i64::from(window.offset));
        page.push(" LIMIT ").push_bind(i64::from(window.limit));
        let (rows, total) = tokio::try_join!(
            page.build_query_as().fetch_all(&self.pool),
            count.build_query_scalar::<i64>().fetch_one(&self.pool),
        )?;
        Ok(Listing { rows, total: total as u32 })
    }

    async fn search_with_aids(
        &self,
        crawl: &Crawl,
        filter: &PageFilter,
        order: PageOrder,
        window: Window,
    ) -> Result<Listing<PageLine>> {
        let (ranks, total) = if filter.query.is_some() || filter.folder.is_some() {
            let kinds =
                OptionFuture::from(filter.has_traits().then(|| self.kinds_passing(crawl, filter)));
            let kinds = kinds.await.transpose()?.map(|(kinds, _)| kinds);
            let named = self.ranks_named(crawl.key, filter, kinds).await?;
            let mut is_named = vec![false; named.last().map_or(0, |&last| last as usize + 1)];
            named.iter().for_each(|&rank| is_named[rank as usize] = true);
            let passes = |page: &Entry| is_named.get(page.url_rank as usize) == Some(&true);
            let total = named.len() as u32;
            (self.ranks_in_order(crawl.key, order, (window, total), passes).await?, total)
        } else {
            let (kinds, total) = self.kinds_passing(crawl, filter).await?;
            let passes = |page: &Entry| kinds.contains(&page.kind);
            (self.ranks_in_order(crawl.key, order, (window, total), passes).await?, total)
        };
        Ok(Listing { rows: self.pages_ranked(crawl.key, LINE, &ranks).await?, total })
    }

    /// The kinds of pages that pass the filter, their names aside, and how many pages those are.
    async fn kinds_passing(
        &self,
        crawl: &Crawl,
        filter: &PageFilter,
    ) -> Result<(HashSet<i64>, u32)> {
        let columns = "coalesce(array_agg(kind), '{}'), coalesce(sum(pages), 0)";
        let mut query = select(columns, "page_counts", crawl, filter);
        let (kinds, pages): (Vec<i64>, i64) = query.build_query_as().fetch_one(&self.pool).await?;
        Ok((HashSet::from_iter(kinds), pages as u32))
    }

    /// These columns of `page_audits`, in the order of `ranks`.
    pub(super) async fn pages_ranked<T: for<'r> FromRow<'r, PgRow> + Send + Unpin>(
        &self,
        crawl: CrawlKey,
        columns: &str,
        ranks: &[i32],
    ) -> Result<Vec<T>> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {columns} FROM page_audits
             WHERE crawl = $1 AND url_rank = ANY ($2) ORDER BY array_position($2, url_rank)"
        )));
        Ok(query.bind(crawl).bind(ranks).fetch_all(&self.pool).await?)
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
    /// Pages are sorted by this, ascending and with nulls last, and then by URL.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::LinkScore => "-link_score",
            Self::Depth => "depth",
            Self::Inlinks => "-inlink_count",
            Self::Words => "-word_count",
            Self::Sessions => "-coalesce(sessions, views)",
            Self::Url => "NULL::integer",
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
