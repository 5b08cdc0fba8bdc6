//! How text is tidied, compared and counted.

use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;
use xxhash_rust::xxh3::xxh3_64;

use super::blocks::{BLOCK, mask};

/// Collapses whitespace, drops control characters (Postgres refuses NUL) and applies NFC.
pub fn clean(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut tidy = vec![0; bytes.len()];
    let (mut read, mut written) = (0, 0);
    let mut after_space = true;
    let mut may_compose = false;
    while let Some(&byte) = bytes.get(read) {
        if byte.is_ascii_graphic()
            && let Some(block) = bytes[read..].first_chunk()
        {
            let (kept, dropped) = tidy_start(block);
            tidy[written..][..BLOCK].copy_from_slice(&block.map(|byte| byte.max(b' ')));
            (read, written) = (read + kept + dropped, written + kept);
            after_space = is_space(block[kept - 1]);
            continue;
        }
        if byte.is_ascii() {
            // Without a branch, because where a word ends cannot be predicted.
            let is_kept = byte.is_ascii_graphic() | (is_space(byte) & !after_space);
            tidy[written] = byte.max(b' ');
            written += usize::from(is_kept);
            after_space = is_space(byte) | (after_space & !is_kept);
            read += 1;
            continue;
        }
        let Some(character) = text[read..].chars().next() else { break };
        read += character.len_utf8();
        if !(after_space && character.is_whitespace()) {
            after_space = character.is_whitespace();
            may_compose |= !matches!(character, ..'\u{300}' | '\u{2010}'..'\u{20d0}');
            written +=
                if after_space { ' ' } else { character }.encode_utf8(&mut tidy[written..]).len();
        }
    }
    tidy.truncate(written.saturating_sub(usize::from(after_space)));
    let tidy = String::from_utf8(tidy).unwrap_or_default();
    if may_compose && !is_nfc(&tidy) { tidy.nfc().collect() } else { tidy }
}

/// How many of the first bytes are ASCII words with one space between them, and how many more
/// spaces follow those.
fn tidy_start(block: &[u8; BLOCK]) -> (usize, usize) {
    let (visible, spaces) = (mask(block, |byte| byte.is_ascii_graphic()), mask(block, is_space));
    let kept = (visible | spaces & visible << 1).trailing_ones();
    (kept as usize, spaces.unbounded_shr(kept).trailing_ones() as usize)
}

fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// As `to_lowercase`, which takes its slow path for good at the first dash or curly quote.
pub fn lowercase(text: &str) -> String {
    let mut lower = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        // At a space, because the small form of a sigma depends on its place in the word.
        let space = rest.as_bytes().iter().skip(2 * BLOCK).position(|&byte| byte == b' ');
        let stretch;
        (stretch, rest) = rest.split_at(space.map_or(rest.len(), |at| 2 * BLOCK + at));
        if may_have_other_capitals(stretch.as_bytes()) {
            lower.push_str(&stretch.to_lowercase());
        } else {
            let start = lower.len();
            lower.push_str(stretch);
            lower[start..].make_ascii_lowercase();
        }
    }
    lower
}

/// Than those of ASCII. There are none below U+00C0, or in the punctuation from U+2000 to U+20FF.
fn may_have_other_capitals(bytes: &[u8]) -> bool {
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    pairs.fold(false, |may, (&a, &b)| may | (a > 0xC2) & ((a != 0xE2) | (b > 0x83)))
}

/// The start of `text`, at most `bytes` long.
pub fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `text` cut to `bytes`, with an ellipsis if something is missing.
pub fn abridge(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", prefix(text, bytes)) }
}

/// A length in which a full-width character counts two.
pub fn length(text: &str) -> usize {
    text.width()
}

/// The known name that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> &'a str {
    let typed = prefix(typed, 100).to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&name.to_lowercase(), &typed);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

/// Equal for texts that differ only in case.
pub fn fingerprint(text: &str) -> u64 {
    xxh3_64(lowercase(text).as_bytes())
}

