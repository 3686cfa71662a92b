//! Inputs for property tests. `scripts/fuzz` runs those whose names start with `fuzz_` for longer, from another seed.

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::{Value, json};

/// What means something to one parser or another.
const PIECES: &[&str] = &[
    "\"",
    "'",
    "`",
    "\\",
    "\\\"",
    "\\u0000",
    "\\ud800",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    ";",
    "=",
    "#",
    "*",
    "*.",
    ".",
    "..",
    "/",
    "//",
    "/*",
    "://",
    "@",
    "%",
    "%2e",
    "%0a",
    "?",
    "~",
    "$",
    "${",
    "{env:",
    "{file:",
    ":-",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "\u{feff}",
    "\u{202e}",
    "\u{a0}",
    "é",
    "İ",
    "。",
    "；",
    "🦀",
    "-1",
    "0",
    "0x7f",
    "1e999",
    "99999999999999999999",
    "null",
];

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` is set.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_text() -> impl Strategy<Value = String> {
    prop_oneof![3 => vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat()), 1 => any::<String>()]
}

pub fn any_json() -> impl Strategy<Value = Value> {
    let extremes = vec![json!(null), json!(true), json!(0), json!(-1), json!(1.5), json!(u64::MAX), json!(-1e308)];
    let leaf = prop_oneof![any_text().prop_map(Value::from), any::<i32>().prop_map(Value::from), select(extremes)];
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(any_text(), inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// One of the samples, with a few short stretches replaced.
pub fn mutated_text(samples: Vec<String>) -> impl Strategy<Value = String> {
    (select(samples), vec((any::<Index>(), 0..4_usize, any_text()), 1..4)).prop_map(|(mut text, changes)| {
        for (at, length, piece) in changes {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), &piece);
        }
        text
    })
}

/// One of the samples, with a few values replaced: by anything, or by another of its own.
pub fn mutated_json(samples: Vec<Value>) -> impl Strategy<Value = Value> {
    let change = (any::<Index>(), any::<Index>(), proptest::option::of(any_json()));
    (select(samples), vec(change, 1..4)).prop_map(|(mut value, changes)| {
        for (at, from, other) in changes {
            let places = pointers(&value, String::new());
            let other = other.or_else(|| value.pointer(from.get::<String>(&places)).cloned());
            if let Some((old, other)) = value.pointer_mut(at.get::<String>(&places)).zip(other) {
                *old = other;
            }
        }
        value
    })
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let fields = value.as_object().into_iter().flatten();
    let fields = fields.map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field));
    let inner = items.chain(fields).flat_map(|(key, inner)| pointers(inner, format!("{at}/{key}")));
    inner.chain([at.clone()]).collect()
}
