//! Looks at text a block of bytes at a time. A branch for each byte would be mispredicted at the
//! end of nearly every word.

pub const BLOCK: usize = 64;

/// Bit `n` is set if byte `n` passes. It is compiled to vector instructions if `test` has no branch.
#[inline]
pub fn mask(block: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> u64 {
    let passed = block.map(|byte| u8::from(test(byte)));
    // The product has the lowest bits of eight bytes side by side in its highest byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
