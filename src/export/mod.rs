//! Files made of what is stored: tables, sitemaps, an llms.txt and the report.
//!
//! An [`Order`] becomes an [`Export`], whose name and number of rows are known before any row is
//! read. Writing it is plain blocking code on a thread of its own, which reads a batch, writes it
//! and goes on, so it runs at the pace of whoever takes the bytes.

mod formats;
mod llms;
mod order;
mod report;
mod selection;
mod sitemap;
mod stream;
mod tables;

use std::io::{self, BufWriter, Write};

use tokio::runtime::Handle;

use self::llms::LlmsTxt;
pub use self::order::{Format, Order, Source, TableName};
pub use self::report::CONTENT_POLICY;
use self::selection::Selection;
use self::sitemap::Sitemap;
use self::tables::Table;
use crate::error::{Error, Result};
use crate::page::text;
use crate::store::Store;

const CHUNK_BYTES: usize = 64 * 1024;

pub struct Export {
    /// What was asked for, tied to the edition that was counted.
    pub order: Order,
    /// In ASCII letters, digits, dots, dashes and underscores.
    pub filename: String,
    pub rows: u64,
    content: Content,
}

enum Content {
    Csv(Table),
    JsonLines(Table),
    Workbook(Vec<Table>),
    Sitemap(Sitemap),
    LlmsTxt(LlmsTxt),
    Report(Selection),
}

/// Why an export was not written to its end.
#[derive(Debug, thiserror::Error)]
pub enum Interruption {
    #[error(transparent)]
    Reading(#[from] Error),
    #[error(transparent)]
    Writing(#[from] io::Error),
}

type Outcome<T = ()> = Result<T, Interruption>;

impl Export {
    pub async fn prepare(store: &Store, mut order: Order) -> Result<Self> {
        let (content, edition) = match order.source {
            Source::Crawl => {
                let selection = Selection::open(store, &order).await?;
                let edition = selection.edition;
                (Content::of_crawl(selection, &order).await?, edition)
            }
            Source::Site => {
                let (table, edition) = tables::changes(store, &order).await?;
                (Content::of_table(table, order.format)?, edition)
            }
            Source::Watch => {
                let (table, edition) = tables::readings(store, &order).await?;
                (Content::of_table(table, order.format)?, edition)
            }
        };
        order.edition = Some(edition);
        Ok(Self { filename: content.filename(&order), rows: content.rows(), order, content })
    }

    pub fn extension(&self) -> &str {
        self.filename.rsplit('.').next().unwrap_or_default()
    }

    pub fn media_type(&self) -> &'static str {
        match &self.content {
            Content::Csv(_) => "text/csv; charset=utf-8",
            Content::JsonLines(_) => "application/x-ndjson",
            Content::Workbook(_) => formats::xlsx::MEDIA_TYPE,
            Content::Sitemap(sitemap) if sitemap.is_split => "application/zip",
            Content::Sitemap(_) => "application/xml",
            Content::LlmsTxt(_) => "text/plain; charset=utf-8",
            Content::Report(_) => "text/html; charset=utf-8",
        }
    }

    /// Writes the whole file. After an error, what `out` has got does not pass for one.
    pub async fn write_to(self, out: impl Write + Send + 'static) -> Outcome {
        let write = move || {
            let mut out = BufWriter::with_capacity(CHUNK_BYTES, out);
            self.content.write(&mut out)?;
            Ok(out.flush()?)
        };
        tokio::task::spawn_blocking(write).await.map_err(Error::from)?
    }
}

impl Content {
    async fn of_crawl(selection: Selection, order: &Order) -> Result<Self> {
        Ok(match order.format {
            Format::Csv => Self::Csv(tables::of_crawl(selection, order.table).await?),
            Format::Jsonl => Self::JsonLines(tables::of_crawl(selection, order.table).await?),
            Format::Xlsx => Self::Workbook(tables::all_of_crawl(selection).await?),
            Format::Sitemap => Self::Sitemap(Sitemap::prepare(selection).await?),
            Format::LlmsTxt => Self::LlmsTxt(LlmsTxt::prepare(selection).await?),
            Format::Html => Self::Report(selection),
        })
    }

    fn of_table(table: Table, format: Format) -> Result<Self> {
        match format {
            Format::Csv => Ok(Self::Csv(table)),
            Format::Jsonl => Ok(Self::JsonLines(table)),
            Format::Xlsx => Ok(Self::Workbook(vec![table])),
            _ => Err(Error::invalid("format", format!("{format} is made of a crawl"))
                .hint("Choose csv, xlsx or jsonl.")),
        }
    }

    fn rows(&self) -> u64 {
        match self {
            Self::Csv(table) | Self::JsonLines(table) => table.rows,
            Self::Workbook(tables) => tables.iter().map(|table| table.rows).sum(),
            Self::Sitemap(sitemap) => sitemap.urls,
            Self::LlmsTxt(file) => file.links,
            Self::Report(selection) => selection.issues().count() as u64,
        }
    }

    /// A file that is meant to be published has the name that it needs there.
    fn filename(&self, order: &Order) -> String {
        let (part, extension) = match self {
            Self::Csv(table) => (Some(table.name), "csv"),
            Self::JsonLines(table) => (Some(table.name), "jsonl"),
            Self::Workbook(tables) => ((tables.len() == 1).then(|| tables[0].name), "xlsx"),
            Self::Report(_) => (Some("report"), "html"),
            Self::Sitemap(sitemap) if sitemap.is_split => return "sitemaps.zip".to_owned(),
            Self::Sitemap(_) => return "sitemap.xml".to_owned(),
            Self::LlmsTxt(_) => return "llms.txt".to_owned(),
        };
        let subject = text::prefix(&order.id, 120);
        let parts = [Some(subject), order.segment.as_deref(), order.issue_id.as_deref(), part];
        let stem = parts.into_iter().flatten().collect::<Vec<_>>().join("_");
        let is_odd = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '_');
        format!("{}.{extension}", stem.replace(is_odd, "-").trim_start_matches(['.', '-']))
    }

    fn write(&self, out: &mut dyn Write) -> Outcome {
        match self {
            Self::Csv(table) => flag_break(formats::csv::write(table, out), out),
            Self::JsonLines(table) => flag_break(formats::json_lines::write(table, out), out),
            Self::Workbook(tables) => formats::xlsx::write(tables, out),
            Self::Sitemap(sitemap) => sitemap.write(out),
            Self::LlmsTxt(file) => file.write(out),
            Self::Report(selection) => report::write(selection, out),
        }
    }
}

/// A file of lines has no end that could be missed, and a pipe or an HTTP/1.0 proxy hides a break.
fn flag_break(outcome: Outcome, out: &mut dyn Write) -> Outcome {
    if let Err(Interruption::Reading(error)) = &outcome {
        let _ = writeln!(out, "ERROR: this export is incomplete. {error}");
    }
    outcome
}

/// For the thread that writes an export.
fn wait<T>(query: impl Future<Output = T>) -> T {
    Handle::current().block_on(query)
}
