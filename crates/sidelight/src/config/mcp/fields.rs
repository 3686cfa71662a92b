//! The values of a server's settings, whichever file they are in. No error quotes one, since any may be a secret.

use std::collections::BTreeMap;

use axum::http::{HeaderName, HeaderValue};
use serde_json::Value;
use url::Url;

use crate::config::paths::Paths;

pub(super) type Reading<T> = Result<T, String>;

pub(super) fn text(value: &Value) -> Reading<String> {
    Ok(value.as_str().ok_or("write it as text in quotes")?.to_owned())
}

pub(super) fn flag(value: &Value) -> Reading<bool> {
    Ok(value.as_bool().ok_or("write true or false, without quotes")?)
}

/// People leave the quotes off a port or a switch.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) => Some(value.to_string()),
        // A fraction would not come back as it was written: 3.10 is 3.1.
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

pub(super) fn words(value: &Value) -> Reading<Vec<String>> {
    let words = value.as_array().and_then(|items| items.iter().map(word).collect());
    Ok(words.ok_or("write a list with each item in quotes, such as [\"-y\", \"name\"]")?)
}

/// A list, or one text with spaces between them.
pub(super) fn scopes(value: &Value) -> Reading<Vec<String>> {
    let list = text(value).map(|text| vec![text]).or_else(|_| words(value))?;
    Ok(list.iter().flat_map(|text| text.split_whitespace()).map(str::to_owned).collect())
}

/// A null is left out.
pub(super) fn table(value: &Value) -> Reading<BTreeMap<String, String>> {
    let fields = value.as_object().ok_or("write names and their values, between { and }")?;
    let field = |(name, value): (&String, &Value)| {
        Ok((name.clone(), word(value).ok_or_else(|| format!("write the value of {} in quotes", first_word(name)))?))
    };
    fields.iter().filter(|(_, value)| !value.is_null()).map(field).collect()
}

/// A whole `NAME=secret` is sometimes pasted as the name.
fn first_word(name: &str) -> &str {
    name.trim().split(['=', ':', ' ', '\0']).next().unwrap_or_default()
}

pub(super) fn program(text: &str, paths: Paths) -> Reading<String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("it is empty".into());
    }
    let program = paths.program(text)?;
    if text.contains(char::is_whitespace) && !std::path::Path::new(&program).is_file() {
        return Err("it has a space, and is no file; write the program alone, and its arguments in args".into());
    }
    Ok(program)
}

pub(super) fn variables(variables: BTreeMap<String, String>) -> Reading<BTreeMap<String, String>> {
    let is_odd = |c: char| c == '=' || c.is_whitespace() || c.is_control();
    match variables.keys().find(|name| name.is_empty() || name.contains(is_odd)) {
        Some(name) => Err(format!("the name that starts \"{}\" is empty, or has a space or an =", first_word(name))),
        None => Ok(variables),
    }
}

pub(super) fn url(text: &str) -> Reading<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("write an address that starts with https:// or http://")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("it cannot hold a user name or a password; use an Authorization header".into());
    }
    Ok(url)
}

pub(super) fn headers(headers: BTreeMap<String, String>) -> Reading<BTreeMap<String, String>> {
    let header = |(name, value): (&String, &String)| {
        let shown = first_word(name);
        HeaderName::try_from(name).map_err(|_| format!("the name that starts \"{shown}\" is not a header's name"))?;
        if !HeaderValue::try_from(value.trim()).is_ok_and(|value| value.to_str().is_ok()) {
            return Err(format!("the value of {shown} has a line break or a character outside ASCII"));
        }
        Ok((name.clone(), value.trim().to_owned()))
    };
    headers.iter().map(header).collect()
}
