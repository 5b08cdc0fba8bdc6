//! The words that a text uses most.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use unicode_segmentation::UnicodeSegmentation;

pub const LEAST_LETTERS: usize = 3;

/// Function words of three letters or more in English, French, German, Spanish, Italian and
/// Portuguese.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "about after all also and any are because been before but can could does each for from had has \
     have her here his how into its may more most must not one only other our out over she should \
     some such than that the their them then there these they this those was were what when where \
     which while who will with would you your \
     aussi aux avec ces cette comme dans des donc elle est été être ils les leur mais même nos notre \
     nous ont par pas plus pour que qui ses son sont sur tous tout une vos votre vous \
     aber als auch auf aus bei das dass dem den der die durch ein eine einem einen einer für hat ich \
     ihr ihre ist mit nach nicht noch nur oder sich sie sind über und vom von war werden wie wir \
     wird zum zur \
     como con cuando del desde esta este están las los más muy para pero por sin sobre sus también \
     todo una uno \
     alla anche che dei della delle gli nel nella non per più questa questo sono sua suo sul tra \
     aos com dos ela ele está foi mais mas não nas pela pelo são seu uma"
        .split_whitespace()
        .collect()
});

/// Up to `count` words that occur more than once, most frequent first.
pub fn top(text: &str, count: usize) -> Vec<String> {
    let text = text.to_lowercase();
    let mut uses: HashMap<&str, u32> = HashMap::default();
    for word in text.unicode_words() {
        *uses.entry(word).or_default() += 1;
    }
    most_used(uses.into_iter(), count).into_iter().map(|(word, _)| word).collect()
}

/// Up to `count` of these lower-case words that carry meaning and occur more than once.
pub fn most_used<'a>(
    uses: impl Iterator<Item = (&'a str, u32)>,
    count: usize,
) -> Vec<(String, u32)> {
    let mut most: Vec<(Reverse<u32>, &str)> = Vec::new();
    for word in uses.filter(|&(_, uses)| uses > 1).map(|(word, uses)| (Reverse(uses), word)) {
        // Most words fail this first test, which is the cheap one.
        if (most.len() < count || most.last() > Some(&word)) && carries_meaning(word.1) {
            most.insert(most.partition_point(|kept| *kept < word), word);
            most.truncate(count);
        }
    }
    most.into_iter().map(|(uses, word)| (word.to_owned(), uses.0)).collect()
}

pub fn carries_meaning(word: &str) -> bool {
    (LEAST_LETTERS..=40).contains(&word.chars().count())
        && word.contains(char::is_alphabetic)
        && !STOP_WORDS.contains(word)
}
