//! Holds the URLs of a document until its end, when its `<base>` is known, and resolves them.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use foldhash::{HashMap, HashMapExt};
use url::Url;

use super::links;
use crate::limits;
use crate::page::urls::fetchable;
use crate::page::{Edge, Flaw, Flaws, LocalReferences, Marks, Role, UrlId};

struct Mention {
    role: Role,
    marks: Marks,
    href: Range<usize>,
    label: Range<usize>,
}

#[derive(Default)]
pub struct Mentions {
    mentions: Vec<Mention>,
    strings: String,
}

/// Resolves URLs the way this one document does.
pub struct Resolver {
    pub base: Url,
    encoding: &'static Encoding,
}

impl Mentions {
    /// Returns the mention's number, for `label`.
    pub fn add(&mut self, role: Role, marks: Marks, href: &str) -> usize {
        let href = self.keep(href);
        self.mentions.push(Mention { role, marks, href, label: 0..0 });
        self.mentions.len() - 1
    }

    pub fn label(&mut self, mention: usize, clean_text: &str) {
        self.mentions[mention].label = self.keep(clean_text);
    }

    pub fn mark(&mut self, mention: usize, marks: Marks) {
        self.mentions[mention].marks.insert(marks);
    }

    pub fn unmark(&mut self, mention: usize, marks: Marks) {
        self.mentions[mention].marks.remove(marks);
    }

    fn keep(&mut self, text: &str) -> Range<usize> {
        self.strings.push_str(text);
        self.strings.len() - text.len()..self.strings.len()
    }

    pub fn resolve_into(
        &self,
        resolver: &Resolver,
        references: &mut LocalReferences,
        flaws: &mut Flaws,
    ) {
        // Indexes and tables of contents link to many fragments of few pages.
        let mut resolved: HashMap<&str, Option<UrlId>> =
            HashMap::with_capacity(self.mentions.len().min(512));
        references.reserve(self.mentions.len(), self.strings.len());
        for mention in &self.mentions {
            if references.is_full() {
                return;
            }
            let href = &self.strings[mention.href.clone()];
            let address = memchr::memchr(b'#', href.as_bytes()).map_or(href, |end| &href[..end]);
            let resolve = || {
                let url = resolver.parse(address);
                let problem = links::malformation(address, url.is_some());
                if let Some(problem) = problem.filter(|_| mention.role == Role::Link) {
                    flaws.add(Flaw::LinkMalformed, &format!("href=\"{href}\": {problem}"));
                }
                references.intern(fetchable(url?)?)
            };
            if let Some(target) = *resolved.entry(address).or_insert_with(resolve) {
                let edge = Edge { target, role: mention.role, marks: mention.marks };
                references.push(edge, href, &self.strings[mention.label.clone()]);
            }
        }
    }
}

impl Resolver {
    pub fn new(page: &Url, base_href: Option<&str>, encoding: &'static Encoding) -> Self {
        let declared = base_href.and_then(|href| page.join(href).ok());
        let usable =
            |base: &Url| !base.cannot_be_a_base() && base.as_str().len() <= limits::URL_BYTES;
        Self { base: declared.filter(usable).unwrap_or_else(|| page.clone()), encoding }
    }

    pub fn resolve(&self, href: &str) -> Option<Url> {
        fetchable(self.parse(href)?)
    }

    /// A query is sent in the page's encoding, a path always in UTF-8.
    fn parse(&self, href: &str) -> Option<Url> {
        let encode: &dyn Fn(&str) -> Cow<[u8]> = &|query| self.encoding.encode(query).0;
        let options = Url::options().base_url(Some(&self.base)).encoding_override(Some(encode));
        options.parse(href).ok()
    }
}
