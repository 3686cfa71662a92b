//! Whether words speak of sending, buying, deleting or the like. The extension judges the element by the same list.

use std::sync::LazyLock;

use serde::Deserialize;
use sidelight_protocol::{BrowserStep, Risk, StepTarget};

const FIELD_ROLES: [&str; 6] = ["checkbox", "radio", "textbox", "searchbox", "combobox", "option"];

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
            let name = key.rsplit('+').next().unwrap_or_default();
            ["enter", "return", "space", " "].iter().any(|trigger| name.eq_ignore_ascii_case(trigger))
        }
        _ => false,
    }
}

/// The summary speaks of the whole task, so it counts against each step that sets something off. A click that only fills
/// in a form on the way is spared, so that "tick the box and send it" asks once.
pub(super) fn of_step(summary: &str, steps: &[BrowserStep], index: usize, target: &StepTarget) -> Option<Risk> {
    let step = &steps[index];
    let role = target.element.split(' ').next().unwrap_or_default();
    let is_on_the_way = matches!(step, BrowserStep::Click { .. })
        && FIELD_ROLES.contains(&role)
        && steps[index + 1..].iter().any(triggers);
    let own_words = match step {
        BrowserStep::Click { at, label } => vec![at.selector.as_deref(), label.as_deref()],
        BrowserStep::PressKey { at, .. } if triggers(step) => vec![at.selector.as_deref()],
        BrowserStep::CallPageTool { .. } | BrowserStep::AnswerDialog { accept: true, .. } => {
            return Some(Risk::PageAction);
        }
        _ => Vec::new(),
    };
    let mut intent = own_words.into_iter().flatten().chain((triggers(step) && !is_on_the_way).then_some(summary));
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
    fn a_summary_counts_against_all_that_sets_something_off() {
        let risks = |summary: &str, cases: serde_json::Value| {
            let cases: Vec<(BrowserStep, String, Option<Risk>)> = serde_json::from_value(cases).unwrap();
            let steps: Vec<BrowserStep> = cases.iter().map(|case| case.0.clone()).collect();
            for (index, (step, element, risk)) in cases.into_iter().enumerate() {
                let target = StepTarget { origin: "".into(), url: "".into(), element, risk: None, binding: "".into() };
                assert_eq!(of_step(summary, &steps, index, &target), risk, "{step:?}");
            }
        };
        risks(
            "Write and send it",
            json!([
                [{"type": "click", "selector": "#agree"}, "checkbox \"Agree\"", null],
                [{"type": "fill_field", "selector": "#confirm-email", "value": "x"}, "textbox", null],
                [{"type": "click", "selector": "#next"}, "button \"Continue\"", "intent"],
                [{"type": "press_key", "key": "Control+Enter"}, "textbox", "intent"],
                [{"type": "click", "selector": "#last"}, "checkbox", "intent"],
                [{"type": "press_key", "key": "Backspace"}, "textbox", null],
            ]),
        );
        risks(
            "Look around",
            json!([
                [{"type": "click", "selector": "#new"}, "button", null],
                [{"type": "click", "ref": "e1", "label": "Remove the draft"}, "button", "intent"],
                [{"type": "call_page_tool", "name": "look"}, "tool", "pageAction"],
            ]),
        );
    }
}
