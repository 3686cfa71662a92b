//! Who gets which agents, servers, apps and the browser.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    mcp_endpoint,
    support::{App, Kit, Tab, column, until_true},
};

async fn company(kit: &Kit) -> App {
    let config = format!(
        "default_agent = \"large\"\n{}\n[apps.plan]\nname = \"Plan\"\nurl = \"http://plan.localhost:1/\"\n\
         [agents.large]\nkind = \"openai-compatible\"\nbase_url = \"{{model}}/v1\"\nmodel = \"large\"\n\
         [groups.everyone]\nagents = \"test\"\n\
         [groups.Finance]\nagents = [\"*\"]\nmcp = [\"kit\"]\napps = [\"plan\"]\nbrowser = true\nown_servers = true",
        kit.config()
    );
    App::new().await.with(&config).started().await
}

#[tokio::test]
async fn people_are_offered_and_can_use_only_what_their_groups_grant() {
    let kit = Kit::local(&[]).await;
    let app = company(&kit).await;
    for (groups, is_granted) in [(["Finance"], true), (["Sales"], false)] {
        let person = app.member("Person", &groups).await;
        let agents = person.get("/api/agents").await;
        assert_eq!(column(&agents["agents"], "id").contains(&json!("large")), is_granted);
        assert_eq!(agents["defaultAgent"], if is_granted { "large" } else { "test" });
        assert_eq!(column(&person.get("/api/apps").await["apps"], "id").contains(&json!("plan")), is_granted);
        assert_eq!(
            person.get("/api/session").await["abilities"],
            json!({"browser": is_granted, "ownServers": is_granted})
        );

        let chat = person.new_chat().await;
        assert_eq!(chat.turn_with_call(&person, "kit_echo", json!({})).await["state"] == "done", is_granted);
        for tool in ["kit_echo", "browser_action"] {
            assert_eq!(person.tools_sent().contains(&tool.to_owned()), is_granted, "{tool}");
        }
        let (token, _) = mcp_endpoint::mint(&person, "Editor").await;
        let lent = mcp_endpoint::rpc(&person, &token, "tools/list", json!({})).await.1;
        assert_eq!(lent.to_string().contains("kit_echo"), is_granted);
        for (method, path, body) in [
            (Method::PATCH, &*chat.path(""), json!({"agent": "large"})),
            (Method::POST, &chat.path("/calls"), json!({"name": "kit.echo", "arguments": {}})),
            (Method::POST, "/api/prompts/text", json!({"source": "kit", "name": "greet", "arguments": {"name": "n"}})),
            (Method::POST, "/api/threads", json!({"appId": "plan"})),
            (Method::POST, "/api/devices/pairing", Value::Null),
            (Method::POST, "/api/connections/kit/restart", Value::Null),
        ] {
            assert_eq!(person.call(method, path, body).await.0 < 300, is_granted, "{path}");
        }
    }
}

#[tokio::test]
async fn leaving_a_group_stops_the_turn_and_takes_the_agent_from_old_threads() {
    let kit = Kit::local(&[]).await;
    let app = company(&kit).await;
    let person = app.member("Person", &["Finance"]).await;
    let chat = person.new_chat().await;
    let mut tab = Tab::showing(&person, &chat).await;
    app.model.reply(json!([{"text": "cut"}, {"gate": "never"}]));
    chat.send(&person, "go").await.until("text.delta").await;
    app.change_person(&person.person_id().await, json!({"groups": []})).await;
    tab.until_closed().await;
    assert_eq!(chat.last_message(&person).await["ending"]["error"]["code"], "access_changed");
    assert_eq!(person.call(Method::POST, &chat.path("/messages"), json!({"text": "again"})).await.0, 409);
    assert_eq!(
        (person.get("/api/connections").await["connections"].take(), app.model.requests().len()),
        (json!([]), 1)
    );
}

#[tokio::test]
async fn a_members_own_server_cannot_be_on_a_private_network() {
    let (kit, app) = (Kit::remote(&[]).await, App::start().await);
    let member = app.member("Member", &[]).await;
    let (status, added) = member.call(Method::POST, "/api/connections", json!({"name": "Near", "url": kit.url})).await;
    let refusal = if status == 400 { added } else { member.connection_in("failed").await };
    assert!(refusal.to_string().contains("private"), "{refusal}");
    assert_eq!(kit.control.events("received"), [] as [Value; 0]);
}

#[tokio::test]
async fn a_members_own_server_gives_its_id_up_to_a_new_app() {
    let (kit, networks) = (Kit::remote(&[]).await, "[groups.everyone]\nprivate_networks = true");
    let app = App::new().await.with(networks).started().await;
    let member = app.member("Member", &[]).await;
    assert_eq!(member.post("/api/connections", json!({"name": "Plan", "url": kit.url})).await["id"], "plan");
    let app = app.with(&format!("{networks}\n[apps.plan]\nname = \"Plan\"\nurl = \"http://plan.localhost:1/\""));
    until_true("the app", async || column(&app.get("/api/apps").await["apps"], "id").contains(&json!("plan"))).await;
    assert_eq!(column(&member.get("/api/connections").await["connections"], "id"), ["plan-2"]);
}

#[tokio::test]
async fn mistakes_in_the_sections_for_a_company_name_their_line() {
    let app = App::new().await;
    for (text, cause) in [
        ("[groups]\nsales = [\"test\"]", "[groups.NAME]"),
        ("[groups.sales]\nagent = [\"test\"]", "agents"),
        ("[groups.sales]\ncredits = 5", "credits are off"),
        ("[credits]\nper_person = \"5\"", "without quotes"),
        ("[credits]\nper_person = -1", "write 0"),
        ("[credits.models]\ngpt-4.1 = { input = 1, output = 2 }", "in quotes"),
        ("[credits.tools]\nkit.echo = 1", "in quotes"),
        ("[audit]\nretention_days = 1.5", "whole number"),
        ("[oidc]\nissuer = \"http://id.example.com\"\nclient_id = \"c\"", "https://"),
        ("[limits]\nrequests_per_minute = 0", "requests_per_minute"),
    ] {
        app.configure(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let (is_fine, said) = app.run(&["serve"]).await;
        assert!(!is_fine && said.contains(cause) && said.contains("line 2"), "{text}: {said}");
    }
}
