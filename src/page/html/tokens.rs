//! Feeds html5gum's tokens to a visitor without allocating for each.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use html5gum::{Emitter, State, Tokenizer};

use super::input::Input;

pub trait Visitor {
    /// May ask for what follows to be read as raw text.
    fn start_tag(&mut self, tag: &Tag) -> Option<State>;
    fn end_tag(&mut self, _name: &[u8]) {}
    /// A piece may end in the middle of a character.
    fn text(&mut self, _piece: &[u8]) {}
    fn flow(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub fn visit(html: &[u8], visitor: &mut impl Visitor) {
    let relay = Relay { visitor, tag: Tag::default(), last_start_tag: Vec::new() };
    // The only token that the relay yields is the visitor's wish to stop.
    Tokenizer::new_with_emitter(Input(html), relay).next();
}

#[derive(Default)]
pub struct Tag {
    pub name: Vec<u8>,
    pub self_closing: bool,
    is_end: bool,
    bytes: Vec<u8>,
    /// Where each name lies in `bytes`. Its value runs from there to the next name.
    names: Vec<Range<usize>>,
    /// A bit for each name. A dozen attributes are asked of every tag, and nearly none is there.
    name_bits: u64,
}

impl Tag {
    /// Of repeated attributes the first counts.
    #[inline]
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let text = |value| {
            str::from_utf8(value).map_or_else(|_| String::from_utf8_lossy(value), Cow::Borrowed)
        };
        self.attribute_bytes(name).map(text)
    }

    #[inline]
    pub fn attribute_bytes(&self, name: &str) -> Option<&[u8]> {
        let index = self.position(name)?;
        let end = self.names.get(index + 1).map_or(self.bytes.len(), |next| next.start);
        Some(&self.bytes[self.names[index].end..end])
    }

    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    #[inline]
    pub fn is(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|own| own.trim().eq_ignore_ascii_case(value))
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        if self.name_bits & name_bit(name.as_bytes()) == 0 {
            return None;
        }
        let is_it = |range: &Range<usize>| self.bytes[range.clone()] == *name.as_bytes();
        self.names.iter().position(is_it)
    }

    fn reset(&mut self, is_end: bool) {
        self.name.clear();
        self.bytes.clear();
        self.names.clear();
        self.name_bits = 0;
        self.self_closing = false;
        self.is_end = is_end;
    }
}

#[inline]
fn name_bit(name: &[u8]) -> u64 {
    1 << ((usize::from(name.first().copied().unwrap_or(0)) + 5 * name.len()) % 64)
}

struct Relay<'a, V> {
    visitor: &'a mut V,
    tag: Tag,
    last_start_tag: Vec<u8>,
}

impl<V: Visitor> Emitter for Relay<'_, V> {
    type Token = ();

    fn pop_token(&mut self) -> Option<()> {
        self.visitor.flow().break_value()
    }

    fn emit_string(&mut self, piece: &[u8]) {
        self.visitor.text(piece);
    }

    fn init_start_tag(&mut self) {
        self.tag.reset(false);
    }

    fn init_end_tag(&mut self) {
        self.tag.reset(true);
    }

    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.name.extend_from_slice(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.tag.names.push(self.tag.bytes.len()..self.tag.bytes.len());
    }

    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.tag.bytes.extend_from_slice(piece);
        if let Some(name) = self.tag.names.last_mut() {
            name.end = self.tag.bytes.len();
            self.tag.name_bits |= name_bit(&self.tag.bytes[name.clone()]);
        }
    }

    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.tag.bytes.extend_from_slice(piece);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        if self.tag.is_end {
            self.visitor.end_tag(&self.tag.name);
            return None;
        }
        let state = self.visitor.start_tag(&self.tag);
        if state.is_some() {
            self.last_start_tag.clone_from(&self.tag.name);
        }
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.last_start_tag
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    // Comments, doctypes and syntax errors tell an audit nothing.
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_eof(&mut self) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
