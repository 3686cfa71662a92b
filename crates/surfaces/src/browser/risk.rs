//! Whether words speak of sending, buying, deleting or the like. The extension judges the element by the same list.

use std::sync::LazyLock;

use serde::Deserialize;
use sidelight_protocol::{BrowserStep, Risk, StepTarget};

#[derive(Deserialize)]
struct List {
    words: Vec<String>,
    fragments: Vec<String>,
}

static NEEDLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let list = include_str!("../../../../web/extension/src/riskyWords.json");
    let List { words, fragments } = serde_json::from_str(list).expect("a test reads this list");
    words.iter().map(|word| format!(" {word} ")).chain(fragments).collect()
});

fn sounds_risky(text: &str) -> bool {
    let (mut plain, mut after_lower_case) = (String::from(" "), false);
    for letter in text.chars() {
        let is_gap = letter.is_whitespace() || (letter.is_ascii() && !letter.is_ascii_alphanumeric());
        if (is_gap || (after_lower_case && letter.is_uppercase())) && !plain.ends_with(' ') {
            plain.push(' ');
        }
        plain.extend(letter.to_lowercase().filter(|_| !is_gap));
        after_lower_case = letter.is_lowercase();
    }
    plain.push(' ');
    NEEDLES.iter().any(|needle| plain.contains(needle))
}

/// Whether it sets something off, as typing does not.
fn triggers(step: &BrowserStep) -> bool {
    match step {
        BrowserStep::Click { .. } => true,
        BrowserStep::PressKey { key, .. } => {
            let key = key.to_ascii_lowercase();
            ["enter", "return", "space", " "].iter().any(|name| key.ends_with(name))
        }
        _ => false,
    }
}

/// The summary speaks of the whole task. It counts against the last step that sets something off, so that "fill in the
/// form and send it" asks once.
pub(super) fn of_step(summary: &str, steps: &[BrowserStep], index: usize, target: &StepTarget) -> Option<Risk> {
    let step = &steps[index];
    let is_last_trigger = steps.iter().rposition(triggers) == Some(index);
    let own_words = match step {
        BrowserStep::Click { at, label } => vec![at.selector.as_deref(), label.as_deref()],
        BrowserStep::PressKey { at, .. } if triggers(step) => vec![at.selector.as_deref()],
        BrowserStep::CallPageTool { .. } | BrowserStep::AnswerDialog { accept: true, .. } => {
            return Some(Risk::PageAction);
        }
        _ => Vec::new(),
    };
    let mut intent = own_words.into_iter().flatten().chain(is_last_trigger.then_some(summary));
    target.risk.or_else(|| intent.any(sounds_risky).then_some(Risk::Intent))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn words_count_whole_and_in_any_language() {
        for text in ["Pay now", "#btnSendMail", ".place-order", "DELETED", "Jetzt kaufen", "Удалить", "注文を確定する"]
        {
            assert!(sounds_risky(text), "{text}");
        }
        for text in ["Show the payroll", "border", "View orders", "display", "Open the postcode field", ""] {
            assert!(!sounds_risky(text), "{text}");
        }
    }

    #[test]
    fn a_summary_counts_against_the_last_click_alone() {
        let steps: Vec<BrowserStep> = serde_json::from_value(json!([
            {"type": "click", "selector": "#new"},
            {"type": "click", "ref": "e1", "label": "Remove the draft"},
            {"type": "fill_field", "selector": "#confirm-email", "value": "x"},
            {"type": "press_key", "key": "Control+Enter"},
            {"type": "press_key", "key": "Tab"},
            {"type": "call_page_tool", "name": "look"},
        ]))
        .unwrap();
        let target = json!({"origin": "", "url": "", "element": "", "binding": ""});
        let target = serde_json::from_value(target).unwrap();
        let risks: Vec<_> = (0..6).map(|index| of_step("Write and send it", &steps, index, &target)).collect();
        assert_eq!(risks, [None, Some(Risk::Intent), None, Some(Risk::Intent), None, Some(Risk::PageAction)]);
    }
}
