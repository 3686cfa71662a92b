//! Reading a call's arguments into steps, and what a model is told of the language.

use serde::Deserialize;
use serde_json::{Value, json};
use sidelight_protocol::{BrowserStep, JsonObject, Limits, Locator};
use sidelight_threads::clip;

/// Small enough for an approval to show whole.
const LONGEST_STEP: usize = 20_000;
const SUMMARY_CHARS: usize = 300;

pub(super) const DESCRIPTION: &str = "Uses the user's own browser, where they are signed in. Steps work in the tab that you \
    opened or focused last, or else the one that the user was in. [el] is ref (from outline or find) or selector (CSS).\n\
    Read: outline {[el]?, page?} lists the page with refs, so start there; find {text}; extract {[el], label?}; \
    summarize_visible_text {filter?, page?}; read_dom {[el], page?}; screenshot; list_tabs; list_page_tools.\n\
    Move: open_tab {url}; navigate {url}; focus_tab {host or tabId}; scroll {direction, pixels?, [el]?}; \
    wait {[el], text or ms}.\n\
    Change, which may ask the user: click {[el]}; fill_field {[el], value}; select {[el], value}; \
    press_key {key, [el]?}; close_tab {tabId?}; call_page_tool {name, arguments}; answer_dialog {accept, value?}.\n\
    sequence {steps} runs several in order, and stops at the first that fails.";

const TYPES: [&str; 20] = [
    "outline",
    "find",
    "extract",
    "summarize_visible_text",
    "read_dom",
    "screenshot",
    "list_tabs",
    "list_page_tools",
    "open_tab",
    "navigate",
    "focus_tab",
    "scroll",
    "wait",
    "click",
    "fill_field",
    "select",
    "press_key",
    "close_tab",
    "call_page_tool",
    "answer_dialog",
];

/// Flat, because several vendors take no `oneOf`. [`Task::read`] holds each type to its own fields.
pub(super) fn schema() -> Value {
    let (text, whole) = (json!({"type": "string"}), json!({"type": "integer"}));
    let types = [&TYPES[..], &["sequence"]].concat();
    let open = json!({"type": "object", "additionalProperties": true});
    let step =
        json!({"type": "object", "properties": {"type": text}, "required": ["type"], "additionalProperties": true});
    let action = json!({
        "type": {"type": "string", "enum": types},
        "steps": {"type": "array", "items": step},
        "ref": text, "selector": text, "url": text, "text": text, "value": text, "key": text, "label": text,
        "host": text, "name": text, "arguments": open, "accept": {"type": "boolean"},
        "page": whole, "tabId": whole, "pixels": whole, "ms": whole,
        "direction": {"type": "string", "enum": ["up", "down"]},
        "filter": {"type": "string", "enum": ["all", "no_nav", "no_ads"]},
    });
    json!({
        "type": "object",
        "properties": {
            "actionSummary": {"type": "string", "description": "What this does, in a sentence for the user."},
            "action": {"type": "object", "properties": action, "required": ["type"]},
        },
        "required": ["actionSummary", "action"],
    })
}

#[derive(Debug)]
pub(super) struct Task {
    /// Whole, so that no risky word is lost.
    pub summary: String,
    pub steps: Vec<BrowserStep>,
}

impl Task {
    pub fn read(arguments: &JsonObject, limits: &Limits) -> Result<Self, String> {
        let summary = arguments.get("actionSummary").and_then(Value::as_str).map(str::trim);
        let summary = summary.filter(|text| !text.is_empty()).ok_or("actionSummary is empty")?.to_owned();
        let action = arguments.get("action").unwrap_or(&Value::Null);
        if action["type"] != "sequence" {
            return Ok(Self { summary, steps: vec![read_step(action, limits)?] });
        }
        let steps = action["steps"].as_array().filter(|steps| !steps.is_empty()).ok_or("a sequence needs steps")?;
        if steps.len() > limits.browser_steps {
            return Err(format!("a sequence can have {} steps at most (limits.browser_steps)", limits.browser_steps));
        }
        let read = |(index, step)| read_step(step, limits).map_err(|why| format!("step {}: {why}", index + 1));
        Ok(Self { summary, steps: steps.iter().enumerate().map(read).collect::<Result<_, _>>()? })
    }

    pub fn short_summary(&self) -> String {
        one_line(&self.summary, SUMMARY_CHARS)
    }
}

