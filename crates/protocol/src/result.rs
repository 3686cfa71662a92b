//! A tool's result, in the shape of MCP's `CallToolResult`.

use serde::Deserialize;
use serde_json::Value;

use crate::JsonObject;

wire! {
    #[non_exhaustive]
    pub struct ToolResult {
        /// What the model gets.
        pub content: Vec<Content>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub structured_content: Option<Value>,
        pub is_error: bool,
        /// For the tool's app alone.
        #[serde(rename = "_meta", default, skip_serializing_if = "Option::is_none")]
        pub meta: Option<Value>,
    }

    /// It has `text`, or `blob` in base64.
    pub struct ResourceContents {
        pub uri: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub mime_type: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub blob: Option<String>,
    }
}

wire_enum! {
    /// A block keeps any other field that its tool gave it, and may be of a type that is not listed here.
    #[serde(tag = "type")]
    #[non_exhaustive]
    pub enum Content {
        Text { text: String },
        /// `data` is base64.
        #[serde(rename_all = "camelCase")]
        Image { mime_type: String, data: String },
        #[serde(rename_all = "camelCase")]
        Audio { mime_type: String, data: String },
        Resource { resource: ResourceContents },
        #[serde(rename = "resource_link")]
        ResourceLink { uri: String, name: String },
        /// A block that would lose something as one of the others.
        #[serde(untagged)]
        #[ts(skip)]
        Verbatim(Value),
    }
}

impl Content {
    pub fn from_mcp(block: Value) -> Self {
        match Self::deserialize(&block) {
            Ok(known) if serde_json::to_value(&known).is_ok_and(|written| written == block) => known,
            _ => Self::Verbatim(block),
        }
    }

    /// Without the fields that only an app reads.
    pub fn plain(self) -> Self {
        match self {
            Self::Verbatim(block) => Self::deserialize(&block).unwrap_or(Self::Verbatim(block)),
            known => known,
        }
    }

    /// The block in words. An image has none, since a model sees it.
    fn words(&self) -> Option<String> {
        Some(match self {
            Self::Text { text } => text.clone(),
            Self::Image { .. } => return None,
            Self::Audio { mime_type, .. } => format!("[Audio ({mime_type}), which only the user can hear]"),
            Self::Resource { resource: ResourceContents { uri, text: Some(text), .. } } => format!("[{uri}]\n{text}"),
            Self::Resource { resource } => format!("[The file {}, which is not text]", resource.uri),
            Self::ResourceLink { uri, name } => format!("[A link to the resource {name}: {uri}]"),
            Self::Verbatim(_) => match self.clone().plain() {
                Self::Verbatim(_) => "[Content of an unknown kind]".to_owned(),
                known => return known.words(),
            },
        })
    }
}

impl ToolResult {
    pub fn new(content: Vec<Content>, is_error: bool) -> Self {
        Self { content, structured_content: None, is_error, meta: None }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(vec![Content::Text { text: text.into() }], false)
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }

    /// Takes whatever a server or an app returned, and drops nothing that an app could need.
    pub fn from_mcp(mut result: JsonObject) -> Self {
        let mut take = |key: &str| result.remove(key).filter(|value| !value.is_null());
        let content = match take("content") {
            Some(Value::Array(blocks)) => blocks.into_iter().map(Content::from_mcp).collect(),
            Some(Value::String(text)) => vec![Content::Text { text }],
            block => block.into_iter().map(Content::from_mcp).collect(),
        };
        Self {
            content,
            structured_content: take("structuredContent"),
            is_error: take("isError") == Some(Value::Bool(true)),
            meta: take("_meta"),
        }
    }

    /// The content in words, one block to a line. Only a result with no content is told by its `structuredContent`.
    pub fn joined_text(&self) -> String {
        match &self.structured_content {
            Some(structured) if self.content.is_empty() => structured.to_string(),
            _ => self.content.iter().filter_map(Content::words).collect::<Vec<_>>().join("\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(result: &Value) -> ToolResult {
        ToolResult::from_mcp(result.as_object().unwrap().clone())
    }

    #[test]
    fn a_result_is_stored_whole_and_reads_the_same_afterwards() {
        let sent = json!({
            "content": [
                {"type": "text", "text": "one", "annotations": {"priority": 1}},
                {"type": "image", "mimeType": "image/png", "data": "AA==", "_meta": {"a": 1}},
                {"type": "resource_link", "uri": "file:///a", "name": "a", "size": 3},
                {"type": "resource", "resource": {"uri": "file:///b", "text": "two"}},
                {"type": "hologram"},
            ],
            "structuredContent": [1],
            "isError": false,
            "_meta": {"for": "the app"},
        });
        let result = read(&sent);
        assert_eq!(serde_json::to_value(&result).unwrap(), sent);
        let words = "one\n[A link to the resource a: file:///a]\n[file:///b]\ntwo\n[Content of an unknown kind]";
        assert_eq!(result.joined_text(), words);
        assert_eq!(serde_json::from_value::<ToolResult>(sent).unwrap().joined_text(), words);
    }

    #[test]
    fn structured_content_stands_in_for_missing_content() {
        assert_eq!(read(&json!({"structuredContent": {"a": 1}})).joined_text(), r#"{"a":1}"#);
    }
}
