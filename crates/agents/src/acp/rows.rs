//! A call that an agent reports in patches, as one row.

use serde_json::{Value, json};
use sidelight_protocol::{CallState, CodePart, FilePart, ImagePart, JsonObject, LinkPart, RichPart};
use sidelight_threads::{OwnReport, diff};

const MOST_BLOCKS: usize = 100;
/// Each update of a running call is stored whole, so those carry only the end of its output.
const RUNNING_OUTPUT_BYTES: usize = 4 * 1024;
const OUTPUT_BYTES: usize = 1024 * 1024;

pub struct Row {
    /// The first that the agent said of it, which alone decides whose tool it is.
    pub first: Value,
    pub host_tool: Option<String>,
    /// Whether the turn has been told to expect it.
    pub is_announced: bool,
    pub is_stale: bool,
    pub refused: bool,
    report: OwnReport,
    fields: JsonObject,
    /// Made when they arrive, since a diff is costly.
    blocks: Vec<RichPart>,
    text: String,
    terminal: String,
    exit_code: Option<i64>,
}

impl Row {
    pub fn new(first: &Value, host_tool: Option<String>) -> Self {
        Self {
            first: first.clone(),
            host_tool,
            is_announced: false,
            is_stale: false,
            refused: false,
            report: OwnReport::new("", ""),
            fields: JsonObject::new(),
            blocks: Vec::new(),
            text: String::new(),
            terminal: String::new(),
            exit_code: None,
        }
    }

    /// An empty field replaces nothing: requests for permission often come with less than the call had.
    pub fn merge(&mut self, patch: &Value) {
        let is_given = |value: &&Value| ![json!(null), json!(""), json!({}), json!([])].contains(*value);
        for key in ["title", "kind", "status", "locations", "rawInput", "rawOutput"] {
            self.fields.extend(Some(&patch[key]).filter(is_given).map(|value| (key.to_owned(), value.clone())));
        }
        if let Some(content) = patch["content"].as_array().filter(|content| !content.is_empty()) {
            let blocks: Vec<RichPart> = content.iter().filter_map(block).take(MOST_BLOCKS).collect();
            let texts: Vec<&str> = content.iter().filter_map(|item| text_of(&item["content"])).map(unfenced).collect();
            self.text = texts.join("\n");
            // Agents follow a diff with "Edit applied", which must not take its place.
            if !blocks.is_empty() {
                self.blocks = blocks;
            }
        }
        let meta = &patch["_meta"];
        self.terminal
            .extend(["terminal_output", "terminal_output_delta"].iter().filter_map(|key| meta[key]["data"].as_str()));
        if self.terminal.len() > 2 * OUTPUT_BYTES {
            self.terminal = end_of(&self.terminal, OUTPUT_BYTES);
        }
        self.exit_code = meta["terminal_exit"]["exit_code"].as_i64().or(self.exit_code);
        self.is_stale = true;
    }

    pub fn state(&self) -> CallState {
        match self.field("status").as_str() {
            Some("failed" | "completed") if self.refused => CallState::Denied,
            Some("failed") => CallState::Failed,
            Some("completed") => CallState::Done,
            // Some agents say `pending` until a call has ended, so it may be running.
            _ => CallState::Running,
        }
    }

    pub fn output(&self) -> String {
        let raw = self.field("rawOutput");
        let raw = [raw, &raw["output"], &raw["error"], &raw["error"]["message"]].into_iter().find_map(Value::as_str);
        let output = [&self.terminal, &self.text, raw.unwrap_or_default()].into_iter().find(|text| !text.is_empty());
        let output = end_of(output.unwrap_or_default(), OUTPUT_BYTES);
        match self.exit_code.filter(|code| *code != 0) {
            Some(code) => format!("{}\n[Exit code {code}]", output.trim_end()),
            None => output,
        }
    }

