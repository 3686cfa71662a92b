//! The tool's arguments.

use serde::Deserialize;
use serde_json::{Value, json};
use sidelight_protocol::{ChartKind, JsonObject};

use super::{
    fields::{Fields, nearest},
    telling::{quote, shown},
};

pub(super) const MOST_SERIES: usize = 20;
const LONGEST_TITLE: usize = 200;
const ARGUMENTS: [&str; 9] = ["title", "type", "data", "x", "y", "series", "stacked", "xLabel", "yLabel"];

/// What other chart libraries call the same things.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("color", "series"),
    ("group", "series"),
    ("groupBy", "series"),
    ("hue", "series"),
    ("kind", "type"),
    ("rows", "data"),
];

/// `data` comes before the names of its fields, so that a model which writes in order names what it has written.
pub(super) fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "A few words, shown above the chart."},
            "type": {"type": "string", "enum": ["bar", "line", "area", "scatter"]},
            "data": {"type": "array", "items": {"type": "object"}, "description": "The rows: flat objects with the same fields."},
            "x": {"type": "string", "description": "The name of the field for the x axis."},
            "y": {
                "anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "string"}],
                "description": "The names of the fields whose numbers are drawn. Each becomes a series.",
            },
            "series": {"type": "string", "description": "Optional. The name of a field, such as region, whose values split the rows into series."},
            "stacked": {"type": "boolean", "description": "Stacks bars or areas. Otherwise bars stand side by side."},
            "xLabel": {"type": "string"},
            "yLabel": {"type": "string", "description": "What is measured, with its unit."},
        },
        "required": ["type", "data", "x", "y"],
    })
}

/// `x`, `y` and `series` are spelled as the rows spell them.
pub(super) struct Request<'a> {
    pub kind: ChartKind,
    pub stacked: bool,
    pub title: Option<&'a str>,
    pub x_title: Option<&'a str>,
    pub y_title: Option<&'a str>,
    pub rows: Vec<&'a JsonObject>,
    pub fields: Fields<'a>,
    pub x: &'a str,
    pub y: Vec<&'a str>,
    pub series: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn read(arguments: &'a JsonObject, most_points: usize, notes: &mut Vec<String>) -> Result<Self, String> {
        refuse_unknown(arguments)?;
        let kind = arguments.get("type").unwrap_or(&Value::Null);
        let kind = ChartKind::deserialize(kind)
            .map_err(|_| format!("type is {}, and must be bar, line, area or scatter", shown(kind)))?;
        let rows = rows(arguments, most_points)?;
        let fields = Fields::of(&rows);
        let x = text(arguments, "x")?.ok_or_else(|| format!("x must name a field of data: {}", fields.listed()))?;
        let x = fields.find("x", x)?;
        let y = y_fields(arguments.get("y").unwrap_or(&Value::Null), &fields)?;
        if y.contains(&x) {
            return Err(format!("{} is in both x and y. The fields are {}", quote(x), fields.listed()));
        }
        if rows.len() * y.len() > most_points {
            return Err(too_many_points(rows.len() * y.len(), most_points));
        }
        let series = text(arguments, "series")?.map(|name| fields.find("series", name)).transpose()?;
        if let Some(series) = series.filter(|series| y.contains(series)) {
            return Err(format!("{} is in both y and series. Leave series out", quote(series)));
        }
        // A series for each bar is how other libraries ask for a colour for each. It splits nothing.
        let series = series.filter(|series| *series != x);
        let mut stacked = match arguments.get("stacked").unwrap_or(&Value::Null) {
            Value::Null => false,
            value => {
                value.as_bool().ok_or_else(|| format!("stacked is {}, and must be true or false", shown(value)))?
            }
        };
        if stacked && matches!(kind, ChartKind::Line | ChartKind::Scatter) {
            notes.push("It is not stacked: only bars and areas can be.".into());
            stacked = false;
        }
        let [title, x_title, y_title] = ["title", "xLabel", "yLabel"].map(|key| title(arguments, key));
        Ok(Self { kind, stacked, title: title?, x_title: x_title?, y_title: y_title?, rows, fields, x, y, series })
    }

    /// A row's value of a field. One that is absent is null, unless the row only spells the field differently.
    pub fn cell(&self, row: usize, field: &str) -> Result<&'a Value, String> {
        match self.rows[row].get(field) {
            Some(value) => Ok(value),
            None => match self.unused_fields(row).find(|other| self.fields.is_misspelling(other, field)) {
                Some(other) => Err(format!(
                    "data[{row}] has {} where other rows have {}. Spell it the same in every row",
                    quote(other),
                    quote(field)
                )),
                None => Ok(&Value::Null),
            },
        }
    }

    pub fn unused_fields(&self, row: usize) -> impl Iterator<Item = &'a str> {
        let names = self.rows[row].keys().map(String::as_str);
        names.filter(|name| *name != self.x && !self.y.contains(name) && Some(*name) != self.series)
    }
}

