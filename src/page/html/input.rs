//! Gives html5gum its bytes. Its own reader looks for the end of a token eight bytes at a time;
//! this one takes sixteen, which saves a tenth of the time of a page.

use std::convert::Infallible;
use std::ops::BitOr;

use html5gum::Reader;
use wide::u8x16;

pub struct Input<'a>(pub &'a [u8]);

// Inlined, so that each state of the tokeniser gets code for its own constant `ends`.
impl Reader for Input<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.0.split_off_first().copied())
    }

    #[inline(always)]
    fn try_read_string(&mut self, text: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let is_it = |own: &[u8]| own == text || !case_sensitive && own.eq_ignore_ascii_case(text);
        Ok(self.0.get(..text.len()).is_some_and(is_it) && self.0.split_off(..text.len()).is_some())
    }

    /// Up to the first of `ends`, or that byte alone.
    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        ends: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let Some(first) = self.0.first() else { return Ok(None) };
        let length =
            if ends.iter().any(|end| end == first) { 1 } else { length_before(ends, self.0) };
        Ok(self.0.split_off(..length))
    }
}

#[inline(always)]
fn length_before(ends: &[u8], bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((&block, after)) = rest.split_first_chunk() {
        let hits_of = |&end| u8x16::from_array(block).simd_eq(u8x16::splat(end));
        let hits = ends.iter().map(hits_of).fold(u8x16::ZERO, BitOr::bitor).to_bitmask();
        if hits != 0 {
            return bytes.len() - rest.len() + hits.trailing_zeros() as usize;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|byte| !ends.contains(byte)).count()
}

#[cfg(test)]
mod tests {
    use html5gum::Tokenizer;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_tokens_are_those_of_the_usual_reader(
            html in "(<a|</p|<!--|-->|<!DocType |&amp;|[>=\"' \r\n\0&/é]|[a-z]{1,40}){0,30}",
        ) {
            let ours: Vec<_> = Tokenizer::new(Input(html.as_bytes())).collect();
            prop_assert_eq!(ours, Tokenizer::new(&html).collect::<Vec<_>>());
        }
    }
}
