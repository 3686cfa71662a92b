//! Tool schemas in the forms that services accept.
//!
//! A rewrite may allow more than the original. That is safe, because the gateway checks arguments against the original.

use serde_json::{Value, json};
use sidelight_protocol::JsonObject;

/// A few references that each use the next one twice would otherwise grow without bound.
const MAX_INLINED_NODES: usize = 2_000;
const MAX_DEPTH: usize = 48;

const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const REFUSED_AT_ROOT: [&str; 6] = ["$ref", "allOf", "anyOf", "oneOf", "enum", "not"];
/// Keywords that hold a schema or a list of them, and those that hold schemas by name.
const NESTING: [&str; 12] = [
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
];
const NESTING_BY_NAME: [&str; 3] = ["properties", "patternProperties", "dependentSchemas"];

/// Anthropic and OpenAI take any schema whose root is a plain object.
pub fn with_plain_root(schema: &JsonObject) -> JsonObject {
    let needs_merging = REFUSED_AT_ROOT.iter().any(|key| schema.contains_key(*key));
    plain_root(if needs_merging { inlined(schema) } else { schema.clone() })
}

/// For Gemini, Ollama and unknown servers: also no references, `const` or exclusive bounds.
pub fn portable(schema: &JsonObject) -> JsonObject {
    let mut schema = inlined(schema);
    simplify(&mut schema);
    plain_root(schema)
}

fn for_each_child(schema: &mut JsonObject, mut visit: impl FnMut(&mut JsonObject)) {
    for (keyword, value) in schema {
        let is_nesting = NESTING.contains(&keyword.as_str());
        match value {
            Value::Object(child) if is_nesting => visit(child),
            Value::Array(list) if is_nesting => list.iter_mut().filter_map(Value::as_object_mut).for_each(&mut visit),
            Value::Object(named) if NESTING_BY_NAME.contains(&keyword.as_str()) => {
                named.values_mut().filter_map(Value::as_object_mut).for_each(&mut visit);
            }
            _ => {}
        }
    }
}

fn inlined(schema: &JsonObject) -> JsonObject {
    let mut inliner = Inliner { root: schema.clone().into(), open: Vec::new(), nodes_left: MAX_INLINED_NODES };
    let mut schema = schema.clone();
    inliner.expand(&mut schema, 0);
    schema
}

struct Inliner {
    root: Value,
    /// The references being expanded, to find cycles.
    open: Vec<String>,
    nodes_left: usize,
}

impl Inliner {
    fn expand(&mut self, schema: &mut JsonObject, depth: usize) {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        let open_before = self.open.len();
        while let Some(Value::String(reference)) = schema.shift_remove("$ref") {
            let Some(Value::Object(target)) = reference.strip_prefix('#').and_then(|path| self.root.pointer(path))
            else {
                break;
            };
            let stops_here = self.open.contains(&reference) || self.nodes_left == 0 || depth > MAX_DEPTH;
            for (keyword, value) in target {
                if !stops_here || keyword == "description" || keyword == "type" && value != "array" {
                    schema.entry(keyword).or_insert_with(|| value.clone());
                }
            }
            self.open.push(reference);
        }
        schema.retain(|keyword, _| !matches!(keyword.as_str(), "$defs" | "definitions" | "$schema" | "$id"));
        for_each_child(schema, |child| self.expand(child, depth + 1));
        self.open.truncate(open_before);
    }
}

fn simplify(schema: &mut JsonObject) {
    if let Some(value) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([value]));
    }
    for (exclusive, inclusive, step) in [("exclusiveMinimum", "minimum", 1), ("exclusiveMaximum", "maximum", -1)] {
        let Some(Value::Number(bound)) = schema.shift_remove(exclusive) else { continue };
        let is_integer = schema.get("type").is_some_and(|kind| kind == "integer");
        let next = bound.as_i64().filter(|_| is_integer).map(|bound| bound.saturating_add(step));
        schema.entry(inclusive).or_insert(next.map_or(Value::Number(bound), Value::from));
    }
    for_each_child(schema, simplify);
}

/// One object with the properties of every branch.
fn plain_root(mut schema: JsonObject) -> JsonObject {
    let mut properties = take_properties(&mut schema);
    let mut required = take_required(&mut schema);
    for combinator in COMBINATORS {
        let Some(Value::Array(branches)) = schema.shift_remove(combinator) else { continue };
        let mut needs = Vec::new();
        for branch in branches {
            let mut branch = plain_root(branch.as_object().cloned().unwrap_or_default());
            take_properties(&mut branch).into_iter().for_each(|(name, form)| offer(&mut properties, name, form));
            needs.push(take_required(&mut branch));
        }
        for name in needs.iter().flatten() {
            let is_always_needed = combinator == "allOf" || needs.iter().all(|names| names.contains(name));
            if is_always_needed && !required.contains(name) {
                required.push(name.clone());
            }
        }
    }
    schema.retain(|keyword, _| !REFUSED_AT_ROOT.contains(&keyword.as_str()));
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties.into());
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