fn read_step(written: &Value, limits: &Limits) -> Result<BrowserStep, String> {
    let mut fields = written.as_object().ok_or("a step is an object")?.clone();
    let kind = written["type"].as_str().unwrap_or_default();
    if kind == "sequence" {
        return Err("a sequence cannot hold another".into());
    } else if !TYPES.contains(&kind) {
        return Err(format!("its type must be one of {}", TYPES.join(", ")));
    } else if written.to_string().chars().count() > LONGEST_STEP {
        return Err(format!("a step can have {LONGEST_STEP} characters at most"));
    }
    // Some models fill in every field of the schema.
    fields.retain(|key, value| !value.is_null() && (key == "value" || *value != "") && *value != 0);
    let has_fields = fields.keys().any(|key| !["type", "tier", "label"].contains(&key.as_str()));
    let step = BrowserStep::deserialize(&Value::Object(fields));
    let step = step.map_err(|error| format!("{kind}: {}", clip(&error.to_string(), 200)))?;
    let named = locator(&step).map_or(0, |at| at.selector.iter().chain(&at.reference).count());
    let fault = match &step {
        _ if named > 1 => "takes ref or selector, not both",
        BrowserStep::Extract { .. }
        | BrowserStep::ReadDom { .. }
        | BrowserStep::Click { .. }
        | BrowserStep::FillField { .. }
        | BrowserStep::Select { .. }
            if named == 0 =>
        {
            "needs ref or selector"
        }
        BrowserStep::FocusTab { host, tab_id } if host.is_some() == tab_id.is_some() => "needs either host or tabId",
        // It would otherwise close the working tab, which may not be the one that was meant.
        BrowserStep::CloseTab { tab_id: None } if has_fields => "takes only tabId",
        BrowserStep::Wait { text: None, ms: None, .. } if named == 0 => "needs ref, selector, text or ms",
        BrowserStep::Wait { ms: Some(ms), .. } if u64::from(*ms) >= limits.browser_step_seconds * 1000 => {
            return Err(format!(
                "wait must be under {} seconds (limits.browser_step_seconds)",
                limits.browser_step_seconds
            ));
        }
        _ => return Ok(step),
    };
    Err(format!("{kind} {fault}"))
}

fn locator(step: &BrowserStep) -> Option<&Locator> {
    use BrowserStep::{Click, Extract, FillField, Outline, PressKey, ReadDom, Scroll, Select, Wait};
    match step {
        Extract { at, .. }
        | ReadDom { at, .. }
        | Outline { at, .. }
        | Scroll { at, .. }
        | Wait { at, .. }
        | Click { at, .. }
        | FillField { at, .. }
        | Select { at, .. }
        | PressKey { at, .. } => Some(at),
        _ => None,
    }
}

/// As the step is written.
pub(super) fn fields(step: &BrowserStep) -> JsonObject {
    json!(step).as_object().cloned().unwrap_or_default()
}

/// A few words for people. `element` is the real one, once that is known. What is typed is left out.
pub(super) fn title(step: &BrowserStep, element: Option<&str>) -> String {
    let written = locator(step).and_then(|at| at.selector.as_deref().or(at.reference.as_deref()));
    let it = element.or(written).unwrap_or("the page");
    let words = match step {
        BrowserStep::Outline { .. } => format!("Outline {it}"),
        BrowserStep::Find { text } => format!("Find “{text}”"),
        BrowserStep::Screenshot => "Take a screenshot".into(),
        BrowserStep::ListTabs => "List the tabs".into(),
        BrowserStep::ListPageTools => "List the page's tools".into(),
        BrowserStep::OpenTab { url } => format!("Open {url}"),
        BrowserStep::Navigate { url } => format!("Go to {url}"),
        BrowserStep::FocusTab { host: Some(host), .. } => format!("Switch to {host}"),
        BrowserStep::FocusTab { .. } => "Switch tabs".into(),
        BrowserStep::Scroll { .. } => format!("Scroll {it}"),
        BrowserStep::Wait { text: Some(text), .. } => format!("Wait for “{text}”"),
        BrowserStep::Wait { .. } => format!("Wait for {it}"),
        BrowserStep::Click { .. } => format!("Click {it}"),
        BrowserStep::FillField { .. } => format!("Type in {it}"),
        BrowserStep::Select { .. } => format!("Choose in {it}"),
        BrowserStep::PressKey { key, .. } => format!("Press {key} in {it}"),
        BrowserStep::CloseTab { .. } => format!("Close {}", element.unwrap_or("a tab")),
        BrowserStep::CallPageTool { name, .. } => format!("Run the page's tool {name}"),
        BrowserStep::AnswerDialog { accept, .. } => {
            format!("{} {}", if *accept { "Accept" } else { "Dismiss" }, element.unwrap_or("a dialog"))
        }
        _ => format!("Read {it}"),
    };
    one_line(&words, 300)
}

