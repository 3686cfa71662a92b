//! What a source says of one tool, and the same in MCP's words.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use sidelight_protocol::{Entrypoint, JsonObject, json_depth};
use sidelight_threads::clip;

const LONGEST_NAME: usize = 128;
/// Requests to a model nest a schema a few levels deeper, and the JSON reader stops at 128.
const DEEPEST_DEFINITION: usize = 100;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolDefinition {
    pub name: String,
    /// A few words for people.
    pub title: String,
    pub description: String,
    pub input_schema: Arc<Value>,
    pub read_only: bool,
    /// False keeps it out of the model's tool list. It is still reached through `find_tools` and `call_tool`.
    pub listed: bool,
    /// Text arguments that travel by handle however small they are.
    pub by_handle: Vec<String>,
    pub for_model: bool,
    /// Whether its source's apps may call it.
    pub for_apps: bool,
    /// The `ui://` resource that its calls show.
    pub app_uri: Option<String>,
    pub entrypoints: Vec<Entrypoint>,
    /// The host wrote it, and all that it does is ask the person. An approval would ask twice.
    pub asks_itself: bool,
    /// It takes its price itself, with [`sidelight_threads::Call::charge`], once it knows that it can run.
    pub charges_itself: bool,
    /// Arguments that a person may change as they approve a call.
    pub editable: Vec<String>,
    pub(crate) origin: Option<String>,
    original: Option<Arc<JsonObject>>,
}

