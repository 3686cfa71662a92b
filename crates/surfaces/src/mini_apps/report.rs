//! What a model is told of a mini app's screen.

use serde_json::Value;
use sidelight_protocol::SurfaceReport;
use sidelight_threads::{clip, fence};

use super::AppEntry;
use crate::context::{FIELD_CHARS, describe_errors, describe_field};

pub(crate) fn describe(app: &AppEntry, report: &SurfaceReport) -> String {
    let name = &app.name;
    let title = report.title.as_deref().map(|title| format!("Title: {}", clip(title, 200)));
    let summary = Some(clip(&report.digest, FIELD_CHARS).to_owned()).filter(|summary| !summary.is_empty());
    let field = |label, value: &Option<Value>| describe_field(label, value.as_ref());
    let lines = [title, summary, field("Selected", &report.selection), field("Data", &report.data)];
    let lines: Vec<String> = lines.into_iter().flatten().collect();
    let state = if report.responsive { "shows" } else { "is not responding, and last showed" };
    let mut text = match lines.is_empty() {
        true => format!("The app \"{name}\" is open, but has not said what it shows. Say so, and do not guess."),
        false => format!("The app \"{name}\" {state}:\n{}", fence(&app.id, &lines.join("\n"))),
    };
    if !report.errors.is_empty() {
        text += &format!("\nIts errors:\n{}", describe_errors(report));
    }
    text
}
