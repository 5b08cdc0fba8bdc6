//! Walks the tokens of a document and hands each to the part that wants it.

use html5gum::State;
use url::Url;

use super::content::{Content, tidy};
use super::controls::Controls;
use super::elements::{self, Traits};
use super::images::Images;
use super::mentions::{Mentions, Resolver};
use super::metadata::{MOST_ENTRIES, Metadata};
use super::microdata::Microdata;
use super::nesting::{Context, Nesting};
use super::tokens::{Tag, Visitor};
use super::{has_token, links, prose, resources};
use crate::page::charset::Decoded;
use crate::page::{Flaw, Heading, Marks, Parsed, Role, text};

const HEADING_BYTES: usize = 500;

#[derive(Default)]
pub struct Collector {
    nesting: Nesting,
    section: Section,
    raw: Option<RawText>,
    anchor: Option<Anchor>,
    heading: Option<(u8, Gathering)>,
    content: Content,
    mentions: Mentions,
    metadata: Metadata,
    images: Images,
    controls: Controls,
    microdata: Microdata,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Section {
    #[default]
    Head,
    /// After `</head>`, a browser still moves titles and the like into the head.
    AfterHead,
    Body,
}

/// An element whose content is not markup.
enum RawText {
    Title(Vec<u8>),
    JsonLd(Vec<u8>),
    Ignored,
}

/// The text of an element that is still open.
struct Gathering {
    depth: usize,
    bytes: Vec<u8>,
}

struct Anchor {
    mention: usize,
    text: Gathering,
    /// What names the link if it has no text.
    fallback: Option<String>,
    /// Nobody sees it, or it is named by another element.
    needs_no_text: bool,
    is_code: bool,
}

impl Visitor for Collector {
    fn start_tag(&mut self, tag: &Tag) -> Option<State> {
        let traits = elements::traits(&tag.name);
        self.nesting.make_room(&tag.name, traits);
        self.close_gatherings();
        let outside = self.nesting.context();
        if !outside.contains(Context::TEMPLATE) {
            self.leave_head_at(tag, traits);
            self.metadata.html.elements += 1;
            self.microdata.read(tag, self.nesting.depth());
        }
        if traits.contains(Traits::BLOCK) {
            self.separate();
        }
        let state = self.raw_text_state(tag, outside);
        let inside = if state.is_some() { outside } else { self.nesting.open(tag, traits) };
        self.content.enter(outside, inside);
        if state.is_some() {
            self.raw = Some(match &tag.name[..] {
                _ if inside.intersects(Context::INERT) => RawText::Ignored,
                b"title" => RawText::Title(Vec::new()),
                b"script" if is_json_ld(tag) => RawText::JsonLd(Vec::new()),
                _ => RawText::Ignored,
            });
        }
        if !inside.contains(Context::TEMPLATE) {
            self.read_element(tag, inside);
        }
        state
    }

    fn end_tag(&mut self, name: &[u8]) {
        if let Some(raw) = self.raw.take() {
            return self.finish_raw_text(raw);
        }
        if !self.nesting.context().contains(Context::TEMPLATE) {
            match name {
                b"head" if self.section == Section::Head => self.section = Section::AfterHead,
                b"head" => self.metadata.close_head(),
                b"body" | b"html" | b"br" => self.section = Section::Body,
                b"a" => self.close_anchor(),
                _ => {}
            }
        }
        let traits = elements::traits(name);
        if traits.contains(Traits::BLOCK) {
            self.separate();
        }
        self.nesting.close(name, traits);
        self.close_gatherings();
    }

