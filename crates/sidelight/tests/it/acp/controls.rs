use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Chat, Kit, Tab, acp_section, text_of};

async fn command_names(app: &App, chat: &Chat) -> Vec<String> {
    let list = app.get(&chat.path("/commands")).await;
    list["commands"].as_array().unwrap().iter().map(|command| command["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn commands_sent_before_the_session_opened_are_kept_and_built_in_ones_win() {
    let kit = Kit::local(&[]).await;
    let app = App::with_coder(&kit.config()).await;
    app.connection_in("ready").await;
    let chat = app.new_chat().await;
    let built_in = ["new", "rename", "stop", "tools", "run", "settings"];
    assert_eq!(command_names(&app, &chat).await, [&built_in[..], &["review", "kit:greet", "kit:review"]].concat());
    let list = app.get(&chat.path("/commands")).await;
    assert_eq!([&list["commands"][6]["argumentHint"], &list["commands"][7]["argumentHint"]], ["[branch]", "<name>"]);
    assert_eq!(text_of(&chat.turn(&app, "/review main").await), "You said: /review main");

    let mut tab = Tab::showing(&app, &chat).await;
    let update = json!({"sessionUpdate": "available_commands_update", "availableCommands": [{"name": "/ship"}, {}]});
    chat.script(&app, json!([{"update": update}])).await;
    assert_eq!(tab.until("agentChanged").await["threadId"], chat.id);
    assert_eq!(command_names(&app, &chat).await[6..8], ["ship", "kit:greet"]);
}

#[tokio::test]
async fn a_passing_failure_is_not_remembered_as_no_commands() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    app.touch("broken");
    let list = app.get(&chat.path("/commands")).await;
    assert!(list["problem"]["message"].as_str().unwrap().contains("the agent is broken"), "{list}");
    assert_eq!(list["commands"][0]["name"], "new");
    std::fs::remove_file(app.home.path().join("broken")).unwrap();
    assert!(command_names(&app, &chat).await.contains(&"review".to_owned()));
}

#[tokio::test]
async fn modes_and_models_are_set_in_either_dialect_and_last_through_a_restart() {
    for (args, method) in [("[]", "session/set_config_option"), ("[\"--older-options\"]", "session/set_model")] {
        let mut app = App::with_coder(&format!("args = {args}\noptions = {{ mode = \"code\" }}")).await;
        let chat = app.new_chat().await;
        let values = |controls: Value| [0, 1].map(|index| controls["options"][index]["value"].clone());
        assert_eq!(app.get(&chat.path("/agent")).await["options"], json!([]));
        assert_eq!(values(app.get(&chat.path("/agent?start=true")).await), ["code", "small"]);
        let set =
            async |id, value| app.call(Method::PATCH, &chat.path("/agent"), json!({"id": id, "value": value})).await;
        assert_eq!([set("model", "huge").await.0, set("colour", "red").await.0], [400, 404]);
        set("mode", "ask").await;
        assert_eq!(values(set("model", "large").await.1), ["ask", "large"]);

        let before = app.heard(method).len();
        app.restart().await;
        assert_eq!(values(app.get(&chat.path("/agent")).await), ["ask", "large"]);
        chat.script(&app, json!([{"update": {"sessionUpdate": "current_mode_update", "currentModeId": "code"}}])).await;
        assert_eq!(app.heard(method).len(), before + 1);
        assert_eq!(values(app.get(&chat.path("/agent")).await), ["code", "large"]);
    }
}

#[tokio::test]
async fn a_configured_option_that_the_agent_lacks_is_named_and_nothing_runs() {
    let app = App::with_coder("options = { mode = \"careful\" }").await;
    let message = app.new_chat().await.turn(&app, "hi").await;
    assert!(message["ending"]["error"]["message"].as_str().unwrap().contains(r#"mode = "ask", mode = "code""#));
    assert!(app.heard("session/prompt").is_empty());
}

#[tokio::test]
async fn a_thread_works_only_in_the_folders_that_the_operator_allows() {
    let mut app = App::new().await;
    let home = app.home.path().canonicalize().unwrap();
    for folder in ["code/shop", "code/.git", "private"] {
        std::fs::create_dir_all(home.join(folder)).unwrap();
    }
    let section = acp_section("").replace("cwd = \"~\"\n", "");
    let configure = |app: &App, folder| app.configure(&format!("folders = [\"~/{folder}\"]\n{section}"));
    configure(&app, "code");
    app.restart().await;
    let inside = |folder: &str| format!("/api/agents/coder/folders?inside={}", home.join(folder).display());
    assert_eq!(app.get(&inside("code")).await["folders"], json!([home.join("code/shop")]));
    assert_eq!(app.call(Method::GET, &inside("code/.."), Value::Null).await.0, 400);
    assert_eq!(app.call(Method::POST, "/api/threads", json!({"folder": home.join("private")})).await.0, 400);
    assert_eq!(app.get("/api/threads").await["threads"], json!([]));

    let thread = app.post("/api/threads", json!({"folder": home.join("code/shop")})).await;
    let chat = Chat { id: thread["id"].as_str().unwrap().into() };
    chat.turn(&app, "here").await;
    assert!(home.join("code/shop/acp-heard.jsonl").exists());
    app.ok(Method::PATCH, &chat.path(""), json!({"folder": home.join("code")})).await;
    assert!(
        text_of(&chat.turn(&app, "there").await).contains("User: here") && home.join("code/acp-heard.jsonl").exists()
    );

    configure(&app, "private");
    app.restart().await;
    assert!(
        chat.turn(&app, "hi").await["ending"]["error"]["message"].as_str().unwrap().contains("outside the folders")
    );
}

#[tokio::test]
async fn a_remembered_option_that_is_now_refused_gives_way() {
    let mut app = App::with_coder("").await;
    let chat = app.new_chat().await;
    app.ok(Method::PATCH, &chat.path("/agent"), json!({"id": "mode", "value": "code"})).await;
    app.touch("untrusted");
    app.restart().await;
    assert_eq!(app.get(&chat.path("/agent?start=true")).await["options"][0]["value"], "ask");
}