    pub fn report(&self) -> OwnReport {
        let mut report = self.report.clone();
        report.call.title = self.field("title").as_str().unwrap_or("Tool").to_owned();
        report.call.category = self.field("kind").as_str().unwrap_or("other").to_owned();
        report.call.content.clone_from(&self.blocks);
        if !self.blocks.iter().any(|block| matches!(block, RichPart::Diff(_))) {
            let locations = self.field("locations").as_array().into_iter().flatten();
            report.call.content.extend(locations.filter_map(location).take(MOST_BLOCKS));
        }
        report.arguments = match self.field("rawInput") {
            Value::Object(arguments) => arguments.clone(),
            Value::Null => JsonObject::new(),
            other => JsonObject::from_iter([("input".to_owned(), other.clone())]),
        };
        let output = self.output();
        if self.state().is_final() {
            report.finish(self.state(), output);
        } else if !output.is_empty() {
            let code = end_of(&output, RUNNING_OUTPUT_BYTES);
            report.call.content.push(RichPart::Code(CodePart { code, language: None, path: None }));
        }
        report
    }

    /// With all of its text, which may be what the person is asked to judge, such as a plan.
    pub fn report_to_judge(&self) -> OwnReport {
        let mut report = self.report();
        report.call.content.retain(|part| !matches!(part, RichPart::Code(_)));
        if !self.text.is_empty() {
            report.call.content.push(match report.call.category.as_str() {
                "switch_mode" => RichPart::Text { text: self.text.clone() },
                _ => RichPart::Code(CodePart { code: self.text.clone(), language: None, path: None }),
            });
        }
        report
    }

    fn field(&self, key: &str) -> &Value {
        self.fields.get(key).unwrap_or(&Value::Null)
    }
}

pub fn text_of(content: &Value) -> Option<&str> {
    content["text"].as_str().or(content["resource"]["text"].as_str())
}

/// A content block that is not text.
pub fn part_of(content: &Value) -> Option<RichPart> {
    let text = |key: &str| content[key].as_str();
    match text("type")? {
        "image" if text("mimeType")?.starts_with("image/") => {
            let url = format!("data:{};base64,{}", text("mimeType")?, text("data")?);
            Some(RichPart::Image(ImagePart { url, alt: "An image from the agent".into() }))
        }
        "resource_link"
            if ["http://", "https://"].iter().any(|start| text("uri").is_some_and(|uri| uri.starts_with(start))) =>
        {
            Some(RichPart::Link(LinkPart { url: text("uri")?.into(), title: text("name").unwrap_or_default().into() }))
        }
        "resource_link" => {
            Some(RichPart::File(FilePart { path: text("uri")?.trim_start_matches("file://").into(), lines: None }))
        }
        _ => None,
    }
}

fn block(item: &Value) -> Option<RichPart> {
    let text = |key: &str| item[key].as_str().unwrap_or_default();
    match text("type") {
        "diff" => Some(diff(text("path"), text("oldText"), text("newText"))),
        _ => part_of(&item["content"]),
    }
}

fn location(listed: &Value) -> Option<RichPart> {
    Some(RichPart::File(FilePart {
        path: listed["path"].as_str()?.into(),
        lines: listed["line"].as_u64().map(|line| vec![line]),
    }))
}

/// Output is shown as it is, so a Markdown fence around all of it would be noise.
fn unfenced(text: &str) -> &str {
    let inside = || {
        let (opening, rest) = text.trim().split_once('\n')?;
        let (inside, closing) = rest.rsplit_once('\n')?;
        let is_fence = closing.len() >= 3 && closing.bytes().all(|byte| byte == b'`') && opening.starts_with(closing);
        (is_fence && !inside.lines().any(|line| line == closing)).then_some(inside)
    };
    inside().unwrap_or(text)
}

fn end_of(text: &str, bytes: usize) -> String {
    match text.ceil_char_boundary(text.len().saturating_sub(bytes)) {
        0 => text.to_owned(),
        start => format!("…{}", &text[start..]),
    }
}