fn take_properties(schema: &mut JsonObject) -> JsonObject {
    schema.get_mut("properties").and_then(Value::as_object_mut).map(std::mem::take).unwrap_or_default()
}

fn take_required(schema: &mut JsonObject) -> Vec<Value> {
    schema.shift_remove("required").and_then(|names| names.as_array().cloned()).unwrap_or_default()
}

/// Where branches disagree about a property, it may take either form.
fn offer(properties: &mut JsonObject, name: String, form: Value) {
    let known = properties.entry(name).or_insert_with(|| form.clone());
    if *known == form {
        return;
    }
    let is_bare_choice = known.as_object().is_some_and(|keywords| keywords.len() == 1);
    match known.get_mut("anyOf").and_then(Value::as_array_mut).filter(|_| is_bare_choice) {
        Some(forms) if forms.contains(&form) => {}
        Some(forms) => forms.push(form),
        None => *known = json!({"anyOf": [known.take(), form]}),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rewrite(with: fn(&JsonObject) -> JsonObject, schema: &Value) -> Value {
        with(schema.as_object().unwrap()).into()
    }

    #[test]
    fn a_choice_at_the_root_becomes_one_object() {
        let by_name = json!({"properties": {"by": {"const": "name"}, "name": {}}, "required": ["by", "name"]});
        let schema = json!({
            "anyOf": [{"$ref": "#/$defs/ById"}, by_name],
            "$defs": {"ById": {"properties": {"by": {"const": "id"}, "id": {}}, "required": ["by", "id"]}},
        });
        let by = json!({"anyOf": [{"const": "id"}, {"const": "name"}]});
        let expected = json!({"type": "object", "properties": {"by": by, "id": {}, "name": {}}, "required": ["by"]});
        assert_eq!(rewrite(with_plain_root, &schema), expected);
    }

    #[test]
    fn references_and_bounds_are_rewritten_only_where_they_are_refused() {
        let schema = json!({
            "type": "object",
            "properties": {"count": {"$ref": "#/$defs/Count", "description": "How many"}, "const": {"type": "string"}},
            "$defs": {"Count": {"type": "integer", "exclusiveMinimum": 0, "description": "A count"}},
        });
        assert_eq!(rewrite(with_plain_root, &schema), schema);
        let count = json!({"description": "How many", "type": "integer", "minimum": 1});
        assert_eq!(rewrite(portable, &schema)["properties"], json!({"count": count, "const": {"type": "string"}}));
    }

    #[test]
    fn a_recursive_schema_ends() {
        let schema = json!({"type": "object", "properties": {"next": {"$ref": "#"}}});
        let next = json!({"type": "object", "properties": {"next": {"type": "object"}}});
        assert_eq!(rewrite(portable, &schema)["properties"]["next"], next);
    }

    #[test]
    fn doubling_references_stay_small() {
        let level = |n: usize| {
            let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
            (n.to_string(), json!({"properties": {"a": next, "b": next}}))
        };
        let schema = json!({"$ref": "#/$defs/0", "$defs": (0..40).map(level).collect::<JsonObject>()});
        assert!(rewrite(portable, &schema).to_string().len() < 100_000);
    }

    fn any_schema() -> impl Strategy<Value = Value> {
        let references = ["#", "#/$defs/a", "#/$defs/b", "#/missing", "https://example.com/schema"];
        let leaf = prop_oneof![
            prop::sample::select(references.to_vec()).prop_map(|reference| json!({"$ref": reference})),
            any::<i64>().prop_map(|bound| json!({"type": "integer", "exclusiveMinimum": bound})),
            prop::sample::select(vec![json!({"const": 1}), json!(true), json!({"required": 3, "properties": []})]),
        ];
        leaf.prop_recursive(4, 24, 3, |inner| {
            let keyword = prop::sample::select(vec!["anyOf", "oneOf", "allOf", "prefixItems"]);
            prop_oneof![
                (keyword, prop::collection::vec(inner.clone(), 0..3)).prop_map(|(key, list)| json!({key: list})),
                (inner.clone(), inner).prop_map(|(x, y)| json!({"properties": {"x": x, "y": y}, "required": ["x"]})),
            ]
        })
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn any_schema_becomes_portable(root in any_schema(), a in any_schema(), b in any_schema()) {
            let rewritten = rewrite(portable, &json!({"allOf": [root], "$defs": {"a": a, "b": b}}));
            prop_assert_eq!(&rewritten["type"], "object");
            prop_assert!(REFUSED_AT_ROOT.iter().all(|keyword| rewritten.get(keyword).is_none()));
            let text = rewritten.to_string();
            prop_assert!(["$ref", "$defs", "const", "exclusive"].iter().all(|word| !text.contains(word)), "{}", text);
            prop_assert_eq!(rewrite(portable, &rewritten), rewritten);
        }
    }
}
