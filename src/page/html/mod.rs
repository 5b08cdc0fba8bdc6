//! Reads an HTML document in one pass, as a stream of tokens.

mod collector;
mod content;
mod controls;
mod elements;
mod images;
mod input;
mod links;
mod mentions;
mod metadata;
mod microdata;
mod nesting;
mod prose;
mod resources;
pub mod shell;
mod srcset;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::ControlFlow;

use encoding_rs::Encoding;
use html5gum::State;
use url::Url;

use self::collector::Collector;
use self::tokens::{Tag, Visitor};
use super::Parsed;
use super::charset::Decoded;
use super::headers::charset_label;

/// Adds the document's facts to `page`. Returns its number of visible words, counted as far as
/// telling a page from an interstitial needs.
pub fn read(document: &Decoded, url: &Url, page: &mut Parsed) -> u32 {
    let mut collector = Collector::default();
    tokens::visit(document.text.as_bytes(), &mut collector);
    collector.finish(document, url, page)
}

/// Whether the element separates the words around it.
pub fn is_block(name: &str) -> bool {
    elements::traits(name.as_bytes()).contains(elements::Traits::BLOCK)
}

/// Whether a space-separated list, such as `rel`, holds `token`.
pub fn has_token(list: &str, token: &str) -> bool {
    list.split([' ', '\t', '\n', ',']).any(|own| own.eq_ignore_ascii_case(token))
}

/// The encoding that a `<meta>` of the head declares.
pub fn declared_charset(body: &[u8]) -> Option<&'static Encoding> {
    let mut scan = CharsetScan::default();
    tokens::visit(body, &mut scan);
    scan.found
}

#[derive(Default)]
struct CharsetScan {
    found: Option<&'static Encoding>,
    in_body: bool,
}

impl Visitor for CharsetScan {
    fn start_tag(&mut self, tag: &Tag) -> Option<State> {
        self.in_body |= tag.name == b"body";
        if tag.name == b"meta" {
            let content = tag.attribute("content").filter(|_| tag.is("http-equiv", "content-type"));
            let charset = tag.attribute("charset");
            let label = charset.as_deref().or_else(|| charset_label(content.as_deref()?));
            self.found = label.and_then(|label| Encoding::for_label(label.as_bytes()));
        }
        elements::raw_text_state(&tag.name)
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.found.is_some() || self.in_body {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
