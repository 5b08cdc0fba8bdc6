//! Follows where in the document the tokeniser is, without building the tree.

use bitflags::bitflags;

use super::elements::{Traits, implied_ends};
use super::tokens::Tag;

/// As in browsers. It also bounds the cost of an end tag that matches nothing.
const DEEPEST: usize = 512;

bitflags! {
    /// What encloses a node.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Context: u16 {
        const TEMPLATE = 1;
        const NOSCRIPT = 1 << 1;
        const SVG = 1 << 2;
        /// Tags follow XML's rules: inside `<svg>` or `<math>`, but not `<foreignObject>`.
        const FOREIGN = 1 << 3;
        const HIDDEN = 1 << 4;
        const MAIN = 1 << 5;
        const ARTICLE = 1 << 6;
        const NAV = 1 << 7;
        const HEADER = 1 << 8;
        const FOOTER = 1 << 9;
        const ASIDE = 1 << 10;
        const COOKIE_BANNER = 1 << 11;
        const ARIA_HIDDEN = 1 << 12;
        const CODE = 1 << 13;
        const LABEL = 1 << 14;
        const NOSNIPPET = 1 << 15;

        /// Titles, headings and tags in here are not the page's own.
        const INERT = Self::TEMPLATE.bits() | Self::NOSCRIPT.bits() | Self::SVG.bits();
        const BOILERPLATE = Self::NAV.bits() | Self::HEADER.bits() | Self::FOOTER.bits()
            | Self::ASIDE.bits() | Self::COOKIE_BANNER.bits();
    }
}

struct Open {
    name: Name,
    block: bool,
    inside: Context,
}

/// The start of a tag name, which tells real names apart and is cheap to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Name(u128);

impl Name {
    fn of(name: &[u8]) -> Self {
        Self(name.iter().take(16).fold(0, |bytes, &byte| bytes << 8 | u128::from(byte)))
    }

    fn is_heading(self) -> bool {
        (Self::of(b"h1").0..=Self::of(b"h6").0).contains(&self.0)
    }

    fn is_among(self, names: &[&str]) -> bool {
        names.iter().any(|name| self == Self::of(name.as_bytes()))
    }
}

#[derive(Default)]
pub struct Nesting {
    stack: Vec<Open>,
}

impl Nesting {
    pub fn context(&self) -> Context {
        self.stack.last().map_or(Context::empty(), |open| open.inside)
    }

    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// Closes what a browser would close before it opens this element.
    pub fn make_room(&mut self, name: &[u8], traits: Traits) {
        if traits.contains(Traits::BREAKOUT) {
            while self.context().contains(Context::FOREIGN) {
                self.stack.pop();
            }
        }
        if traits.contains(Traits::CLOSES_PARAGRAPH)
            && let Some(index) = self.stack.iter().rposition(Open::is_boundary)
            && self.stack[index].name == Name::of(b"p")
        {
            self.stack.truncate(index);
        }
        if let Some((closed, barriers)) = implied_ends(name) {
            let decides = |open: &Open| open.name.is_among(closed) || open.name.is_among(barriers);
            if let Some(index) = self.stack.iter().rposition(decides)
                && self.stack[index].name.is_among(closed)
            {
                self.stack.truncate(index);
            }
        }
    }

    /// Returns the context of the element's own content.
    pub fn open(&mut self, tag: &Tag, traits: Traits) -> Context {
        let outside = self.context();
        let mut inside = outside | added_context(tag, traits);
        if matches!(&tag.name[..], b"foreignobject" | b"desc" | b"title") {
            inside.remove(Context::FOREIGN);
        }
        let is_leaf = if (outside | inside).contains(Context::FOREIGN) {
            tag.self_closing
        } else {
            traits.contains(Traits::VOID)
        };
        let room = if inside == outside { DEEPEST } else { 2 * DEEPEST };
        if !is_leaf && self.stack.len() < room {
            let block = traits.contains(Traits::BLOCK);
            self.stack.push(Open { name: Name::of(&tag.name), block, inside });
        }
        inside
    }

    pub fn close(&mut self, name: &[u8], traits: Traits) {
        let wanted = Name::of(name);
        let matches =
            |open: &Open| open.name == wanted || wanted.is_heading() && open.name.is_heading();
        let passes_blocks =
            traits.contains(Traits::BLOCK) || matches!(name, b"template" | b"noscript" | b"svg");
        for (index, open) in self.stack.iter().enumerate().rev() {
            if matches(open) {
                return self.stack.truncate(index);
            }
            let in_template = open.name == Name::of(b"template");
            if in_template && name != b"noscript" || open.block && !passes_blocks {
                return;
            }
        }
    }
}

impl Open {
    fn is_boundary(&self) -> bool {
        self.block || self.inside.intersects(Context::INERT)
    }
}

fn added_context(tag: &Tag, traits: Traits) -> Context {
    let mut added = match &tag.name[..] {
        b"template" => Context::TEMPLATE,
        b"noscript" => Context::NOSCRIPT,
        b"svg" => Context::SVG | Context::FOREIGN,
        b"math" => Context::FOREIGN,
        b"main" => Context::MAIN,
        b"article" => Context::ARTICLE,
        b"nav" => Context::NAV,
        b"header" => Context::HEADER,
        b"footer" => Context::FOOTER,
        b"aside" => Context::ASIDE,
        b"code" | b"pre" => Context::CODE,
        b"label" => Context::LABEL,
        _ => Context::empty(),
    };
    if let Some(role) = tag.attribute("role") {
        added |= match role.trim() {
            "main" => Context::MAIN,
            "navigation" => Context::NAV,
            "banner" => Context::HEADER,
            "contentinfo" => Context::FOOTER,
            "complementary" => Context::ASIDE,
            _ => Context::empty(),
        };
    }
    // A search within the page reveals `until-found`, and search engines read it.
    if tag.has("hidden") && !tag.is("hidden", "until-found") {
        added |= Context::HIDDEN;
    }
    // Google reads the attribute on these three only.
    if matches!(&tag.name[..], b"span" | b"div" | b"section") && tag.has("data-nosnippet") {
        added |= Context::NOSNIPPET;
    }
    if tag.is("aria-hidden", "true") {
        added |= Context::ARIA_HIDDEN;
    }
    if traits.contains(Traits::BLOCK) && is_cookie_banner(tag) {
        added |= Context::COOKIE_BANNER;
    }
    added
}

/// A recipe for cookies is no banner, so the word alone is not enough.
fn is_cookie_banner(tag: &Tag) -> bool {
    static BANNER: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
        let pattern = "(?i-u)cookie[-_]?(banner|bar|consent|notice|law|popup|modal|bot)\
                       |consent[-_]?(banner|sdk|modal)|didomi-|tarteaucitron";
        regex::bytes::Regex::new(pattern).expect("the pattern is valid")
    });
    ["id", "class"]
        .iter()
        .filter_map(|name| tag.attribute_bytes(name))
        .any(|value| BANNER.is_match(value))
}
