//! Real processes. Each one of a family holds the child's standard output, so that closes when none is left.
#![cfg(unix)]

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    time::Duration,
};

use sidelight_children::{Child, Pipes, Program};
use tokio::{io::AsyncReadExt, process::ChildStdout};

/// Neither it nor what it starts leaves when asked or told. On Linux, that also leaves the process group.
const STUBBORN: &str = match cfg!(target_os = "linux") {
    true => "trap '' TERM; sleep 600 & setsid sh -c 'sleep 600 & printf +' & wait",
    false => "trap '' TERM; (sleep 600 & printf +; wait) & wait",
};

fn host() -> HashMap<String, String> {
    let variables = [("PATH", "/usr/bin:/bin"), ("HOME", "/nowhere"), ("https_proxy", "p"), ("OPENAI_API_KEY", "k")];
    variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}

fn shell(script: &str) -> (Child, Pipes) {
    let program = Program { command: "sh", args: &["-c".into(), script.into()], env: &BTreeMap::new(), cwd: None };
    Child::start(&program, &host()).expect("sh starts")
}

async fn started(script: &str) -> (Child, Pipes) {
    let (child, mut pipes) = shell(script);
    pipes.stdout.read_u8().await.expect("it says that it has started");
    (child, pipes)
}

async fn until_none_is_left(mut stdout: ChildStdout) -> String {
    let mut text = String::new();
    let read = tokio::time::timeout(Duration::from_secs(30), stdout.read_to_string(&mut text)).await;
    read.expect("a process is left").expect("the output is text");
    text
}

#[tokio::test]
async fn a_child_gets_its_own_variables_and_none_of_the_servers_keys() {
    let env = BTreeMap::from([("HOME".into(), "/own".into()), ("OWN".into(), "a b".into())]);
    let (_child, pipes) = Child::start(&Program { command: "env", args: &[], env: &env, cwd: None }, &host()).unwrap();
    let output = until_none_is_left(pipes.stdout).await;
    let variables: Vec<&str> = output.lines().filter(|line| !line.starts_with("SIDELIGHT_FAMILY=")).collect();
    assert_eq!(variables, ["HOME=/own", "OWN=a b", "PATH=/usr/bin:/bin", "https_proxy=p"]);
}

#[tokio::test]
async fn what_keeps_it_from_starting_is_named() {
    let error = |command, cwd| {
        Child::start(&Program { command, args: &[], env: &BTreeMap::new(), cwd }, &host()).err().unwrap().to_string()
    };
    assert!(error("no-such-program", None).starts_with("the program no-such-program was not found"));
    assert_eq!(error("sh", Some(Path::new("/no/such"))), "the folder /no/such does not exist");
    assert!(error("/dev/null", None).contains("Permission denied"));
}

#[tokio::test]
async fn a_child_that_leaves_when_its_input_closes_gets_no_signal() {
    let (child, pipes) = started("printf +; cat; echo saved >&2").await;
    drop(pipes.stdin);
    assert_eq!(child.stop().await.to_string(), "exited with code 0");
    assert_eq!(child.stderr().lines(), ["saved"]);
}

#[tokio::test]
async fn the_program_behind_a_wrapper_has_time_to_clean_up() {
    let (child, _pipes) = started("(trap 'echo saved >&2; exit' TERM; (printf +; exec sleep 600) & wait) & wait").await;
    assert_eq!(child.stop().await.to_string(), "was ended by signal 15 (SIGTERM)");
    assert_eq!(child.stderr().lines(), ["saved"]);
}

#[tokio::test]
async fn a_stop_leaves_nothing_of_a_stubborn_family() {
    let (child, pipes) = started(STUBBORN).await;
    assert_eq!(child.stop().await.to_string(), "was ended by signal 9 (SIGKILL)");
    until_none_is_left(pipes.stdout).await;
}

#[tokio::test]
async fn dropping_it_leaves_nothing() {
    let (child, pipes) = started(STUBBORN).await;
    drop(child);
    until_none_is_left(pipes.stdout).await;
}

#[tokio::test]
async fn a_crash_leaves_only_its_last_words() {
    let (child, pipes) = shell("sleep 600 & printf 'no key' >&2; exit 3");
    assert_eq!(child.ended().await.to_string(), "exited with code 3");
    assert_eq!(child.stderr().lines(), ["no key"]);
    until_none_is_left(pipes.stdout).await;
}

/// No code of ours runs to stop the family: the watcher only sees its pipe close, as it does after `kill -9`.
#[test]
fn the_end_of_the_runtime_leaves_nothing() {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (_child, pipes) = runtime().block_on(started(STUBBORN));
    let stdout = pipes.stdout.into_owned_fd().unwrap();
    runtime().block_on(async { until_none_is_left(ChildStdout::from_std(stdout.into()).unwrap()).await });
}
