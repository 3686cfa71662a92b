//! A snapshot plus a cursor gives the exact thread, wherever a stream is cut and whatever happens meanwhile.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use std::{pin::pin, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::{StreamExt, stream::BoxStream};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;
use sidelight_protocol::*;
use sidelight_store::{Location, Store};
use sidelight_threads::*;
use tempfile::TempDir;
use tokio::sync::mpsc;

/// An agent that hands each of its turns to the test, and tools that always ask.
struct Puppet(mpsc::UnboundedSender<Turn>);

#[async_trait]
impl Agent for Puppet {
    fn name(&self) -> String {
        "Puppet".into()
    }

    async fn run(&self, turn: Turn) -> std::result::Result<(), Problem> {
        self.0.send(turn).ok();
        std::future::pending().await
    }

    fn resumes(&self) -> bool {
        true
    }
}

impl Agents for Puppet {
    fn get(&self, _: &str) -> Option<Arc<dyn Agent>> {
        Some(Arc::new(Puppet(self.0.clone())))
    }

    fn default_id(&self) -> Option<String> {
        Some("puppet".into())
    }
}

#[async_trait]
impl Tools for Puppet {
    async fn specs(&self, _: &Scope) -> Vec<ToolSpec> {
        Vec::new()
    }

    async fn resolve(&self, _: &Scope, name: &str, arguments: JsonObject) -> Resolved {
        Resolved { name: name.into(), tool: None, via: None, arguments, by_handle: Vec::new() }
    }

    async fn call(&self, call: &Call) -> Result<CallOutcome> {
        let approval = json!({"callId": call.id(), "summary": "", "tool": "", "description": "", "definitionHash": "",
            "requester": "", "canRemember": false, "arguments": {}});
        call.ask(sidelight_protocol::Question::Approval(serde_json::from_value(approval).unwrap())).await?;
        Ok(CallOutcome { state: CallState::Done, result: ToolResult::text("ran") })
    }

    fn for_model(&self, _: &ToolPart, result: ToolResult) -> ToolResult {
        result
    }
}

struct Server {
    store: Store,
    threads: Threads,
    turns: mpsc::UnboundedReceiver<Turn>,
    turn: Option<Turn>,
}

impl Server {
    async fn start(folder: &TempDir) -> Self {
        let store = Store::open(&Location::Sqlite(folder.path().join("store.db"))).await.unwrap();
        let (sender, turns) = mpsc::unbounded_channel();
        let puppet = Arc::new(Puppet(sender));
        let limits = Limits { queued_messages: 100, ..Limits::default() };
        let threads = Threads::start(
            store.clone(),
            puppet.clone(),
            puppet,
            Arc::new(NoRules),
            Options { limits, auto_title: false },
        );
        threads.recover(OWNER).await.unwrap();
        Self { threads, store, turns, turn: None }
    }

    /// What is not committed yet is lost.
    async fn crash(self) {
        self.threads.stop();
        self.store.close().await;
    }

    /// It may have ended, and then writing to it must do nothing.
    fn latest_turn(&mut self) -> Option<Turn> {
        while let Ok(turn) = self.turns.try_recv() {
            self.turn = Some(turn);
        }
        self.turn.clone()
    }
}

/// A client that knows only what the stream told it.
struct Client {
    thread: Thread,
    stream: Option<BoxStream<'static, Event>>,
    turns_ended: usize,
}

impl Client {
    async fn read_to(&mut self, live: &Arc<LiveThread>, seq: Seq) {
        let stream = self.stream.get_or_insert_with(|| {
            let events = live.clone().follow(self.thread.seq).flat_map(|run| futures::stream::iter(run.unwrap()));
            events.map(|event| serde_json::from_str(&event.json).unwrap()).boxed()
        });
        while self.thread.seq < seq {
            let event = tokio::time::timeout(Duration::from_secs(60), stream.next()).await.unwrap().unwrap();
            let may_jump = matches!(event.change, Change::Snapshot { .. }) && event.seq > self.thread.seq;
            assert!(may_jump || event.seq == self.thread.seq + 1, "event {} came after {}", event.seq, self.thread.seq);
            self.turns_ended += usize::from(matches!(event.change, Change::TurnEnded { .. }));
            let before = self.thread.messages.clone();
            self.thread.apply(&event);
            for (old, new) in before.iter().zip(&self.thread.messages) {
                assert!(old.id == new.id && new.text().starts_with(&old.text()), "{old:?} became {new:?}");
            }
            assert!(self.thread.messages.len() >= before.len());
        }
    }
}

#[derive(Clone, Debug)]
enum Move {
    Send,
    Write(Vec<String>),
    Think,
    CallTool,
    Answer,
    Rename,
    Stop,
    Crash,
    /// Reads this many tenths of what there is to read.
    Read(Seq),
    Cut,
    /// Starts again from a snapshot, as a reloaded page does.
    Reload,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        3 => Just(Move::Send),
        6 => prop::collection::vec("[a-cé\n\t\"]{1,3}", 1..6).prop_map(Move::Write),
        1 => Just(Move::Think),
        2 => Just(Move::CallTool),
        1 => Just(Move::Answer),
        1 => Just(Move::Rename),
        2 => Just(Move::Stop),
        1 => Just(Move::Crash),
        6 => (1..=10_i64).prop_map(Move::Read),
        4 => Just(Move::Cut),
        1 => Just(Move::Reload),
    ];
    prop::collection::vec(one, 1..50)
}