/// Without the characters that could hide or reorder what a person reads.
pub(super) fn one_line(text: &str, chars: usize) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = clip(text, chars);
    let words: Vec<&str> = shown.split(|c: char| c.is_whitespace() || c.is_control() || reorders(c)).collect();
    let line = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if shown.len() < text.len() { line + "…" } else { line }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;

    fn read(action: Value) -> Result<Task, String> {
        Task::read(json!({"actionSummary": "s", "action": action}).as_object().unwrap(), &Limits::default())
    }

    #[test]
    fn a_fault_names_its_step_and_its_cause() {
        let sequence = |step| json!({"type": "sequence", "steps": [{"type": "screenshot"}, step]});
        for (action, why) in [
            (json!({"type": "sequence", "steps": []}), "needs steps"),
            (json!({"type": "sequence", "steps": vec![json!({}); 51]}), "limits.browser_steps"),
            (sequence(json!({"type": "sequence"})), "step 2: a sequence cannot"),
            (sequence(json!({"type": "evaluate", "script": "1"})), "step 2: its type"),
            (sequence(json!({"type": "click", "selector": ""})), "step 2: click needs ref"),
            (json!({"type": "click", "selector": "a", "ref": "e1"}), "not both"),
            (json!({"type": "fill_field", "ref": "e1"}), "missing field `value`"),
            (json!({"type": "fill_field", "ref": "e1", "value": "x".repeat(20_000)}), "20000 characters"),
            (json!({"type": "scroll", "direction": "down", "pixels": -1}), "scroll: invalid"),
            (json!({"type": "focus_tab", "host": ""}), "either host or tabId"),
            (json!({"type": "close_tab", "host": "example.com"}), "only tabId"),
            (json!({"type": "wait", "ms": 30_000}), "limits.browser_step_seconds"),
        ] {
            let error = read(action).unwrap_err();
            assert!(error.contains(why), "{error}");
        }
    }

    #[test]
    fn empty_and_foreign_fields_are_dropped_and_an_empty_value_is_kept() {
        let written =
            json!({"type": "fill_field", "selector": "a", "value": "", "ref": "", "tier": "stateful", "page": 0});
        let step = fields(&read(written).unwrap().steps[0]);
        assert_eq!(json!(step), json!({"type": "fill_field", "selector": "a", "value": ""}));
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn whatever_is_accepted_reads_the_same_again_and_has_a_title_of_one_line(
            kind in select(&TYPES[..]),
            written in prop::collection::vec((
                select(&["ref", "selector", "url", "text", "value", "key", "host", "name", "ms", "direction", "accept"][..]),
                prop_oneof![any::<String>().prop_map(Value::from), any::<i16>().prop_map(Value::from), Just(json!("up")), Just(json!(true))],
            ), 0..5),
        ) {
            let action: JsonObject = written.into_iter().chain([("type", json!(kind))]).map(|(key, value)| (key.into(), value)).collect();
            if let Ok(Task { steps, .. }) = read(action.into()) {
                prop_assert_eq!(&read(json!(steps[0])).unwrap().steps, &steps);
                prop_assert!(!title(&steps[0], None).contains(char::is_control));
            }
        }

        #[test]
        fn fuzz_a_damaged_task_is_refused_briefly_or_read_whole(action in sidelight_testkit::mutated_json(vec![
            json!({"type": "sequence", "steps": [{"type": "open_tab", "url": "https://a.example"}, {"type": "click", "ref": "e1"}]}),
            json!({"type": "sequence", "steps": [{"type": "wait", "ms": 5, "text": "a"}, {"type": "close_tab", "tabId": 3}]}),
            json!({"type": "fill_field", "selector": "#a", "value": "b", "label": "c", "page": 1}),
            json!({"type": "scroll", "direction": "down", "pixels": 9, "ref": "e2", "host": "a.example"}),
            json!({"type": "call_page_tool", "name": "add", "arguments": {"a": [1]}, "accept": true}),
        ])) {
            let written = action["steps"].as_array().filter(|_| action["type"] == "sequence").map_or(1, Vec::len);
            match read(action) {
                Ok(Task { steps, .. }) => {
                    prop_assert_eq!(steps.len(), written);
                    prop_assert!(steps.iter().all(|step| !title(step, None).contains(['\n', '\0', '\u{202e}'])), "{:?}", steps);
                    prop_assert_eq!(read(json!({"type": "sequence", "steps": steps})).map(|task| task.steps), Ok(steps));
                }
                Err(why) => prop_assert!((1..400).contains(&why.chars().count()), "{}", why),
            }
        }
    }
}