    fn text(&mut self, piece: &[u8]) {
        match &mut self.raw {
            Some(RawText::Title(bytes) | RawText::JsonLd(bytes)) => return bytes.extend(piece),
            Some(RawText::Ignored) => return,
            None => {}
        }
        let context = self.nesting.context();
        if context.contains(Context::TEMPLATE) {
            return;
        }
        if self.section != Section::Body {
            if piece.trim_ascii().is_empty() {
                return;
            }
            self.end_head("text");
        }
        self.content.push(piece, context);
        self.controls.text(piece);
        if let Some(anchor) = &mut self.anchor {
            anchor.text.bytes.extend_from_slice(piece);
        }
        if let Some((_, heading)) = &mut self.heading
            && !context.intersects(Context::INERT)
        {
            heading.bytes.extend_from_slice(piece);
        }
    }
}

impl Collector {
    fn leave_head_at(&mut self, tag: &Tag, traits: Traits) {
        let stays = traits.contains(Traits::HEAD_CONTENT)
            && (self.section == Section::Head || tag.name != b"noscript");
        if tag.name == b"body" {
            self.metadata.close_head();
            self.section = Section::Body;
        } else if self.section != Section::Body && !stays {
            self.end_head(&format!("<{}>", tidy(&tag.name)));
        }
    }

    fn end_head(&mut self, cause: &str) {
        if self.section == Section::Head {
            self.metadata.html.head_ended_by = Some(text::abridge(cause, 60));
        }
        self.section = Section::Body;
    }

    /// A `<noscript>` is raw text to a browser that runs scripts, so in the head it ends nothing.
    /// In the body we look inside, because search engines follow its links.
    fn raw_text_state(&self, tag: &Tag, context: Context) -> Option<State> {
        match &tag.name[..] {
            b"style" | b"script" if context.contains(Context::FOREIGN) && !tag.self_closing => {
                Some(State::RawText)
            }
            _ if context.contains(Context::FOREIGN) => None,
            b"noscript" if self.section != Section::Body => Some(State::RawText),
            name => elements::raw_text_state(name),
        }
    }

    fn read_element(&mut self, tag: &Tag, context: Context) {
        if matches!(&tag.name[..], b"a" | b"area") {
            self.open_anchor(tag, context);
        } else if tag.name == b"img" {
            self.read_alternative_text(tag);
        } else if let Some(anchor) = &mut self.anchor {
            anchor.is_code |= context.contains(Context::CODE);
            anchor.fallback = anchor.fallback.take().or_else(|| accessible_name(tag));
        }
        self.read_landmarks(tag);
        self.images.read(tag, context, &mut self.mentions);
        self.controls.read(tag, context, self.nesting.depth());
        if elements::is_media(&tag.name) {
            self.content.add_media(context);
        }
        if context.intersects(Context::INERT) {
            return;
        }
        if let Some(level) = elements::heading_level(&tag.name) {
            self.close_heading();
            self.heading = Some((level, self.gathering()));
            self.content.add_heading(context);
        }
        let in_head = self.section != Section::Body;
        self.metadata.read(tag, in_head);
        resources::read(tag, in_head, &mut self.mentions);
    }

    fn read_landmarks(&mut self, tag: &Tag) {
        let name = (tag.name == b"a").then(|| tag.attribute("name")).flatten();
        for id in tag.attribute("id").into_iter().chain(name) {
            self.metadata.html.landmarks.add(&id);
        }
    }

    fn gathering(&self) -> Gathering {
        Gathering { depth: self.nesting.depth(), bytes: Vec::with_capacity(64) }
    }

    fn open_anchor(&mut self, tag: &Tag, context: Context) {
        self.close_anchor();
        let href = tag.attribute("href");
        if let Some(link) = links::uncrawlable(tag, href.as_deref()) {
            self.metadata.html.flaws.add(Flaw::LinkUncrawlable, &link);
        }
        let Some(href) = href else {
            return;
        };
        let rel = tag.attribute("rel").unwrap_or_default();
        let mut marks = resources::position(context) | links::href_marks(&href);
        marks.set(
            Marks::NOFOLLOW,
            ["nofollow", "ugc", "sponsored"].iter().any(|t| has_token(&rel, t)),
        );
        self.anchor = Some(Anchor {
            mention: self.mentions.add(Role::Link, marks, &href),
            text: self.gathering(),
            fallback: accessible_name(tag),
            needs_no_text: context.intersects(Context::HIDDEN | Context::ARIA_HIDDEN)
                || tag.has("aria-labelledby"),
            is_code: context.contains(Context::CODE),
        });
        if tag.name == b"area" {
            self.read_alternative_text(tag);
            self.close_anchor();
        }
    }

