//! What one pass over a page's main text tells about it.

use foldhash::{HashMap, HashMapExt};
use xxhash_rust::xxh3::xxh3_64;

use super::blocks::mask;
use super::hashes::{Shingles, Signature};
use super::{keywords, text};

const KEYWORDS: usize = 5;

pub struct Digest {
    pub signature: Signature,
    /// The most repeated words that carry meaning, and how often each occurs.
    pub keywords: Vec<(String, u32)>,
}

/// `text` is in lower case.
pub fn digest(text: &str) -> Digest {
    let mut shingles = Shingles::default();
    let mut uses: HashMap<u64, (&str, u32)> = HashMap::with_capacity((text.len() / 16).min(4096));
    for_each(text, |word| {
        let hash = xxh3_64(word.as_bytes());
        shingles.push(hash);
        if word.len() >= keywords::LEAST_LETTERS {
            uses.entry(hash).or_insert((word, 0)).1 += 1;
        }
    });
    let keywords = keywords::most_used(uses.into_values(), KEYWORDS);
    Digest { signature: shingles.signature(), keywords }
}

/// The words of [`split`], sooner where they are ASCII.
fn for_each<'a>(text: &'a str, mut take: impl FnMut(&'a str)) {
    let mut at = 0;
    while let Some(block) = text.as_bytes()[at..].first_chunk() {
        let letters = mask(block, |byte| byte.is_ascii_alphanumeric() | (byte == b'_'));
        let gaps = !letters & mask(block, |byte| byte.is_ascii());
        // As far as the last gap before the first byte that is not ASCII.
        let ascii = !u64::MAX.unbounded_shl((letters | gaps).trailing_ones());
        let Some(last_gap) = (gaps & ascii).checked_ilog2() else {
            let end = text[at..].find(' ').map_or(text.len(), |space| at + space + 1);
            split(&text[at..end]).for_each(&mut take);
            at = end;
            continue;
        };
        let letters = letters & ((1 << last_gap) - 1);
        let mut edges = letters ^ letters << 1;
        let mut next_edge = || {
            let edge = (edges != 0).then_some(at + edges.trailing_zeros() as usize);
            edges &= edges.wrapping_sub(1);
            edge
        };
        while let (Some(start), Some(end)) = (next_edge(), next_edge()) {
            take(&text[start..end]);
        }
        at += last_gap as usize + 1;
    }
    split(&text[at..]).for_each(take);
}

/// Runs of letters, digits and underscores. In scripts written without spaces, each character.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut start = at;
        loop {
            let ascii = text.as_bytes()[at..]
                .iter()
                .take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_');
            at += ascii.count();
            let Some(next) = text[at..].chars().next() else {
                return (start < at).then(|| &text[start..at]);
            };
            let stands_alone = !next.is_ascii() && text::is_unspaced(next);
            let joins = !next.is_ascii() && !stands_alone && next.is_alphanumeric();
            if start < at && !joins {
                let word = &text[start..at];
                at += usize::from(next.is_ascii());
                return Some(word);
            }
            at += next.len_utf8();
            if stands_alone {
                return Some(&text[start..at]);
            } else if !joins {
                start = at;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn unspaced_scripts_split_into_characters() {
        assert_eq!(
            split("l’été à 東京tower!").collect::<Vec<_>>(),
            ["l", "été", "à", "東", "京", "tower"]
        );
    }

    #[test]
    fn keywords_leave_out_function_words() {
        let found = digest("the oar and the boat and the oar, the oar of a boat").keywords;
        assert_eq!(found, [("oar".to_owned(), 3), ("boat".to_owned(), 2)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn words_are_runs_of_letters_and_digits(text in "[aé1 ,—«]{0,20}") {
            let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
            prop_assert_eq!(split(&text).collect::<Vec<_>>(), runs.collect::<Vec<_>>());
        }

        #[test]
        fn blocks_give_the_same_words(text in "([é東—]|[a_1 ,]{0,80}|a{60,70}){0,12}") {
            let mut words = Vec::new();
            for_each(&text, |word| words.push(word));
            prop_assert_eq!(words, split(&text).collect::<Vec<_>>());
        }

        #[test]
        fn signatures_estimate_the_share_of_common_shingles(words in 60_usize..900, moved in 0.0..0.5) {
            let shift = (words as f32 * moved as f32) as usize;
            let text = |from: usize| (from..from + words).map(|n| format!("w{n} ")).collect::<String>();
            let estimate = digest(&text(0)).signature.similarity(&digest(&text(shift)).signature);
            let truth = (words - shift) as f32 / (words + shift) as f32;
            prop_assert!((estimate - truth).abs() < 0.17, "{estimate} for {truth}");
        }
    }
}
