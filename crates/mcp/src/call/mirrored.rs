//! `x-mcp-header`: arguments that are copied into HTTP headers, for proxies to route by.

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::header::{HeaderMap, HeaderName};
use serde_json::Value;
use sidelight_protocol::JsonObject;

const KEYWORD: &str = "x-mcp-header";
const ENCODED: (&str, &str) = ("=?base64?", "?=");

/// Each header, and the path to its argument.
#[derive(Default)]
pub(crate) struct MirroredArguments(Vec<(HeaderName, Vec<String>)>);

impl MirroredArguments {
    /// The error completes "It was skipped: …".
    pub fn of(schema: &Value) -> Result<Self, String> {
        let mut mirrored = Self::default();
        mirrored.search(schema, Some(&[])).map_err(|why| format!("its {KEYWORD} {why}"))?;
        Ok(mirrored)
    }

    pub fn headers(&self, arguments: &JsonObject) -> HeaderMap {
        let header = |(name, path): &(HeaderName, Vec<String>)| {
            let (first, rest) = path.split_first()?;
            let text = match rest.iter().try_fold(arguments.get(first)?, |value, key| value.get(key))? {
                Value::String(text) => encode(text),
                value @ (Value::Bool(_) | Value::Number(_)) => value.to_string(),
                _ => return None,
            };
            Some((name.clone(), text.parse().ok()?))
        };
        self.0.iter().filter_map(header).collect()
    }

    /// `path` is `None` once the way here has led through anything but `properties`.
    fn search(&mut self, schema: &Value, path: Option<&[String]>) -> Result<(), &'static str> {
        schema.as_array().into_iter().flatten().try_for_each(|item| self.search(item, None))?;
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match keyword.as_str() {
                KEYWORD => self.add(value, schema, path)?,
                "const" | "default" | "enum" | "examples" => {}
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions" => {
                    for (name, inner) in value.as_object().into_iter().flatten() {
                        let path = path.filter(|_| keyword == "properties");
                        self.search(inner, path.map(|path| [path, std::slice::from_ref(name)].concat()).as_deref())?;
                    }
                }
                _ => self.search(value, None)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &Value, schema: &Value, path: Option<&[String]>) -> Result<(), &'static str> {
        let path = path.filter(|path| !path.is_empty()).ok_or("is not on a plain property")?;
        let name = name.as_str().filter(|name| !name.is_empty());
        let name = name.and_then(|name| format!("mcp-param-{name}").parse().ok()).ok_or("is not a header's name")?;
        if !matches!(schema["type"].as_str(), Some("string" | "integer" | "boolean")) {
            return Err("is not on a string, an integer or a boolean");
        }
        if self.0.iter().any(|(earlier, _)| *earlier == name) {
            return Err("gives one name to two properties");
        }
        self.0.push((name, path.to_vec()));
        Ok(())
    }
}

fn encode(text: &str) -> String {
    let (opening, closing) = ENCODED;
    let looks_encoded = text.starts_with(opening) && text.ends_with(closing);
    if !looks_encoded && text.trim() == text && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    format!("{opening}{}{closing}", BASE64_STANDARD.encode(text))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_argument_stays_text_in_its_header() {
        let field = |kind: &str, name: &str| json!({"type": kind, KEYWORD: name});
        let properties = json!({
            "a": field("string", "A"),
            "b": {"properties": {"c": field("integer", "C")}},
            "d": field("boolean", "D"),
        });
        let mirrored = MirroredArguments::of(&json!({"properties": properties})).unwrap();
        let headers = mirrored.headers(json!({"a": "x\r\ny: z", "b": {"c": 7}, "d": null}).as_object().unwrap());
        assert_eq!(headers.len(), 2);
        assert_eq!([&headers["mcp-param-a"], &headers["mcp-param-c"]], ["=?base64?eA0KeTogeg==?=", "7"]);
    }

    #[test]
    fn a_misplaced_annotation_says_what_is_wrong() {
        let text = json!({"type": "string", KEYWORD: "A"});
        for (properties, why) in [
            (json!({"a": {"type": "array", "items": text}}), "plain property"),
            (json!({"a": {"type": "string", KEYWORD: "two words"}}), "header's name"),
            (json!({"a": {"type": "number", KEYWORD: "A"}}), "an integer"),
            (json!({"a": text, "b": {"type": "string", KEYWORD: "a"}}), "two properties"),
        ] {
            let error = MirroredArguments::of(&json!({"properties": properties})).err().unwrap();
            assert!(error.contains(why), "{error}");
        }
    }
}
