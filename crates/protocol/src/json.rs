//! Measuring JSON. A value of two bytes takes a hundred or more once it is read, so text is measured before that.

/// `serde_json` reads nothing deeper.
pub(crate) const READABLE_LEVELS: usize = 127;

/// How many arrays and objects lie inside one another.
pub fn json_depth(value: &serde_json::Value) -> usize {
    match value {
        serde_json::Value::Array(items) => 1 + items.iter().map(json_depth).max().unwrap_or(0),
        serde_json::Value::Object(fields) => 1 + fields.values().map(json_depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The size of JSON text, which may come in pieces. It says nothing of whether the text is valid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JsonSize {
    pub bytes: usize,
    /// By the memory that they take: a key counts as one too, and an object as three.
    pub values: usize,
    pub levels: usize,
    open: usize,
    place: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    BeforeItem,
    InItem,
    InString,
    AfterBackslash,
}

impl JsonSize {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let mut size = Self::default();
        size.add(text.as_ref());
        size
    }

    pub fn add(&mut self, piece: &[u8]) {
        self.bytes += piece.len();
        for byte in piece {
            self.place = match (self.place, byte) {
                (Place::InString, b'"') => Place::InItem,
                (Place::InString, b'\\') => Place::AfterBackslash,
                (Place::InString | Place::AfterBackslash, _) => Place::InString,
                (place, byte) if byte.is_ascii_whitespace() => place,
                (_, b',' | b':') => Place::BeforeItem,
                (_, b']' | b'}') => {
                    self.open = self.open.saturating_sub(1);
                    Place::InItem
                }
                (place, byte) => {
                    self.values += usize::from(place == Place::BeforeItem);
                    self.begin(*byte)
                }
            };
        }
    }

    fn begin(&mut self, byte: u8) -> Place {
        match byte {
            b'"' => Place::InString,
            b'[' | b'{' => {
                self.values += if byte == b'{' { 2 } else { 0 };
                self.open += 1;
                self.levels = self.levels.max(self.open);
                Place::BeforeItem
            }
            _ => Place::InItem,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index};
    use serde_json::Value;
    use sidelight_testkit::{any_json, seeded};

    use super::*;

    fn count(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(count).sum::<usize>(),
            Value::Object(fields) => 3 + fields.len() + fields.values().map(count).sum::<usize>(),
            _ => 1,
        }
    }

    #[test]
    fn the_deepest_readable_text_is_known() {
        let reads = |levels| serde_json::from_str::<Value>(&("[".repeat(levels) + &"]".repeat(levels))).is_ok();
        assert!(reads(READABLE_LEVELS) && !reads(READABLE_LEVELS + 1));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn fuzz_text_cut_anywhere_measures_as_its_value_does(value in any_json(), pretty: bool, cut: Index) {
            let text = if pretty { format!("{value:#}") } else { value.to_string() };
            let (first, rest) = text.as_bytes().split_at(cut.index(text.len() + 1));
            let mut size = JsonSize::of(first);
            size.add(rest);
            prop_assert_eq!((size.bytes, size.values, size.levels), (text.len(), count(&value), json_depth(&value)));
        }
    }
}