async fn play(moves: Vec<Move>) {
    let folder = TempDir::new().unwrap();
    let mut server = Server::start(&folder).await;
    let empty = server.threads.create("me", None).await.unwrap().snapshot(None, 1).await.unwrap();
    let new_client = || Client { thread: empty.clone(), stream: None, turns_ended: 0 };
    let (mut client, mut reloaded) = (new_client(), new_client());
    for (number, next) in moves.into_iter().enumerate() {
        let live = server.threads.open("me", &empty.id).await.unwrap();
        match (next, server.latest_turn()) {
            (Move::Send, _) => drop(live.send(format!("message {number}"), None).await.unwrap()),
            (Move::Write(words), Some(turn)) => {
                for word in words {
                    turn.text(&word).await;
                }
            }
            (Move::Think, Some(turn)) => turn.reasoning("hm").await,
            (Move::CallTool, Some(turn)) => {
                let call_id = turn.start_call("tool");
                turn.call_arguments(&call_id, "{}").await;
                tokio::spawn(async move {
                    turn.call_tools(vec![ToolRequest::new(call_id, "tool", Ok(JsonObject::new()))]).await
                });
            }
            (Move::Answer, _) => {
                if let Some(ask) = live.snapshot(None, 1).await.unwrap().asks.first() {
                    server.threads.answer("me", &ask.id, json!({"decision": "allow"}), "browser").await.unwrap();
                }
            }
            (Move::Rename, _) => live.update(titled(&format!("title {number}"))).await.unwrap(),
            (Move::Stop, _) => live.interrupt().await.unwrap(),
            (Move::Crash, _) => {
                (client.stream, reloaded.stream) = (None, None);
                server.crash().await;
                server = Server::start(&folder).await;
            }
            (Move::Read(tenths), _) => {
                let unread = live.snapshot(None, 1).await.unwrap().seq - client.thread.seq;
                client.read_to(&live, client.thread.seq + unread * tenths / 10).await;
            }
            (Move::Cut, _) => client.stream = None,
            (Move::Reload, _) => reloaded = Client { thread: live.snapshot(None, 1000).await.unwrap(), ..new_client() },
            (_, None) => {}
        }
    }

    let live = server.threads.open("me", &empty.id).await.unwrap();
    let truth = loop {
        match live.snapshot(None, 1000).await.unwrap() {
            thread if thread.status == ThreadStatus::Idle => break thread,
            _ => live.interrupt().await.unwrap(),
        }
    };
    let mut from_the_start = new_client();
    for client in [&mut client, &mut reloaded, &mut from_the_start] {
        client.read_to(&live, truth.seq).await;
        assert_eq!(client.thread, truth);
    }
    let turns = truth.messages.len() / 2;
    assert_eq!((client.turns_ended, from_the_start.turns_ended), (turns, turns));
    assert!(truth.messages.iter().flat_map(Message::tools).all(|call| call.state.is_final() && call.result.is_some()));

    // Each commit trims the journal by dozens of rows.
    for _ in 0..5 {
        live.update(titled("end")).await.unwrap();
    }
    assert_eq!(server.store.journal_rows().await.unwrap(), [""; 0]);
    server.crash().await;
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stream_cut_anywhere_resumes_with_no_gap_or_repeat(moves in moves()) {
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap().block_on(play(moves));
    }
}

#[tokio::test]
async fn a_follower_that_does_not_read_slows_nothing_and_misses_nothing() {
    let folder = TempDir::new().unwrap();
    let mut server = Server::start(&folder).await;
    let live = server.threads.create("me", None).await.unwrap();
    live.send("go".into(), None).await.unwrap();
    let turn = server.turns.recv().await.unwrap();
    let mut slow = Client { thread: live.snapshot(None, 9).await.unwrap(), stream: None, turns_ended: 0 };
    turn.text("first").await;
    slow.read_to(&live, slow.thread.seq + 1).await;

    let mut fast = pin!(live.clone().follow(slow.thread.seq));
    for _ in 0..1000 {
        turn.text(".").await;
        fast.next().await.unwrap().unwrap();
    }
    let truth = live.snapshot(None, 9).await.unwrap();
    slow.read_to(&live, truth.seq).await;
    assert_eq!(slow.thread, truth);
    assert_eq!(truth.messages[1].text().len(), 1005);
}

#[tokio::test]
async fn followers_that_are_left_in_mid_read_hold_no_connection() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(&folder).await;
    let live = server.threads.create("me", None).await.unwrap();
    live.send("go".into(), None).await.unwrap();
    live.interrupt().await.unwrap();
    let mut followers: Vec<_> = (0..20).map(|_| live.clone().follow(0).boxed()).collect();
    for _ in 0..20 {
        for follower in &mut followers {
            let _ = futures::poll!(follower.next());
        }
        assert_eq!(live.snapshot(None, 9).await.unwrap().messages.len(), 2);
    }
}

fn titled(title: &str) -> sidelight_protocol::ThreadPatch {
    sidelight_protocol::ThreadPatch { title: Some(title.to_owned()), ..Default::default() }
}
