//! A TOML file whose values know their line, so that every error can name it.

use std::fmt::Display;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{KEYS, expand::expand};
use crate::Environment;

pub(super) struct Source<'a> {
    text: &'a str,
    root: DeValue<'a>,
    environment: &'a Environment,
}

pub(super) struct Node<'a> {
    source: &'a Source<'a>,
    path: Vec<&'a str>,
    offset: usize,
    value: &'a DeValue<'a>,
}

pub(crate) fn nearest<'a>(word: &str, known: &[&'a str]) -> &'a str {
    let likeness = |known: &str| strsim::jaro_winkler(&word.to_lowercase(), known);
    known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

/// A remark on the first character that a word processor or a web page may have put there.
pub(super) fn odd_character(line: &str) -> Option<String> {
    if line.trim_start().starts_with("```") {
        return Some(" (remove the ``` lines that came with the pasted text)".into());
    }
    let is_odd = |c: &char| !c.is_alphanumeric() && !c.is_ascii_graphic() && !" \t\r\u{feff}".contains(*c);
    line.chars().find(is_odd).map(|c| format!(" (the line has the character {c:?}, U+{:04X})", u32::from(c)))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, environment: &'a Environment) -> Result<Self> {
        // The parser's own rendering quotes the line, which may hold a key.
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            let hint = text.split('\n').nth(line - 1).and_then(odd_character);
            match error.span().and_then(|span| text.get(span)).filter(|_| error.message() == "duplicate key") {
                Some(key) => anyhow!("line {line}: {key} is set further up too; merge the two"),
                None => anyhow!("line {line}: {}{}", error.message(), hint.unwrap_or_default()),
            }
        })?;
        Ok(Self { text, root: DeValue::Table(table.into_inner()), environment })
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { source: self, path: Vec::new(), offset: 0, value: &self.root }
    }
}

impl<'a> Node<'a> {
    pub fn key(&self) -> &'a str {
        self.path.last().copied().unwrap_or_default()
    }

    pub fn error(&self, message: impl Display) -> anyhow::Error {
        anyhow!("line {}: {}: {message}", self.line(), self.path.join("."))
    }

    /// In the file's order.
    pub fn entries(&self) -> Result<Vec<Node<'a>>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.error(format!("write it as a section, [{}]", self.path.join("."))))?;
        let mut entries: Vec<Node> = table
            .iter()
            .map(|(key, value)| {
                let path = [&self.path[..], &[key.get_ref().as_ref()]].concat();
                Node { source: self.source, path, offset: key.span().start, value: value.get_ref() }
            })
            .collect();
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entries().ok()?.into_iter().find(|entry| entry.key() == key)
    }

    pub fn only_keys(&self, known: &[&str]) -> Result<()> {
        let Some(entry) = self.entries()?.into_iter().find(|entry| !known.contains(&entry.key())) else {
            return Ok(());
        };
        let advice = if KEYS.contains(&entry.key()) {
            "move it above the first [section]".to_owned()
        } else {
            format!("the nearest key is {}", nearest(entry.key(), known))
        };
        Err(anyhow!("line {}: unknown key {}; {advice}", entry.line(), entry.path.join(".")))
    }

    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.get(key).map(|node| node.value()).transpose()
    }

    /// With `${VAR}` expanded in every string.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_value(self.json(self.value)?).map_err(|error| self.error(error))
    }

    fn json(&self, value: &DeValue) -> Result<Value> {
        Ok(match value {
            DeValue::String(text) => expand(text, self.source.environment).map_err(|why| self.error(why))?.into(),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).map_err(|error| self.error(error))?.into()
            }
            DeValue::Float(number) => number.as_str().parse::<f64>().map_err(|error| self.error(error))?.into(),
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::Datetime(date) => date.to_string().into(),
            DeValue::Array(items) => items.iter().map(|item| self.json(item.get_ref())).collect::<Result<_>>()?,
            DeValue::Table(table) => {
                let field = |(key, value): (&toml::Spanned<toml::de::DeString>, &toml::Spanned<DeValue>)| {
                    let key = key.get_ref().to_string();
                    let json = self.get(&key).as_ref().unwrap_or(self).json(value.get_ref())?;
                    Ok((key, json))
                };
                Value::Object(table.iter().map(field).collect::<Result<_>>()?)
            }
        })
    }

    fn line(&self) -> usize {
        line_at(self.source.text, self.offset)
    }
}
