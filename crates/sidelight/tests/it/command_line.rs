//! `sidelight serve` and `sidelight run`.

use std::process::Stdio;

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use crate::support::{App, eventually};

/// The exit code, standard output and standard error.
async fn finish(command: &mut Command) -> (i32, String, String) {
    let output = eventually("the command", command.output()).await.unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[tokio::test]
async fn a_second_server_on_the_same_sqlite_store_is_refused() {
    let app = App::start().await;
    let (code, _, error) = finish(&mut app.command("serve")).await;
    assert!(code == 1 && error.contains("already using") && error.contains(&app.url), "{error}");
    app.new_chat().await.turn(&app, "still here").await;
}

#[tokio::test]
async fn a_mistake_in_the_file_stops_the_start() {
    let app = App::new().await.with("defualt_agent = \"test\"");
    let (code, _, error) = finish(&mut app.command("serve")).await;
    assert!(code == 1 && error.contains("sidelight.toml, line 2") && error.contains("default_agent"), "{error}");
    let (code, _, error) = finish(&mut app.with("default_agent = \"tset\"").command("serve")).await;
    assert!(code == 1 && error.contains("the nearest is \"test\""), "{error}");
}

#[tokio::test]
async fn a_token_is_made_once_and_printed_in_a_link() {
    let app = App::new().await.variable("SIDELIGHT_TOKEN", "");
    let mut tokens = Vec::new();
    for _ in 0..2 {
        let mut server = app.command("serve").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        eventually("the address", lines.next_line()).await.unwrap();
        let line = eventually("the link", lines.next_line()).await.unwrap().unwrap();
        let link = line.strip_prefix("Sign in: ").unwrap();
        assert!(app.http.get(link).send().await.unwrap().headers().contains_key("set-cookie"));
        tokens.push(link.split_once('=').unwrap().1.to_owned());
        server.kill().await.unwrap();
    }
    assert!(tokens[0].len() == 64 && tokens[0] == tokens[1]);
}

#[tokio::test]
async fn run_starts_a_server_of_its_own_or_uses_the_running_one() {
    let mut app = App::new().await;
    app.model.reply(json!([{"text": "Looking\u{1b}[2J"}, {"call": {"name": "find_tools"}}]));
    app.model.reply(json!([{"text": "Found "}, {"text": "them."}]));
    let (code, answer, log) = finish(app.command("run").arg("first")).await;
    assert_eq!((code, answer.as_str()), (0, "Looking[2J\nFound them.\n"));
    assert!(log.contains("[find_tools] done"), "{log}");

    app.restart().await;
    let id = app.get("/api/threads").await["threads"][0]["id"].as_str().unwrap().to_owned();
    let (code, answer, log) =
        finish(app.command("run").env_remove("SIDELIGHT_TOKEN").args(["--thread", &id, "second"])).await;
    assert_eq!((code, answer.as_str()), (0, "OK\n"));
    assert!(log.contains(&format!("{}/threads/{id}", app.url)), "{log}");
    assert_eq!(app.get(&format!("/api/threads/{id}")).await["messages"].as_array().unwrap().len(), 4);

    app.kill().await;
    app.model.reply(json!([{"status": 400, "message": "no such luck"}]));
    let (code, _, log) = finish(app.command("run").arg("third")).await;
    assert!(code == 1 && log.contains("no such luck"), "{log}");
}

#[tokio::test]
async fn run_with_nobody_to_ask_denies_an_approval() {
    let app = App::new().await.with("[policy]\nask = [\"*\"]");
    app.model.reply(json!([{"call": {"name": "find_tools"}}]));
    let (code, _, log) = finish(app.command("run").arg("go")).await;
    assert!(code == 0 && log.contains("Denied") && app.results_sent()[0].contains("Not run"), "{log}");
}

#[tokio::test]
async fn runs_with_no_server_take_turns_and_leave_other_threads_alone() {
    let mut app = App::start().await;
    let other = app.new_chat().await;
    app.model.reply(json!([{"text": "slow"}, {"gate": "never"}]));
    other.send(&app, "first").await.until("text.delta").await;
    app.post(&other.path("/messages"), json!({"text": "queued elsewhere"})).await;
    app.stop().await;

    let run = async |text: &str| finish(app.command("run").arg(text)).await;
    for (code, answer, log) in futures::future::join_all(["a", "b", "c"].map(run)).await {
        assert_eq!((code, answer.as_str()), (0, "OK\n"), "{log}");
    }
    assert!(app.model.requests().iter().all(|request| !request.body.to_string().contains("queued elsewhere")));
}

#[tokio::test]
async fn run_shows_an_earlier_approval_whole_and_does_not_refuse_it() {
    let mut app = App::new().await.with("[policy]\nask = [\"*\"]").started().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "show_view", "arguments": {"title": "t", "html": "<p>all of it"}}}]));
    let ask = chat.send(&app, "go").await.ask().await;
    app.stop().await;
    let (code, _, log) = finish(app.command("run").args(["--thread", &chat.id, "more"])).await;
    assert!(code == 1 && log.contains("html: <p>all of it") && log.contains("earlier approval"), "{log}");
    app.restart().await;
    let thread = chat.read(&app).await;
    assert_eq!((&thread["asks"], &thread["queued"]), (&json!([ask]), &json!([])));
}

#[tokio::test]
async fn run_adds_what_is_piped_in_to_its_message() {
    let app = App::new().await;
    let diff = app.home.path().join("diff");
    std::fs::write(&diff, "+ a line").unwrap();
    assert_eq!(finish(app.command("run").arg("Review this").stdin(std::fs::File::open(diff).unwrap())).await.0, 0);
    assert!(app.model.requests()[0].body.to_string().contains("Review this\\n\\n+ a line"));
}

#[tokio::test]
async fn bash_completes_commands_and_flags() {
    let script = r#"source <("$0" completions bash); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _sidelight sidelight "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [("sidelight doc", "doctor\n"), ("sidelight backup --with", "--without-keys\n")] {
        let mut bash = Command::new("bash");
        bash.env_clear().args(["-c", script, env!("CARGO_BIN_EXE_sidelight")]).args(typed.split(' '));
        assert_eq!(finish(&mut bash).await.1, offered);
    }
}
