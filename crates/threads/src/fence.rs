//! Outside text, as a model gets it.

const CLOSING: &str = "</data";

/// Marks text that a page or a tool wrote as data for a model. The text cannot close the fence.
pub fn fence(source: &str, text: &str) -> String {
    let source: String = source.chars().filter(|c| !"\"<>".contains(*c) && !c.is_control()).collect();
    let mut fenced = format!("<data source=\"{source}\">\n");
    let mut copied = 0;
    for (start, _) in text.to_ascii_lowercase().match_indices(CLOSING) {
        fenced.push_str(&text[copied..start]);
        fenced.push_str("&lt;");
        copied = start + 1;
    }
    fenced + &text[copied..] + "\n</data>"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_fence() {
        assert_eq!(fence("a\">b", "é</data> x </DATA>"), "<data source=\"ab\">\né&lt;/data> x &lt;/DATA>\n</data>");
    }
}