/// Counts Unicode words in cleaned text. Scripts written without spaces count by characters.
pub fn count_words(text: &str) -> u32 {
    // In tenths: a Han or kana character is half a word, a Thai one a fifth.
    let mut tenths = 0_u32;
    let mut rest = text;
    while let Some(odd) = first_odd_byte(rest.as_bytes()) {
        let start = rest[..odd].rfind(' ').map_or(0, |space| space + 1);
        let end = rest[odd..].find(' ').map_or(rest.len(), |space| odd + space);
        tenths += 10 * count_plain_words(&rest.as_bytes()[..start]);
        let core = rest[start..end].trim_matches(|c: char| c.is_ascii_punctuation());
        if core.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            tenths += if core.is_empty() { 0 } else { 10 };
        } else {
            for word in core.unicode_words() {
                let unspaced: u32 = word.chars().map(unspaced_tenths).sum();
                tenths += if unspaced == 0 { 10 } else { unspaced };
            }
        }
        rest = &rest[end..];
    }
    (tenths + 10 * count_plain_words(rest.as_bytes())).div_ceil(10)
}

/// The first byte whose token needs Unicode's full rules.
fn first_odd_byte(bytes: &[u8]) -> Option<usize> {
    let is_odd = |byte: &u8| !byte.is_ascii() | (*byte == b'_');
    let chunk = bytes
        .chunks(32)
        .position(|chunk| chunk.iter().fold(false, |odd, byte| odd | is_odd(byte)))?;
    Some(32 * chunk + bytes[32 * chunk..].iter().position(is_odd)?)
}

/// Runs of letters and digits, less those that a mark joins, as in `don't` and `3.14`. It has no
/// branch, so that it is compiled to vector instructions.
fn count_plain_words(bytes: &[u8]) -> u32 {
    let [first, after @ ..] = bytes else { return 0 };
    let is_letter = |byte: u8| (byte | 0x20).wrapping_sub(b'a') < 26;
    let is_digit = |byte: u8| byte.wrapping_sub(b'0') < 10;
    let is_word = |byte| is_letter(byte) | is_digit(byte);
    // In stretches whose counts fit a byte, of which a vector holds the most.
    let stretches = after.chunks(2 * BLOCK).zip((0..).step_by(2 * BLOCK));
    let counts = stretches.map(|(stretch, at)| {
        let pairs = || bytes[at..].iter().zip(stretch);
        let starts: u8 = pairs().map(|(&a, &b)| u8::from(!is_word(a) & is_word(b))).sum();
        let joins = pairs().zip(&after[at + 1..]).map(|((&a, &mark), &b)| {
            let joins_both = (mark == b'.') | (mark == b'\'');
            let letters = is_letter(a) & is_letter(b) & (joins_both | (mark == b':'));
            let digits = is_digit(a) & is_digit(b) & (joins_both | (mark == b',') | (mark == b';'));
            u8::from(letters | digits)
        });
        i32::from(starts) - i32::from(joins.sum::<u8>())
    });
    u32::from(is_word(*first)).saturating_add_signed(counts.sum())
}

/// Of a script that is written without spaces.
pub fn is_unspaced(character: char) -> bool {
    unspaced_tenths(character) > 0
}

fn unspaced_tenths(character: char) -> u32 {
    match u32::from(character) {
        0x3040..=0x30FF
        | 0x3400..=0x9FFF
        | 0xF900..=0xFAFF
        | 0xFF66..=0xFF9F
        | 0x20000..=0x323AF => 5,
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF => 2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn cleaning_gives_comparable_text() {
        assert_eq!(clean("\n Cafe\u{301}\u{a0} a\0u \0 lait "), "Café au lait");
    }

    #[test]
    fn unspaced_scripts_count_by_characters() {
        assert_eq!(count_words("東京の店です"), 3);
        assert_eq!(count_words("สวัสดีครับ"), 2);
        assert_eq!(length("東京 ab"), 7);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn cleaning_agrees_with_its_plain_definition(text in "([aeZ\0\x1f\x7f \t\n\u{a0}\u{2003}\u{301}é—東ΣⒶ]|[aZ \n]{0,70}){0,24}") {
            let visible = text.replace(|c: char| c.is_ascii_control() && !c.is_whitespace(), "");
            let plain: String = visible.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
            prop_assert_eq!(lowercase(&plain), plain.to_lowercase());
            prop_assert_eq!(clean(&text), plain);
        }

        #[test]
        fn words_are_unicode_word_segments(text in "([é_]?[a-cZ0-9 .,:;'()-]{0,300}){0,3}|[a-cZé0-9 .,:;'_()-]{0,90}") {
            let text = clean(&text);
            prop_assert_eq!(count_words(&text) as usize, text.unicode_words().count());
        }
    }
}
