//! A book as C. Its entries are text that is searched as it stands, which takes under half the bytes of numbers.

use super::syntax::{define, strings};
use crate::export::source::pair_coder::{LETTERS, letters};
use evalsmith_engine::Book;

/// The bits that a key loses to fit its letters. With a million entries, one look-up in two billion finds a wrong one.
const DROPPED_BITS: u32 = 13;
const KEY_LETTERS: u32 = 8;
const VALUE_LETTERS: u32 = 3;
/// The entries of one string, which is within C99's limit.
const IN_STRING: usize = 256;

/// `key` is the C of the game's `evalsmith_game_key`.
pub(super) fn code(book: &Book, key: &str) -> String {
    let letters = letters();
    let base = LETTERS as u64;
    let spell = |number: u64, length: u32| -> String {
        let letter = |place| letters[(number / base.pow(place) % base) as usize];
        (0..length).rev().map(letter).collect()
    };
    let entry = |(key, score, is_inner): (u64, i16, bool)| {
        let value = 2 * u64::from(score.abs_diff(i16::MIN)) + u64::from(is_inner);
        spell(key >> DROPPED_BITS, KEY_LETTERS) + &spell(value, VALUE_LETTERS)
    };
    let entries: Vec<String> = book.entries().map(entry).collect();
    let mut parts: Vec<String> = entries.chunks(IN_STRING).map(<[_]>::concat).collect();
    // C has no empty arrays.
    parts.push(String::new());
    [
        define("BOOK_ENTRIES", entries.len()),
        define("BOOK_IN_STRING", IN_STRING),
        define("BOOK_DROPPED_BITS", DROPPED_BITS),
        define("BOOK_KEY_LETTERS", KEY_LETTERS),
        define("BOOK_VALUE_LETTERS", VALUE_LETTERS),
        strings("book", &parts),
        include_str!("book.h").replace("@KEY@", key),
    ]
    .concat()
}
