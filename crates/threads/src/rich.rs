//! Rich parts as agents write them, checked and brought into one shape.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidelight_protocol::{DiffPart, JsonObject, RichPart, TablePart};
use similar::TextDiff;
use url::Url;

use crate::clip;

const MOST_PARTS: usize = 200;
const LARGEST_DATA_BYTES: usize = 16 * 1024;
const LONGEST_LABEL: usize = 200;
/// After this a diff is still right, but may not be the shortest.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);
const KINDS: [&str; 12] =
    ["text", "code", "file", "file_ref", "diff", "table", "tree", "progress", "image", "link", "anchor", "button"];

/// Parts to show together. `show_parts` and `_sidelight/post` take it as JSON.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Post {
    /// A later post with this id replaces this one where it stands.
    pub id: Option<String>,
    /// For where the parts cannot be drawn. If it is empty, it is made from them.
    pub text: String,
    pub parts: Vec<Value>,
    pub metadata: Option<JsonObject>,
}

impl Post {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// A [`RichPart`], or the JSON of one.
    pub fn part(mut self, part: impl Serialize) -> Self {
        self.parts.push(serde_json::to_value(part).unwrap_or_default());
        self
    }

    /// The error names the part and its fault, and has no full stop.
    pub fn read_parts(&self) -> Result<Vec<RichPart>, String> {
        if self.parts.len() > MOST_PARTS {
            return Err(format!("there can be at most {MOST_PARTS} parts"));
        }
        if self.parts.is_empty() && self.text.trim().is_empty() {
            return Err("there are no parts and no text".into());
        }
        let read = |(index, part)| read(part, &self.text).map_err(|why| format!("parts/{index}: {}", clip(&why, 300)));
        let mut parts: Vec<RichPart> = self.parts.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        // Several unknown parts may have fallen back to the one text.
        parts.dedup_by(|a, b| a == b && matches!(a, RichPart::Text { text } if *text == self.text));
        Ok(parts)
    }
}

fn read(part: &Value, fallback: &str) -> Result<RichPart, String> {
    let kind = part["kind"].as_str().ok_or("it needs a kind")?;
    if !KINDS.contains(&kind) {
        let text =
            [part["text"].as_str().unwrap_or_default(), fallback].into_iter().find(|text| !text.trim().is_empty());
        return Ok(RichPart::Text {
            text: text.ok_or(format!("the kind {kind} is unknown, and it has no text"))?.into(),
        });
    }
    if kind == "diff" {
        return read_diff(part);
    }
    let mut part = RichPart::deserialize(part).map_err(|error| error.to_string())?;
    match &mut part {
        RichPart::Table(table) => square(table)?,
        RichPart::Progress(progress) => {
            progress.message = clip(&progress.message, 1000).to_owned();
            progress.percent = progress.percent.map(|percent| percent.clamp(0.0, 100.0));
        }
        RichPart::Image(image) if image.url.starts_with("data:image/") => {}
        RichPart::Image(image) => image.url = address(&image.url, &["http", "https"], "data:image/, http or https")?,
        RichPart::Link(link) => {
            link.url = address(&link.url, &["http", "https", "mailto", "tel"], "http, https, mailto or tel")?;
        }
        RichPart::Button(button) => {
            if button.label.trim().is_empty() || [&button.label, &button.action].iter().any(|text| is_long(text)) {
                return Err(format!("it needs a label, and that and its action can have {LONGEST_LABEL} characters"));
            }
            if button.data.as_ref().is_some_and(|data| data.to_string().len() > LARGEST_DATA_BYTES) {
                return Err(format!("its data can have at most {LARGEST_DATA_BYTES} bytes"));
            }
            button.pressed = false;
        }
        _ => {}
    }
    Ok(part)
}

fn is_long(text: &str) -> bool {
    clip(text, LONGEST_LABEL).len() < text.len()
}

fn address(text: &str, schemes: &[&str], in_words: &str) -> Result<String, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| schemes.contains(&url.scheme()));
    url.map(String::from).ok_or(format!("its url must be {in_words}"))
}

/// Short rows are filled up. A long one would lose cells, so it is refused.
fn square(table: &mut TablePart) -> Result<(), String> {
    let width = table.headers.len();
    let missing: usize = table.rows.iter().map(|row| width.saturating_sub(row.len())).sum();
    if missing > 100_000 {
        return Err("its rows have far fewer cells than it has headers".into());
    }
    for (index, row) in table.rows.iter_mut().enumerate() {
        if row.len() > width {
            return Err(format!("rows/{index} has {} cells, but there are {width} headers", row.len()));
        }
        row.resize(width, Value::Null);
        for cell in row.iter_mut().filter(|cell| cell.is_array() || cell.is_object()) {
            *cell = cell.to_string().into();
        }
    }
    Ok(())
}

