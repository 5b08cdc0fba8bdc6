//! An XML sitemap of the indexable pages, by sitemaps.org. Past its limits: a zip of several, with
//! their index.

use std::io::{self, Write};

use quick_xml::escape::escape;
use url::Url;

use super::Outcome;
use super::formats::archive;
use super::selection::Selection;
use crate::error::Result;
use crate::store::exports::PageKind;

const MOST_URLS: u64 = 50_000;
/// Of a file's entries, which leaves room for the rest within the protocol's 52,428,800.
const MOST_BYTES: u64 = 50_000_000;
const ENTRY_BYTES: u64 = "<url><loc></loc></url>\n".len() as u64;

type Take<'a> = dyn FnMut(&str) -> io::Result<()> + 'a;

pub struct Sitemap {
    selection: Selection,
    pub urls: u64,
    pub is_split: bool,
}

impl Sitemap {
    pub async fn prepare(selection: Selection) -> Result<Self> {
        let totals = selection.store.page_totals(selection.pages(PageKind::IndexableHtml)).await?;
        let urls = totals.pages as u64;
        let is_split =
            urls > MOST_URLS || urls * ENTRY_BYTES + totals.xml_bytes as u64 > MOST_BYTES;
        Ok(Self { selection, urls, is_split })
    }

    pub fn write(&self, out: &mut dyn Write) -> Outcome {
        if self.is_split {
            return write_split(&self.selection.home()?, |take| self.for_each_url(take), out);
        }
        open("urlset", out)?;
        self.for_each_url(&mut |url| out.write_all(entry("url", url).as_bytes()))?;
        Ok(writeln!(out, "</urlset>")?)
    }

    fn for_each_url(&self, take: &mut Take) -> Outcome {
        let selection @ Selection { store, crawl, .. } = &self.selection;
        selection.for_each_batch(PageKind::IndexableHtml, |ids| {
            let pages = selection.read(store.audited_pages(crawl.key, ids))?;
            Ok(pages.iter().try_for_each(|page| take(&page.url))?)
        })
    }
}

/// The index expects the files at the root of `site`.
fn write_split(
    site: &Url,
    urls: impl FnOnce(&mut Take) -> Outcome,
    out: &mut dyn Write,
) -> Outcome {
    archive::write(out, |zip| {
        let (mut files, mut count, mut bytes) = (1, 0, 0);
        zip.start_file("sitemap-1.xml")?;
        open("urlset", zip)?;
        urls(&mut |url| {
            let entry = entry("url", url);
            if count == MOST_URLS || bytes + entry.len() as u64 > MOST_BYTES {
                writeln!(zip, "</urlset>")?;
                (files, count, bytes) = (files + 1, 0, 0);
                zip.start_file(&format!("sitemap-{files}.xml"))?;
                open("urlset", zip)?;
            }
            count += 1;
            bytes += entry.len() as u64;
            zip.write_all(entry.as_bytes())
        })?;
        writeln!(zip, "</urlset>")?;

        zip.start_file("sitemap.xml")?;
        open("sitemapindex", zip)?;
        let origin = site.origin().ascii_serialization();
        for number in 1..=files {
            zip.write_all(entry("sitemap", &format!("{origin}/sitemap-{number}.xml")).as_bytes())?;
        }
        Ok(writeln!(zip, "</sitemapindex>")?)
    })
}

fn open(root: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">"#)
}

fn entry(element: &str, url: &str) -> String {
    format!("<{element}><loc>{}</loc></{element}>\n", escape(url))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::formats::archive::tests::unzip;

    /// How many entries each file has: the sitemaps, then their index.
    fn split(count: usize, url: &str) -> Vec<usize> {
        let (site, mut file) = ("https://example.com/shop/".parse().unwrap(), Vec::new());
        write_split(&site, |take| Ok((0..count).try_for_each(|_| take(url))?), &mut file).unwrap();
        let files = unzip(&file).unwrap();
        assert!(files["sitemap.xml"].contains("<loc>https://example.com/sitemap-2.xml</loc>"));
        assert!(files.values().all(|xml| xml.len() < 52_428_800));
        files.values().map(|xml| xml.lines().count() - 3).collect()
    }

    #[test]
    fn a_full_sitemap_is_followed_by_another() {
        assert_eq!(split(50_001, "https://example.com/"), [50_000, 1, 2]);
        let long = format!("https://example.com/{}", "a".repeat(7_957));
        assert_eq!(split(6_251, &long), [6_250, 1, 2]);
    }
}