impl ToolDefinition {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        description: impl Into<String>,
        input_schema: impl Into<Arc<Value>>,
    ) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            description: description.into(),
            input_schema: input_schema.into(),
            read_only: false,
            listed: true,
            by_handle: Vec::new(),
            for_model: true,
            for_apps: false,
            app_uri: None,
            entrypoints: Vec::new(),
            asks_itself: false,
            charges_itself: false,
            editable: Vec::new(),
            origin: None,
            original: None,
        }
    }

    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    pub fn by_handle(mut self, argument: &str) -> Self {
        self.by_handle.push(argument.to_owned());
        self
    }

    pub fn editable(mut self, argument: &str) -> Self {
        self.editable.push(argument.to_owned());
        self
    }

    pub fn with_app(self, uri: &str) -> Self {
        Self { app_uri: Some(uri.to_owned()), ..self }
    }

    /// An approval then ends when the tool's source moves to another origin.
    pub fn at_origin(self, origin: &str) -> Self {
        Self { origin: Some(origin.to_owned()), ..self }
    }

    pub fn asks_itself(self) -> Self {
        Self { asks_itself: true, ..self }
    }

    pub fn charges_itself(self) -> Self {
        Self { charges_itself: true, ..self }
    }

    /// Reads one entry of `tools/list`. The error completes "It was skipped: …". See also [`Self::check_schema`].
    pub fn from_mcp(tool: &Value) -> Result<Self, String> {
        let original = tool.as_object().ok_or("it is not an object")?;
        let name = text(&tool["name"]).ok_or("it has no name")?;
        if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            return Err(format!("its name must have at most {LONGEST_NAME} characters, and no control characters"));
        }
        if json_depth(tool) > DEEPEST_DEFINITION {
            return Err(format!("it nests more than {DEEPEST_DEFINITION} levels"));
        }
        let mut schema = match &tool["inputSchema"] {
            Value::Null => JsonObject::new(),
            schema => schema.as_object().ok_or("its inputSchema is not an object")?.clone(),
        };
        if schema.entry("type").or_insert("object".into()) != "object" {
            return Err("its inputSchema does not have the type \"object\"".into());
        }
        let meta = &tool["_meta"];
        let (for_model, for_apps) = match &meta["ui"]["visibility"] {
            Value::Null => (meta["openai/visibility"] != "private", meta["openai/widgetAccessible"] != false),
            Value::Array(who) => (who.contains(&"model".into()), who.contains(&"app".into())),
            _ => return Err("its _meta.ui.visibility is not a list".into()),
        };
        let uris = [&meta["ui"]["resourceUri"], &meta["ui/resourceUri"], &meta["openai/outputTemplate"]];
        let app_uri = uris.into_iter().find_map(text).map(str::to_owned);
        let entrypoints = meta["ui"]["entrypoints"].as_array().filter(|_| app_uri.is_some()).into_iter().flatten();
        let title = text(&tool["title"]).or(text(&tool["annotations"]["title"])).unwrap_or(name);
        Ok(Self {
            read_only: tool["annotations"]["readOnlyHint"] == true,
            for_model,
            for_apps,
            entrypoints: entrypoints.filter_map(|entry| Entrypoint::deserialize(&entry["type"]).ok()).collect(),
            app_uri,
            editable: Vec::deserialize(&meta["sidelight/editable"]).unwrap_or_default(),
            original: Some(Arc::new(original.clone())),
            ..Self::new(name, clip(title, 200), text(&tool["description"]).unwrap_or_default(), Value::from(schema))
        })
    }

    /// Whether arguments can be checked against its schema. This is too slow to do each time that tools are listed.
    pub fn check_schema(&self) -> Result<(), String> {
        let why = |error: jsonschema::ValidationError| clip(&error.to_string(), 300).to_owned();
        jsonschema::validator_for(&self.input_schema)
            .map(drop)
            .map_err(|error| format!("its inputSchema is not valid: {}", why(error)))
    }

    /// As an entry of `tools/list`.
    pub fn to_mcp(&self) -> JsonObject {
        let mut tool = self.original.as_deref().cloned().unwrap_or_else(|| {
            let who = [("model", self.for_model), ("app", self.for_apps)];
            let visibility: Vec<&str> = who.into_iter().filter_map(|(who, may)| may.then_some(who)).collect();
            let mut meta = json!({"ui": {"visibility": visibility}});
            if let Some(uri) = &self.app_uri {
                meta["ui"]["resourceUri"] = json!(uri);
                meta["ui/resourceUri"] = json!(uri);
            }
            let fields = [
                ("name", json!(self.name)),
                ("title", json!(self.title)),
                ("description", json!(self.description)),
                ("annotations", json!({"readOnlyHint": self.read_only})),
                ("_meta", meta),
            ];
            fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
        });
        tool.insert("inputSchema".into(), Value::clone(&self.input_schema));
        tool
    }
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_meta(meta: Value) -> ToolDefinition {
        ToolDefinition::from_mcp(&json!({"name": "t", "_meta": meta})).unwrap()
    }

    #[test]
    fn the_nested_key_beats_the_flat_one_and_openais() {
        let uri = |meta| with_meta(meta).app_uri.unwrap();
        assert_eq!(uri(json!({"ui/resourceUri": "ui://flat", "ui": {"resourceUri": "ui://nested"}})), "ui://nested");
        assert_eq!(uri(json!({"openai/outputTemplate": "ui://openai", "ui/resourceUri": "ui://flat"})), "ui://flat");
        assert_eq!(uri(json!({"openai/outputTemplate": "ui://openai"})), "ui://openai");
    }

    #[test]
    fn visibility_is_read_in_each_dialect() {
        for (meta, expected) in [
            (json!(null), (true, true)),
            (json!({"ui": {"visibility": ["app"]}}), (false, true)),
            (json!({"ui": {"visibility": ["model"]}, "openai/widgetAccessible": true}), (true, false)),
            (json!({"ui": {"visibility": []}}), (false, false)),
            (json!({"openai/visibility": "private"}), (false, true)),
            (json!({"openai/widgetAccessible": false}), (true, false)),
        ] {
            let tool = with_meta(meta.clone());
            assert_eq!((tool.for_model, tool.for_apps), expected, "{meta}");
        }
    }

    #[test]
    fn a_malformed_entrypoint_costs_only_itself() {
        let entrypoints = json!([7, {"type": "file"}, {"type": "thread"}]);
        let tool = with_meta(json!({"ui": {"resourceUri": "ui://a", "entrypoints": entrypoints}}));
        assert_eq!(tool.entrypoints, [Entrypoint::Thread]);
    }

    #[test]
    fn a_malformed_definition_says_what_is_wrong() {
        for (tool, why) in [
            (json!({"name": " "}), "no name"),
            (json!({"name": "a\nb"}), "control characters"),
            (json!({"name": "t", "inputSchema": "object"}), "not an object"),
            (json!({"name": "t", "inputSchema": {"type": "array"}}), "the type"),
            (json!({"name": "t", "inputSchema": {"required": true}}), "not valid"),
            (json!({"name": "t", "_meta": {"ui": {"visibility": "app"}}}), "not a list"),
        ] {
            let error = ToolDefinition::from_mcp(&tool).and_then(|tool| tool.check_schema()).unwrap_err();
            assert!(error.contains(why), "{error}");
        }
    }
}