fn read_diff(part: &Value) -> Result<RichPart, String> {
    let text = |key: &str| part[key].as_str();
    let path = text("path").ok_or("it needs a path")?;
    match (text("patch"), text("oldText"), text("newText")) {
        (Some(patch), ..) => from_patch(path, patch).ok_or("its patch has no line that starts with @@".into()),
        (None, None, None) => Err("it needs a patch, or oldText and newText".into()),
        (None, old, new) => Ok(diff(path, old.unwrap_or_default(), new.unwrap_or_default())),
    }
}

/// The change from one text of a file to another.
pub fn diff(path: &str, old: &str, new: &str) -> RichPart {
    let lines = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(old, new);
    let patch = lines.unified_diff().missing_newline_hint(false).to_string();
    from_patch(path, &patch).unwrap_or(RichPart::Diff(DiffPart { path: path.into(), patch, added: 0, removed: 0 }))
}

fn from_patch(path: &str, patch: &str) -> Option<RichPart> {
    let hunks: Vec<&str> = patch.lines().skip_while(|line| !line.starts_with("@@")).collect();
    let count = |sign| hunks.iter().filter(|line| line.starts_with(sign)).count();
    let part = DiffPart { path: path.into(), patch: hunks.join("\n"), added: count('+'), removed: count('-') };
    (!hunks.is_empty()).then_some(RichPart::Diff(part))
}

/// One short line that says what the part is.
pub(crate) fn in_words(part: &RichPart) -> String {
    let words = match part {
        RichPart::Text { text } | RichPart::Stored { text, .. } => text.clone(),
        RichPart::Code(code) => format!("{} lines of code", code.code.lines().count()),
        RichPart::File(file) => file.path.clone(),
        RichPart::Diff(diff) => format!("{} (+{} −{})", diff.path, diff.added, diff.removed),
        RichPart::Table(table) => format!("A table of {} rows: {}", table.rows.len(), table.headers.join(", ")),
        RichPart::Tree(root) => format!("A tree: {}", root.label),
        RichPart::Progress(progress) => match progress.percent {
            Some(percent) => format!("{} ({percent:.0}%)", progress.message),
            None => progress.message.clone(),
        },
        RichPart::Image(image) => format!("An image: {}", image.alt),
        RichPart::Link(link) => format!("{} {}", link.title, link.url),
        RichPart::Button(button) => format!("[{}]", button.label),
        _ => String::new(),
    };
    clip(words.trim().trim_end_matches(':'), 500).to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(part: Value) -> Result<Value, String> {
        Post::default().part(part).read_parts().map(|parts| json!(parts[0]))
    }

    #[test]
    fn a_diff_is_the_same_from_two_texts_and_from_a_patch() {
        let patch = "diff --git a/f b/f\r\n--- a/f\r\n+++ b/f\r\n@@ -1,2 +1,2 @@\r\n a\r\n-b\r\n+++c\r\n";
        let expected =
            json!({"kind": "diff", "path": "f", "patch": "@@ -1,2 +1,2 @@\n a\n-b\n+++c", "added": 1, "removed": 1});
        assert_eq!(shown(json!({"kind": "diff", "path": "f", "patch": patch, "added": 9})), Ok(expected.clone()));
        assert_eq!(shown(json!({"kind": "diff", "path": "f", "oldText": "a\nb", "newText": "a\n++c"})), Ok(expected));
    }

    #[test]
    fn an_unknown_kind_becomes_its_text_or_else_the_posts() {
        let post = Post::new("All").part(json!({"kind": "map", "text": "Oslo"}));
        let post = post.part(json!({"kind": "stored", "handle": {"hash": "h", "bytes": 1}})).part(json!({"kind": "x"}));
        assert_eq!(post.read_parts().unwrap(), ["Oslo", "All"].map(|text| RichPart::Text { text: text.into() }));
    }

    #[test]
    fn a_short_row_is_filled_up() {
        let table = shown(json!({"kind": "table", "headers": ["a", "b"], "rows": [[[1]]]})).unwrap();
        assert_eq!(table["rows"], json!([["[1]", null]]));
    }

    #[test]
    fn a_bad_part_is_named_with_its_fault() {
        for (part, why) in [
            (json!("text"), "needs a kind"),
            (json!({"kind": "map"}), "no text"),
            (json!({"kind": "link", "url": " JavaScript:alert(1)"}), "http, https, mailto or tel"),
            (json!({"kind": "image", "url": "/api/threads"}), "data:image/"),
            (json!({"kind": "table", "headers": ["a"], "rows": [[1, 2]]}), "rows/0 has 2 cells"),
            (json!({"kind": "diff", "path": "f", "added": 1}), "needs a patch"),
            (json!({"kind": "button", "label": " "}), "needs a label"),
            (json!({"kind": "code"}), "missing field `code`"),
        ] {
            let error = shown(part).unwrap_err();
            assert!(error.starts_with("parts/0: ") && error.contains(why), "{error}");
        }
    }
}
