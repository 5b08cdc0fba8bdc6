//! Looks at text a block of bytes at a time. A branch for each byte would be mispredicted at the
//! end of nearly every word.

pub const BLOCK: usize = 64;

/// Bit `n` is set if byte `n` passes. It is compiled to vector instructions if `test` has no branch.
#[inline]
pub fn mask(block: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> u64 {
    let passed = block.map(|byte| if test(byte) { u8::MAX } else { 0 });
    let bits = |&part| u64::from(wide::u8x16::from_array(part).to_bitmask());
    passed.as_chunks().0.iter().rev().fold(0, |mask, part| mask << 16 | bits(part))
}
