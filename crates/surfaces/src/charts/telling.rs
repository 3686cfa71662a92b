//! What a model is told of a chart. It stays short however much data there is.

use serde_json::Value;
use sidelight_protocol::{Chart, ChartKind, ChartScale};
use sidelight_threads::clip;

use super::cells::short;

const QUOTED_CHARS: usize = 60;
const NOTES_TOLD: usize = 5;

pub(super) fn confirmation(chart: &Chart, notes: &[String]) -> String {
    let kind = match (chart.kind, chart.stacked) {
        (ChartKind::Bar, true) => "a stacked bar",
        (ChartKind::Bar, false) => "a bar",
        (ChartKind::Line, _) => "a line",
        (ChartKind::Area, true) => "a stacked area",
        (ChartKind::Area, false) => "an area",
        (ChartKind::Scatter, _) => "a scatter",
    };
    let values = || chart.series.iter().flat_map(|series| series.values.iter().flatten().copied());
    let points = counted(values().count(), "point");
    let [least, most] = [f64::min, f64::max].map(|pick| values().reduce(pick).map(short).unwrap_or_default());
    let names = quote_some(&chart.series.iter().map(|series| series.name.as_str()).collect::<Vec<_>>(), 6);
    let x = match chart.x.scale {
        ChartScale::Category => "labels in the order given",
        ChartScale::Number => "numbers",
        ChartScale::Time => "dates",
    };
    let [first, last] = [chart.x.labels.first(), chart.x.labels.last()].map(|label| quote(label.map_or("", |l| l)));
    let drew = format!(
        "Drew {kind} chart of {names}, with {points} from {least} to {most}. Its x axis has {x}, from {first} to {last}."
    );
    let notes = notes.iter().take(NOTES_TOLD).map(String::as_str);
    [drew.as_str()]
        .into_iter()
        .chain(notes)
        .chain(["There is no need to repeat the data."])
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn place(row: usize, field: &str) -> String {
    format!("data[{row}].{}", cut(field))
}

pub(super) fn quote(text: &str) -> String {
    Value::from(cut(text)).to_string()
}

pub(super) fn quote_some(texts: &[&str], most: usize) -> String {
    let some = texts.iter().take(most).map(|text| quote(text)).collect::<Vec<_>>().join(", ");
    if texts.len() > most { format!("{some} and {} more", texts.len() - most) } else { some }
}

pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Null => "missing".into(),
        Value::String(text) => quote(text),
        other => cut(&other.to_string()),
    }
}

fn cut(text: &str) -> String {
    match clip(text, QUOTED_CHARS) {
        start if start.len() < text.len() => format!("{start}…"),
        whole => whole.to_owned(),
    }
}
