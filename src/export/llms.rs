//! A draft of `/llms.txt`, as llmstxt.org proposes it: the site's name, what it is, and its main
//! pages by section.

use std::io::Write;

use percent_encoding::percent_decode_str;
use url::Url;

use super::Outcome;
use super::selection::Selection;
use crate::error::Result;
use crate::page::{Html, text};
use crate::store::exports::{AuditedPage, PageKind};

/// The file is a guide, which a model reads whole.
const MOST_LINKS: u32 = 500;
const PAGES_PER_READ: usize = 50;
const NOTE_BYTES: usize = 300;

pub struct LlmsTxt {
    selection: Selection,
    pub links: u64,
}

struct Link {
    section: Option<String>,
    line: String,
}

impl LlmsTxt {
    pub async fn prepare(selection: Selection) -> Result<Self> {
        let totals = selection.store.page_totals(selection.pages(PageKind::IndexableHtml)).await?;
        Ok(Self { selection, links: (totals.pages as u64).min(MOST_LINKS.into()) })
    }

    pub fn write(&self, out: &mut dyn Write) -> Outcome {
        let home = self.selection.home()?;
        let mut heading = format!("# {}\n", home.host_str().unwrap_or_default());
        let mut links = Vec::new();
        let pages = self.selection.pages(PageKind::IndexableHtml);
        let pages = self.selection.read(self.selection.store.leading_pages(pages, MOST_LINKS))?;
        for ids in pages.chunks(PAGES_PER_READ) {
            for (page, audit) in self.selection.load(ids)? {
                let html = page.facts.html.unwrap_or_default();
                if audit.url == home.as_str() {
                    heading = introduction(&html).unwrap_or(heading);
                }
                links.push(Link { section: self.section(&audit), line: line(&audit.url, &html) });
            }
        }
        out.write_all(heading.as_bytes())?;
        for (section, lines) in by_section(&links) {
            let main = || self.selection.lang.text("llms-main-pages");
            writeln!(out, "\n## {}\n", section.map_or_else(main, escape))?;
            lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        Ok(())
    }

    /// Its segment, or without segments its first folder.
    fn section(&self, page: &AuditedPage) -> Option<String> {
        if let Some(id) = &page.segment {
            let segment = self.selection.segments.iter().find(|segment| segment.id() == id)?;
            return Some(segment.definition.as_ref()?.name.clone());
        }
        let url = Url::parse(&page.url).ok()?;
        let (folder, _) = url.path().strip_prefix('/')?.split_once('/')?;
        let words = percent_decode_str(folder).decode_utf8_lossy().replace(['-', '_'], " ");
        let mut letters = words.trim().chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect())
    }
}

/// A page that is alone in its section joins the main pages, which come first.
fn by_section(links: &[Link]) -> Vec<(Option<&str>, Vec<&str>)> {
    let mut sections = vec![(None, Vec::new())];
    for link in links {
        let has_company = links.iter().filter(|other| other.section == link.section).count() > 1;
        let name = link.section.as_deref().filter(|_| has_company);
        match sections.iter_mut().find(|(section, _)| *section == name) {
            Some((_, lines)) => lines.push(link.line.as_str()),
            None => sections.push((name, vec![&link.line])),
        }
    }
    sections.retain(|(_, lines)| !lines.is_empty());
    sections
}

fn introduction(home: &Html) -> Option<String> {
    let named = home.open_graph.iter().find(|(key, name)| key == "site_name" && !name.is_empty());
    let name = escape(named.map(|(_, name)| name.as_str()).or(home.title())?);
    let summary = note(home).map(|summary| format!("\n> {summary}\n"));
    Some(format!("# {name}\n{}", summary.unwrap_or_default()))
}

fn line(url: &str, html: &Html) -> String {
    let name = escape(html.title().or(html.h1()).unwrap_or(url));
    let url = url.replace('(', "%28").replace(')', "%29").replace('\\', "%5C");
    format!("- [{name}]({url}){}", note(html).map(|note| format!(": {note}")).unwrap_or_default())
}

fn note(html: &Html) -> Option<String> {
    let description = html.description().filter(|text| !text.is_empty())?;
    Some(escape(&text::abridge(description, NOTE_BYTES)))
}

/// One line, which Markdown shows as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in text::clean(text).char_indices() {
        let opens_a_block = at == 0 && matches!(character, '#' | '-' | '+' | '>' | '~');
        if opens_a_block || matches!(character, '\\' | '[' | ']' | '<' | '`' | '*') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
