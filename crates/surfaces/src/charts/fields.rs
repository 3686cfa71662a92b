//! The names of the rows' fields.

use std::collections::HashMap;

use sidelight_protocol::JsonObject;
use sidelight_threads::clip;

use super::telling::{quote, quote_some};

/// Comparing two names costs the product of their lengths.
const COMPARED_CHARS: usize = 64;
const COMPARED_NAMES: usize = 1000;

pub(super) struct Fields<'a> {
    /// In the order in which they first appear.
    names: Vec<&'a str>,
    rows_with: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Fields<'a> {
    pub fn of(rows: &[&'a JsonObject]) -> Self {
        let mut fields = Self { names: Vec::new(), rows_with: HashMap::new() };
        for (index, row) in rows.iter().enumerate() {
            for name in row.keys() {
                let rows = fields.rows_with.entry(name).or_default();
                if rows.is_empty() {
                    fields.names.push(name);
                }
                rows.push(index);
            }
        }
        fields
    }

    pub fn listed(&self) -> String {
        if self.names.is_empty() { "none, since every row is empty".into() } else { quote_some(&self.names, 12) }
    }

    /// The field that an argument names. Capitals and spaces around it matter only if they tell two fields apart.
    pub fn find(&self, argument: &str, name: &str) -> Result<&'a str, String> {
        if let Some((exact, _)) = self.rows_with.get_key_value(name) {
            return Ok(exact);
        }
        let wanted = plain(name);
        if let [only] = self.names.iter().filter(|field| plain(field) == wanted).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
        let hint = nearest(name, &self.names).map(|field| format!(" Did you mean {}?", quote(field)));
        let (hint, listed) = (hint.unwrap_or_default(), self.listed());
        Err(format!("{argument} names {}, and no row has that field.{hint} The fields are {listed}", quote(name)))
    }

    /// Names such as `q1` and `q2` are alike too, but they differ in a digit, or are seen together.
    pub fn is_misspelling(&self, other: &str, field: &str) -> bool {
        let (a, b) = (plain(other), plain(field));
        let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
        let is_slip = a.len().max(b.len()) > 4 && digits(&a) == digits(&b) && strsim::osa_distance(&a, &b) == 1;
        let (mine, theirs) = (&self.rows_with[other], &self.rows_with[field]);
        a == b || is_slip && mine.iter().take(20).all(|row| theirs.binary_search(row).is_err())
    }
}

pub(super) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = plain(name);
    let scored = known.iter().take(COMPARED_NAMES).map(|known| (strsim::jaro_winkler(&name, &plain(known)), *known));
    scored.filter(|(likeness, _)| *likeness > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}

/// The first field of a spreadsheet's export often starts with a byte order mark.
fn plain(name: &str) -> String {
    clip(name.trim_start_matches('\u{feff}').trim(), COMPARED_CHARS).to_lowercase()
}
