use std::sync::Arc;

use serde_json::json;
use sidelight_agents::{AgentFactory, Registry, RegistryError, SettingError};
use sidelight_protocol::{AgentOrigin, AgentOrigin::Configured, JsonObject, Problem};
use sidelight_testkit::ScriptedModel;
use sidelight_threads::{Agent, Agents, Turn};

use crate::object;

struct Greeter;

#[async_trait::async_trait]
impl Agent for Greeter {
    fn name(&self) -> String {
        "Greeter".to_owned()
    }

    async fn run(&self, turn: Turn) -> Result<(), Problem> {
        turn.text("Hello.").await;
        Ok(())
    }
}

impl AgentFactory for Greeter {
    fn kind(&self) -> &str {
        "greeter"
    }

    fn keys(&self) -> &[&str] {
        &[]
    }

    fn build(&self, _: &str, _: &JsonObject, _: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        Ok(Arc::new(Greeter))
    }
}

#[test]
fn a_new_kind_is_one_registration_and_nothing_is_registered_twice() {
    let mut registry = Registry::with_builtin_kinds();
    let add = |registry: &Registry| registry.add("hello", "greeter", &JsonObject::new(), Configured);
    let unknown = add(&registry).unwrap_err().to_string();
    assert!(unknown.ends_with("The kinds are anthropic, openai, gemini, ollama, openai-compatible."), "{unknown}");

    registry.register(Greeter).unwrap();
    assert_eq!(add(&registry).unwrap().name, "Greeter");
    assert_eq!(add(&registry), Err(RegistryError::DuplicateId("hello".into())));
    assert_eq!(registry.register(Greeter), Err(RegistryError::DuplicateKind("greeter".into())));
}

#[test]
fn the_default_is_the_one_set_or_else_the_first() {
    let mut registry = Registry::new();
    registry.register(Greeter).unwrap();
    assert_eq!(registry.default_id(), None);
    for id in ["b", "a"] {
        registry.add(id, "greeter", &JsonObject::new(), Configured).unwrap();
    }
    assert_eq!(registry.list().default_agent.as_deref(), Some("b"));
    assert_eq!(registry.set_default("c"), Err(RegistryError::UnknownId("c".into())));
    registry.set_default("a").unwrap();
    assert_eq!(registry.default_id().as_deref(), Some("a"));
    registry.remove("a").unwrap();
    assert!(registry.get("a").is_none());
    assert_eq!(registry.default_id().as_deref(), Some("b"));
}

#[test]
fn a_bad_setting_is_named_and_its_value_is_not() {
    let registry = Registry::with_builtin_kinds();
    for (kind, settings, key) in [
        ("anthropic", json!({}), "api_key"),
        ("anthropic", json!({"api_key": "secret\nline"}), "api_key"),
        ("openai", json!({"api_key": "secret…"}), "api_key"),
        ("openai-compatible", json!({"model": "m"}), "base_url"),
        ("openai-compatible", json!({"model": "m", "base_url": "http://me:secret@models.test"}), "base_url"),
        ("ollama", json!({"model": " "}), "model"),
        ("ollama", json!({"model": "m", "context_window": "secret"}), "context_window"),
        ("ollama", json!({"model": "m", "max_output_tokens": 0}), "max_output_tokens"),
        ("ollama", json!({"model": "m", "reasoning": "secret"}), "reasoning"),
        ("ollama", json!({"model": "m", "headers": {"bad name": "secret"}}), "headers"),
    ] {
        let Err(RegistryError::Setting(error)) = registry.add("x", kind, &object(settings), Configured) else {
            panic!("{kind} took a bad {key}");
        };
        assert_eq!(error.key.as_deref(), Some(key));
        assert!(error.message.contains(key) && !error.message.contains("secret"), "{error}");
    }
}

#[tokio::test]
async fn a_title_is_the_first_line_and_does_not_wait_for_the_rest() {
    let model = ScriptedModel::start().await;
    let registry = Registry::with_builtin_kinds();
    registry.add("x", "ollama", &object(json!({"model": "m", "base_url": model.url()})), Configured).unwrap();
    let agent = registry.get("x").unwrap();

    model.reply(json!([{"reasoning": "Hm."}, {"text": "\n\"Trip to"}, {"text": " Lisbon\"\nWhy:"}, {"gate": "never"}]));
    assert_eq!(agent.suggest_title(&"Plan a trip. ".repeat(9_000)).await.as_deref(), Some("Trip to Lisbon"));
    assert!(model.requests()[0].body.to_string().len() < 2_000);

    model.reply(json!([{"status": 500}]));
    assert_eq!(agent.suggest_title("Hello").await, None);
}