pub(super) fn too_many_points(points: usize, most: usize) -> String {
    format!("it has {points} points, and a chart can have at most {most} (limits.chart_points). Aggregate or sample it")
}

/// An argument that was ignored, such as `stack`, would give another chart than the one that was meant.
fn refuse_unknown(arguments: &JsonObject) -> Result<(), String> {
    let Some(unknown) = arguments.keys().find(|key| !ARGUMENTS.contains(&key.as_str())) else { return Ok(()) };
    let other_name = OTHER_NAMES.iter().find(|(name, _)| name == unknown).map(|(_, ours)| *ours);
    let hint = other_name.or(nearest(unknown, &ARGUMENTS)).map(|name| format!(" Did you mean {name}?"));
    let (hint, all) = (hint.unwrap_or_default(), ARGUMENTS.join(", "));
    Err(format!("there is no argument {}.{hint} The arguments are {all}", quote(unknown)))
}

/// Models fill in an argument that they do not need with an empty string.
fn text<'a>(arguments: &'a JsonObject, key: &str) -> Result<Option<&'a str>, String> {
    match arguments.get(key).unwrap_or(&Value::Null) {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.as_str()).filter(|text| !text.trim().is_empty())),
        other => Err(format!("{key} is {}, and must be a string", shown(other))),
    }
}

fn title<'a>(arguments: &'a JsonObject, key: &str) -> Result<Option<&'a str>, String> {
    match text(arguments, key)?.map(str::trim) {
        Some(title) if title.chars().count() > LONGEST_TITLE => {
            Err(format!("{key} can have at most {LONGEST_TITLE} characters"))
        }
        title => Ok(title),
    }
}

fn rows(arguments: &JsonObject, most_points: usize) -> Result<Vec<&JsonObject>, String> {
    const EXAMPLE: &str = r#"such as {"month":"Jan","sales":120}"#;
    let rows = arguments.get("data").and_then(Value::as_array).filter(|rows| !rows.is_empty());
    let rows = rows.ok_or_else(|| format!("data must be a list of at least one row, {EXAMPLE}"))?;
    if rows.len() > most_points {
        return Err(too_many_points(rows.len(), most_points));
    }
    let refuse = |index, row| format!("data[{index}] is {}, and a row must be an object, {EXAMPLE}", shown(row));
    rows.iter().enumerate().map(|(index, row)| row.as_object().ok_or_else(|| refuse(index, row))).collect()
}

fn y_fields<'a>(y: &Value, fields: &Fields<'a>) -> Result<Vec<&'a str>, String> {
    let names: Option<Vec<&str>> = match y {
        Value::String(name) if fields.find("y", name).is_ok() => Some(vec![name]),
        // Some hosts turn a list into its JSON where the schema also allows a string.
        Value::String(list) => Some(list.split(',').map(|name| name.trim_matches([' ', '[', ']', '"'])).collect()),
        Value::Array(names) => names.iter().map(Value::as_str).collect(),
        _ => None,
    };
    let names = names.filter(|names| !names.is_empty());
    let names = names.ok_or_else(|| format!("y must name one or more fields of data: {}", fields.listed()))?;
    if names.len() > MOST_SERIES {
        return Err(format!("y has {} fields, and a chart can have at most {MOST_SERIES} series", names.len()));
    }
    let mut found = Vec::new();
    for name in names {
        let field = fields.find("y", name)?;
        if !found.contains(&field) {
            found.push(field);
        }
    }
    Ok(found)
}