    /// An image's alternative text is the text of the link or heading around it.
    fn read_alternative_text(&mut self, tag: &Tag) {
        let alt = tag.attribute("alt").unwrap_or_default();
        for gathering in self.gatherings() {
            gathering.bytes.extend([b" ", alt.as_bytes(), b" "].concat());
        }
    }

    fn gatherings(&mut self) -> impl Iterator<Item = &mut Gathering> {
        let anchor = self.anchor.iter_mut().map(|anchor| &mut anchor.text);
        anchor.chain(self.heading.iter_mut().map(|(_, text)| text))
    }

    fn separate(&mut self) {
        self.content.separate();
        self.gatherings().for_each(|gathering| gathering.bytes.push(b' '));
    }

    /// Ends a link or heading that was closed along with its parent.
    fn close_gatherings(&mut self) {
        let depth = self.nesting.depth();
        self.controls.close_to(depth);
        if self.anchor.as_ref().is_some_and(|anchor| depth < anchor.text.depth) {
            self.close_anchor();
        }
        if self.heading.as_ref().is_some_and(|(_, text)| depth < text.depth) {
            self.close_heading();
        }
    }

    fn close_anchor(&mut self) {
        if let Some(anchor) = self.anchor.take() {
            let text = Some(tidy(&anchor.text.bytes)).filter(|text| !text.is_empty());
            let label = text.or(anchor.fallback).unwrap_or_default();
            let mut marks = Marks::empty();
            marks.set(Marks::UNLABELLED, label.is_empty() && !anchor.needs_no_text);
            marks.set(Marks::GENERIC_LABEL, !anchor.is_code && links::is_generic(&label));
            self.mentions.mark(anchor.mention, marks);
            self.mentions.label(anchor.mention, &label);
        }
    }

    fn close_heading(&mut self) {
        let Some((level, text)) = self.heading.take() else {
            return;
        };
        let headings = &mut self.metadata.html.headings;
        if headings.len() < MOST_ENTRIES || level == 1 && headings.len() < 2 * MOST_ENTRIES {
            headings
                .push(Heading { level, text: text::abridge(&tidy(&text.bytes), HEADING_BYTES) });
        }
    }

    fn finish_raw_text(&mut self, raw: RawText) {
        match raw {
            RawText::Title(bytes) => {
                self.metadata.add_title(&tidy(&bytes), self.section != Section::Body)
            }
            RawText::JsonLd(bytes) => self.metadata.add_json_ld(&String::from_utf8_lossy(&bytes)),
            RawText::Ignored => {}
        }
    }

    pub fn finish(mut self, document: &Decoded, url: &Url, page: &mut Parsed) -> u32 {
        if let Some(raw) = self.raw.take() {
            self.finish_raw_text(raw);
        }
        self.close_anchor();
        self.close_heading();
        let resolver = Resolver::new(url, self.metadata.base.as_deref(), document.encoding);
        let html = &mut self.metadata.html;
        self.mentions.resolve_into(&resolver, &mut page.references, &mut html.flaws);
        self.controls.finish(&mut html.flaws);
        // The cut may fall inside a character.
        if !page.facts.cut {
            prose::judge_charset(document, &mut html.flaws);
        }
        page.main_text = prose::read(&self.content, html);
        let main_words = html.word_count;
        self.metadata.judge_structured_data(self.microdata.items(), url);
        self.metadata.finish(&resolver, page);
        if main_words > crate::page::challenge::MOST_WORDS {
            return main_words;
        }
        text::count_words(&self.content.all_text())
    }
}

fn accessible_name(tag: &Tag) -> Option<String> {
    let names = ["aria-label", "title"].iter().filter_map(|name| tag.attribute(name));
    names.map(|name| text::clean(&name)).find(|name| !name.is_empty())
}

fn is_json_ld(tag: &Tag) -> bool {
    let media_type = tag.attribute("type").unwrap_or_default();
    media_type.trim().to_ascii_lowercase().starts_with("application/ld+json")
}
