//! A page's characters as lines of text, in which a table's cells keep their columns.

use pdf_extract::{MediaBox, OutputDev, OutputError, Transform};
use unicode_normalization::UnicodeNormalization;

/// In points.
const COLUMN_WIDTH: f64 = 5.0;
const MOST_COLUMNS: f64 = 300.0;

/// The pieces of one line that stand apart, each with its place along the line.
type Line = Vec<(f64, String)>;

#[derive(Default)]
pub(super) struct Layout {
    lines: Vec<Line>,
    /// Where the last character ended: along its line, and across it.
    end: (f64, f64),
}

impl Layout {
    pub fn text(&self) -> String {
        let line = |pieces: &Line| {
            let mut line = String::new();
            for (place, text) in pieces.iter().filter(|(_, text)| !text.trim().is_empty()) {
                let column =
                    if pieces.len() > 1 { (place / COLUMN_WIDTH).clamp(0.0, MOST_COLUMNS) as usize } else { 0 };
                let least = if line.is_empty() { 0 } else { 2 };
                line += &" ".repeat(column.saturating_sub(line.chars().count()).max(least));
                line += &in_reading_order(text.trim());
            }
            line
        };
        self.lines.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl OutputDev for Layout {
    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        _: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let scale = at.m11.hypot(at.m12);
        let (size, along, across) =
            (size * scale, (at.m31 * at.m11 + at.m32 * at.m12) / scale, (at.m32 * at.m11 - at.m31 * at.m12) / scale);
        let (gap, is_new_line) = ((along - self.end.0) / size, (across - self.end.1).abs() > size * 0.7);
        match self.lines.last_mut().filter(|_| !is_new_line) {
            None => self.lines.push(vec![(along, text.to_owned())]),
            Some(line) => match line.last_mut().filter(|_| gap.abs() < 1.5) {
                Some((_, piece)) => piece.extend([if gap > 0.17 && !piece.ends_with(' ') { " " } else { "" }, text]),
                None => line.push((along, text.to_owned())),
            },
        }
        self.end = (along + width * size, across);
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

/// Hebrew and Arabic are drawn from the left, and so arrive backwards. Ligatures and joined forms become letters.
fn in_reading_order(drawn: &str) -> String {
    let is_backwards = |c: &char| {
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !c.is_numeric()
    };
    let (mut chars, mut at) = (drawn.chars().collect::<Vec<_>>(), 0);
    while let Some(start) = chars[at..].iter().position(is_backwards).map(|skipped| at + skipped) {
        let run = chars[start..].iter().take_while(|c| is_backwards(c) || !c.is_alphanumeric()).count();
        at = start + chars[start..start + run].iter().rposition(is_backwards).unwrap_or(0) + 1;
        chars[start..at].reverse();
    }
    let plain = |c: char| if ('\u{fb00}'..='\u{fefc}').contains(&c) { c.nfkc().collect() } else { c.to_string() };
    chars.into_iter().filter(|c| *c != '\0').map(plain).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn right_to_left_runs_are_turned_and_ligatures_opened() {
        assert_eq!(super::in_reading_order("oﬃce םלוע םולש 12, b"), "office שלום עולם 12, b");
    }
}
