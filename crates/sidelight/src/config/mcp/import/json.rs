//! JSON with comments and trailing commas.

use std::collections::HashSet;

use jsonc_parser::{
    CollectOptions, ParseOptions, ast,
    errors::{ParseError, ParseErrorKind},
    parse_to_ast,
};
use serde_json::Value;

use super::{Reading, layout::TOP_KEYS};
use crate::config::source::odd_character;

/// Also returns each key about servers that a later one of the same name hides, and its line.
pub(super) fn parse(text: &str) -> Reading<(Value, Vec<(String, usize)>)> {
    // Each of these would turn a slip, such as "C:\new\data", into some other value.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| describe(&error, text))?;
    let root = parsed.value.ok_or("it is empty")?;
    let mut hidden = Vec::new();
    find_hidden(&root, false, &mut hidden);
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let with_line = |(key, offset)| (key, 1 + line_ends.partition_point(|end| *end < offset));
    Ok((root.into(), hidden.into_iter().map(with_line).collect()))
}

fn describe(error: &ParseError, text: &str) -> String {
    let (line, start) = (error.line_display(), error.range().start);
    let source = text.split('\n').nth(line - 1).unwrap_or_default();
    let advice = match error.kind() {
        ParseErrorKind::String(_) if source.contains('\\') => Some(" (write each \\ of a path as \\\\)".to_owned()),
        ParseErrorKind::UnexpectedColon | ParseErrorKind::MultipleRootJsonValues => {
            Some(" (the whole file goes between one { and its })".to_owned())
        }
        _ => odd_character(text.get(start..).and_then(|rest| rest.lines().next()).unwrap_or(source)),
    };
    let column = error.column_display();
    format!("it is not JSON: line {line}, column {column}: {}{}", error.kind(), advice.unwrap_or_default())
}

fn find_hidden(value: &ast::Value, is_about_servers: bool, hidden: &mut Vec<(String, usize)>) {
    let Some(object) = value.as_object() else { return };
    let mut later = HashSet::new();
    for property in object.properties.iter().rev() {
        let key = property.name.as_str();
        let is_about_servers = is_about_servers || TOP_KEYS.contains(&key);
        if later.insert(key) {
            find_hidden(&property.value, is_about_servers, hidden);
        } else if is_about_servers {
            hidden.push((key.to_owned(), property.range.start));
        }
    }
}
