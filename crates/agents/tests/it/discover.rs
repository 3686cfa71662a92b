use sidelight_agents::{Found, Registry, discover};
use sidelight_protocol::AgentOrigin;
use sidelight_testkit::ScriptedModel;
use tokio::net::TcpListener;

use crate::closed_port;

async fn discover_in(ollama_host: &str, variables: &[(&str, &str)]) -> Vec<Found> {
    let host = [("OLLAMA_HOST", ollama_host)];
    discover(&host.iter().chain(variables).map(|&(name, value)| (name.into(), value.into())).collect()).await
}

fn ids(found: &[Found]) -> Vec<&str> {
    found.iter().map(|agent| agent.id.as_str()).collect()
}

#[tokio::test]
async fn key_variables_give_agents_with_a_default_model() {
    let (_socket, no_ollama) = closed_port();
    let variables = [
        ("ANTHROPIC_API_KEY", " first-secret\n"),
        ("ANTHROPIC_BASE_URL", "http://proxy.test"),
        ("OPENAI_API_KEY", ""),
        ("GOOGLE_API_KEY", "second-secret"),
    ];
    let found = discover_in(&no_ollama, &variables).await;
    assert_eq!(ids(&found), ["anthropic", "gemini"]);
    assert_eq!(found[0].settings["api_key"], "first-secret");
    assert_eq!(found[0].settings["base_url"], "http://proxy.test");
    assert!(!format!("{found:?}").contains("secret"));

    let registry = Registry::with_builtin_kinds();
    for Found { id, kind, settings } in &found {
        assert!(registry.add(id, kind, settings, AgentOrigin::Found).unwrap().model.is_some());
    }
}

#[tokio::test]
async fn each_of_ollama_s_chat_models_is_an_agent() {
    let ollama = ScriptedModel::start().await;
    ollama.offer_models(&["nomic-embed-text:latest", "qwen3:8b", "all-minilm:latest", "llama3.2:latest"]);
    let found = discover_in(ollama.url().trim_start_matches("http://"), &[]).await;
    assert_eq!(ids(&found), ["ollama:qwen3:8b", "ollama:llama3.2"]);
    assert_eq!(found[1].settings["model"], "llama3.2:latest");
    assert_eq!(found[1].settings["base_url"], ollama.url());
}

#[tokio::test(start_paused = true)]
async fn a_silent_ollama_does_not_hold_up_the_start() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let started = tokio::time::Instant::now();
    assert_eq!(discover_in(&silent.local_addr().unwrap().to_string(), &[]).await, []);
    assert!(started.elapsed().as_secs() < 2);
}
