//! Ids: `prefix_` and 20 letters and digits, which are also legal in a host name.

use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use rand::RngExt;

const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LETTERS_OF_TIME: usize = 11;

/// 100 random bits.
pub fn new_id(prefix: &str) -> String {
    spell(prefix, rand::rng().random())
}

/// Sorts after every earlier one of this process with that prefix. It is for rows that are listed by time and then by
/// id, since several are made in one millisecond. Only 45 of its bits are random, so it must not serve as a secret.
pub fn ordered_id(prefix: &str) -> String {
    static LAST: Mutex<u128> = Mutex::new(0);
    let clock = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    let mut last = LAST.lock();
    *last = clock.max(*last + 1);
    let mut digits: [u8; 20] = rand::rng().random();
    for (index, digit) in digits[..LETTERS_OF_TIME].iter_mut().rev().enumerate() {
        *digit = (*last >> (5 * index)) as u8;
    }
    spell(prefix, digits)
}

fn spell(prefix: &str, digits: [u8; 20]) -> String {
    let letters = digits.iter().map(|digit| char::from(ALPHABET[usize::from(digit % 32)]));
    prefix.chars().chain(['_']).chain(letters).collect()
}

#[test]
fn ordered_ids_sort_as_they_were_made() {
    let ids: Vec<String> = (0..10_000).map(|_| ordered_id("a")).collect();
    assert!(ids.is_sorted_by(|earlier, later| earlier < later && earlier.len() == later.len()));
}
