//! Arguments that a person may change as they approve a call.

use serde_json::{Value, json};
use sidelight_protocol::{ApprovalAnswer, Edit, JsonObject, ToolPart};

use crate::{Call, Result, Settlement, answers::fault};

/// The part of a tool's schema that describes `keys`, or `None` if it has none of them.
pub fn editable_schema(schema: &Value, keys: &[String]) -> Option<JsonObject> {
    let mut properties = schema["properties"].as_object()?.clone();
    properties.retain(|key, _| keys.contains(key));
    let is_editable = |key: &&Value| key.as_str().is_some_and(|key| properties.contains_key(key));
    let required: Vec<&Value> = schema["required"].as_array().into_iter().flatten().filter(is_editable).collect();
    let mut editable = json!({"type": "object", "properties": properties, "required": required});
    for shared in ["$schema", "$defs", "definitions"].into_iter().filter(|key| !schema[key].is_null()) {
        editable[shared] = schema[shared].clone();
    }
    editable.as_object().filter(|_| !properties.is_empty()).cloned()
}

/// The patch without the keys that are not editable, if the rest is valid.
pub(crate) fn admit(mut patch: JsonObject, editable: &JsonObject) -> std::result::Result<JsonObject, String> {
    patch.retain(|key, _| editable.get("properties").is_some_and(|properties| properties.get(key).is_some()));
    // Only what the patch removes can go missing.
    let mut schema = editable.clone();
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| key.as_str().is_some_and(|key| patch.contains_key(key)));
    }
    fault(&schema, patched(&JsonObject::new(), &patch)).map_or(Ok(patch), Err)
}

fn patched(arguments: &JsonObject, patch: &JsonObject) -> JsonObject {
    let mut arguments = arguments.clone();
    for (key, value) in patch {
        match value {
            Value::Null => arguments.shift_remove(key),
            _ => arguments.insert(key.clone(), value.clone()),
        };
    }
    arguments
}

impl Settlement {
    /// The arguments after the person's changes to an approval, if they made any.
    pub fn edited(&self, proposed: &JsonObject) -> Option<JsonObject> {
        let answer: ApprovalAnswer = serde_json::from_value(self.answer.as_ref()?.value.clone()).ok()?;
        Some(patched(proposed, &answer.patch?)).filter(|edited| edited != proposed)
    }
}

pub(crate) fn describe(part: &ToolPart, proposed: &JsonObject, edited: &JsonObject) -> Edit {
    let keys = edited.keys().chain(proposed.keys().filter(|key| !edited.contains_key(*key)));
    let changed: Vec<String> = keys.filter(|key| proposed.get(*key) != edited.get(*key)).cloned().collect();
    let change = |key: &String| match edited.get(key) {
        Some(value) => format!("{key} to {}", crate::clip(&value.to_string(), 8000)),
        None => format!("{key} to nothing"),
    };
    let changes: Vec<String> = changed.iter().map(change).collect();
    let note = format!(
        "Before approving this call, the user changed {}. The result is for those arguments.",
        changes.join(" and ")
    );
    Edit { proposed: part.arguments.clone(), changed, note }
}

impl Call {
    /// The keys that the caller lets a person change.
    pub fn editable(&self) -> &[String] {
        &self.editable
    }

    /// From now on [`Self::arguments`] are these. It takes effect once.
    pub async fn take_edit(&self, edited: JsonObject, by_handle: &[String]) -> Result<()> {
        let shown = self.thread().store_arguments(&edited, by_handle).await?;
        let edit = describe(&self.part, &self.arguments, &edited);
        self.edit(|state| {
            Ok(state.edit_call(self.id(), |call| (call.arguments, call.edit) = (shown.clone(), Some(edit))))
        })?;
        self.edited.get_or_init(|| (edited, shown));
        Ok(())
    }
}
