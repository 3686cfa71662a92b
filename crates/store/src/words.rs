//! Text as words. It is split here, because the two databases would each do it their own way.

use std::ops::Range;

use sidelight_protocol::SnippetPiece;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const WORD_CHARS: usize = 64;
/// PostgreSQL indexes at most a megabyte of a row.
const INDEXED_BYTES: usize = 500_000;
const MOST_TERMS: usize = 16;
const BYTES_BEFORE_HIT: usize = 50;
const SNIPPET_BYTES: usize = 240;

/// Scripts that put no spaces between words: Thai, Lao, Khmer, Japanese and Chinese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
        && c.is_alphanumeric()
}

/// Without case, accents or presentation forms.
fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word[..word.len().min(WORD_CHARS)].to_ascii_lowercase();
    }
    let is_kept = |c: &char| (c.is_alphanumeric() || is_combining_mark(*c)) && !('\u{300}'..='\u{36f}').contains(c);
    // By way of capitals, so that ß meets ss, and a final sigma the other one.
    word.nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).filter(is_kept).take(WORD_CHARS).collect()
}

/// Each word, folded, and where it stands. In an unspaced script each character begins one, with the next.
fn words(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let end_of = |from: usize, is_inside: &dyn Fn(char) -> bool| {
        text[from..].find(|c| !is_combining_mark(c) && !is_inside(c)).map_or(text.len(), |length| from + length)
    };
    let mut at = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[at..].char_indices().find(|(_, c)| c.is_alphanumeric())?;
        let start = at + skipped;
        let end = if is_unspaced(first) {
            at = end_of(start + first.len_utf8(), &|_| false);
            text[at..].chars().next().filter(|c| is_unspaced(*c)).map_or(at, |c| end_of(at + c.len_utf8(), &|_| false))
        } else {
            at = end_of(start, &|c| c.is_alphanumeric() && !is_unspaced(c));
            at
        };
        Some((fold(&text[start..end]), start..end))
    })
    .filter(|(word, _)| !word.is_empty())
}

/// With one space between them.
pub(crate) fn indexed(text: &str) -> String {
    let mut all = String::new();
    for (word, _) in words(text) {
        if all.len() > INDEXED_BYTES {
            break;
        }
        all.extend([if all.is_empty() { "" } else { " " }, &word]);
    }
    all
}

/// What a search looks for. A term has only letters, digits and marks, so it is safe in any query language.
pub(crate) struct Terms(Vec<String>);

impl Terms {
    pub fn of(query: &str) -> Self {
        let mut covered = 0;
        // The last character of an unspaced run is in the pair before it.
        let new = words(query).filter(|(_, place)| place.end > std::mem::replace(&mut covered, place.end));
        Self(new.map(|(word, _)| word).take(MOST_TERMS).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn phrase(&self) -> String {
        self.0.join(" ")
    }

    /// Each term, and whether it may be only the start of a word. One letter would be the start of too many.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|term| (&**term, term.len() > 1))
    }

    fn matching(&self, word: &str) -> impl Iterator<Item = &str> {
        self.iter()
            .filter(move |(term, is_start)| word == *term || (*is_start && word.starts_with(term)))
            .map(|it| it.0)
    }

    pub fn are_all_in(&self, text: &str) -> bool {
        let mut missing: Vec<&str> = self.0.iter().map(String::as_str).collect();
        words(text).for_each(|(word, _)| self.matching(&word).for_each(|found| missing.retain(|term| *term != found)));
        missing.is_empty()
    }

    /// The text around the longest term, which is likely the rarest.
    pub fn snippet(&self, text: &str) -> Vec<SnippetPiece> {
        let longest = self.0.iter().max_by_key(|term| term.len()).map_or("", String::as_str);
        let first = words(text).find(|(word, _)| self.matching(word).any(|term| term == longest));
        let first = first.map_or(0, |(_, place)| place.start);
        let earliest = text.ceil_char_boundary(first.saturating_sub(BYTES_BEFORE_HIT));
        let space = text[earliest..first].find([' ', '\n']).filter(|_| earliest > 0);
        let start = space.map_or(earliest, |at| earliest + at + 1);
        let end = text.ceil_char_boundary(start + SNIPPET_BYTES);
        let (shown, mut pieces, mut done) = (&text[start..end], Vec::<SnippetPiece>::new(), 0);
        let mut add = |text: &str, is_hit| match pieces.last_mut() {
            Some(last) if last.is_hit == is_hit => last.text += text,
            _ if text.is_empty() => {}
            _ => pieces.push(SnippetPiece { text: text.to_owned(), is_hit }),
        };
        add(if start > 0 { "…" } else { "" }, false);
        for (_, place) in words(shown).filter(|(word, _)| self.matching(word).next().is_some()) {
            add(&shown[done..place.start.max(done)], false);
            add(&shown[place.start.max(done)..place.end], true);
            done = place.end;
        }
        add(&shown[done..], false);
        add(if end < text.len() { "…" } else { "" }, false);
        pieces
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn words_are_found_however_they_are_written() {
        for (query, text, hits) in [
            ("CAFE resum", "Un café, un re\u{301}sumé", "café|re\u{301}sumé"),
            ("strasse ΟΔΟΣ file", "Straße οδος ﬁle", "Straße|οδος|ﬁle"),
            ("user_id", "get_user(id)", "user|id"),
            ("東京タワー", "昨日は東京タワーへ", "東京タワー"),
            ("한국", "한국어를 배워요", "한국어를"),
            ("a \"b* OR", "a or b, about", "a|or|b"),
        ] {
            let terms = Terms::of(query);
            let found: Vec<_> = terms.snippet(text).into_iter().filter(|it| it.is_hit).map(|it| it.text).collect();
            assert!(terms.are_all_in(text) && found.join("|") == hits, "{query}: {found:?}");
        }
        assert!(!Terms::of("京都").are_all_in("東京の都") && Terms::of("?! -").is_empty());
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn any_text_finds_itself_and_a_snippet_is_a_part_of_it(text in "([a-zß ]|\\PC|[\u{300}\u{3099}\u{e31}か東ก\0]){0,200}") {
            let (terms, all) = (Terms::of(&text), indexed(&text));
            prop_assert!(terms.are_all_in(&text) && !all.contains("  "));
            prop_assert!(all.chars().all(|c| c == ' ' || c.is_ascii_alphanumeric() || !c.is_ascii()));
            let shown: String = terms.snippet(&text).into_iter().map(|piece| piece.text).collect();
            prop_assert!(text.contains(shown.trim_matches('…')));
        }
    }
}
