//! Every method of the store, on SQLite and on PostgreSQL.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use serde_json::{from_value, json};
use sidelight_protocol::{
    AskOutcome, AuditAction, CallState, Message, Seq, Settings, ThreadStatus, ThreadSummary, ViewRef,
};
use sidelight_store::*;
use tempfile::TempDir;

/// Makes two tests of each function.
macro_rules! on_both {
    ($($test:ident)*) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                let folder = super::TempDir::new().unwrap();
                let location = format!("sqlite://{}/store.db", folder.path().display()).parse().unwrap();
                super::$test(super::Store::open(&location).await.unwrap(), location).await;
            })*
        }
        mod postgres {
            $(#[tokio::test]
            async fn $test() {
                let location = sidelight_testkit::fresh_postgres().await.parse().unwrap();
                super::$test(super::home_of_all(&location).await, location).await;
            })*
        }
    };
}

on_both!(
    a_backup_knows_every_table
    threads_are_listed_and_searched_by_owner
    an_old_epoch_cannot_write
    a_checkpoint_replaces_its_fragments
    a_new_server_finds_unfolded_fragments_in_the_log
    a_commit_can_be_repeated
    audit_entries_of_one_millisecond_keep_their_order
    deleting_leaves_nothing_of_a_thread
    an_app_keeps_its_state_and_context
    switches_change_one_by_one
    revoking_a_source_leaves_the_others
    what_belongs_to_a_person_is_theirs
    secrets_open_only_with_their_key
    codes_and_tasks_are_taken_once_and_in_time
);

fn summary(id: &str, updated_at: i64) -> ThreadSummary {
    ThreadSummary {
        id: id.into(),
        title: format!("Überblick {id}"),
        agent: None,
        app_id: None,
        status: ThreadStatus::Idle,
        created_at: 0,
        updated_at,
        pinned: None,
        archived: None,
    }
}

fn running(id: &str) -> Write {
    Write::Summary { summary: Box::new(ThreadSummary { status: ThreadStatus::Running, ..summary(id, 0) }), busy: true }
}

fn event(seq: Seq) -> StoredEvent {
    StoredEvent { seq, json: json!({"text": format!("{seq}\t\n\0")}).to_string().into() }
}

fn user_message(id: &str, text: &str) -> Box<Message> {
    let message =
        json!({"id": id, "role": "user", "parts": [{"kind": "text", "text": text}], "createdAt": 0, "open": false});
    from_value(message).unwrap()
}

fn message(seq: Seq, text: &str) -> Write {
    Write::Message { seq, message: user_message(&new_id("msg"), text) }
}

fn writes(id: &str, epoch: i64, writes: Vec<Write>) -> ThreadWrites {
    ThreadWrites { thread_id: id.into(), epoch, writes }
}

async fn create(store: &Store, ids: &[&str]) {
    for id in ids {
        store.create_thread("me", summary(id, 0)).await.unwrap();
    }
}

async fn commit(store: &Store, number: i64, threads: &[ThreadWrites]) -> Vec<String> {
    store.commit(&Commit { number, threads, trim: &[] }).await.unwrap()
}

async fn log(store: &Store, id: &str) -> Vec<StoredEvent> {
    store.events_after(id, 0, 100).await.unwrap().into_iter().map(|row| row.event).collect()
}

async fn home_of_all(location: &Location) -> Store {
    let store = Store::open(location).await.unwrap();
    store.join("").await.unwrap();
    assert!(store.take_home("me").await.unwrap() && store.take_home("you").await.unwrap());
    store
}

#[tokio::test]
async fn sqlite_takes_one_server_at_a_time() {
    let folder = TempDir::new().unwrap();
    let location = Location::Sqlite(folder.path().join("store.db"));
    let store = Store::open(&location).await.unwrap();
    assert!(matches!(Store::open(&location).await, Err(StoreError::InUse(_))));
    store.close().await;
    Store::open(&location).await.unwrap();
}

async fn a_backup_knows_every_table(_: Store, location: Location) {
    assert_eq!(location.unknown_tables().await.unwrap(), [""; 0]);
}

async fn threads_are_listed_and_searched_by_owner(store: Store, _: Location) {
    for (owner, id, updated_at) in [("me", "a", 1), ("me", "b", 2), ("me", "c", 2), ("you", "d", 3)] {
        store.create_thread(owner, summary(id, updated_at)).await.unwrap();
    }
    let texts = [("a", "ÉTÉ 100% a\\b \0"), ("b", "1000 a_b"), ("d", "été")];
    commit(&store, 1, &texts.map(|(id, text)| writes(id, 1, vec![message(1, text)]))).await;
    let list = async |search: &str, after: Option<ThreadCursor>, limit| -> String {
        store
            .list_threads("me", &ThreadFilter { text: search, after: after.as_ref(), ..ThreadFilter::default() }, limit)
            .await
            .unwrap()
            .into_iter()
            .map(|thread| thread.id)
            .collect()
    };
    assert_eq!(list("", None, 2).await, "cb");
    assert_eq!(list("", Some(ThreadCursor { updated_at: 2, id: "c".into() }), 9).await, "ba");
    for (search, found) in [
        ("été", "a"),
        ("ete 100%", "a"),
        ("1000 a_b", "b"),
        ("a\\b", "ba"),
        ("\0", ""),
        ("%", ""),
        ("üBERBLICK C", "c"),
        ("' OR 1=1", ""),
    ] {
        assert_eq!(list(search, None, 9).await, found, "{search}");
    }
    assert!(store.claim_thread("me", "d").await.unwrap().is_none());
    assert!(store.claim_thread("me", "a\0").await.unwrap().is_none());
}

async fn an_old_epoch_cannot_write(store: Store, _: Location) {
    create(&store, &["a", "b"]).await;
    commit(&store, 1, &[writes("a", 1, vec![running("a"), Write::Fragment(event(1))])]).await;
    assert_eq!(store.claim_thread("me", "a").await.unwrap().unwrap().epoch, 2);
    let late = writes("a", 1, vec![Write::Fragment(event(2)), Write::Event(event(3))]);
    assert_eq!(commit(&store, 2, &[late, writes("b", 1, vec![Write::Event(event(1))])]).await, ["a"]);
    assert_eq!([log(&store, "a").await, log(&store, "b").await], [[event(1)], [event(1)]]);
    assert_eq!(store.journal_rows().await.unwrap().len(), 1);

    let only_fragments = ["a", "b"].map(|id| writes(id, 1, vec![Write::Fragment(event(2))]));
    assert_eq!(commit(&store, 3, &only_fragments).await, ["a"]);
    assert_eq!(store.journal_rows().await.unwrap()[1], format!("b\t2\t{}\n", event(2).json));
}

async fn a_checkpoint_replaces_its_fragments(store: Store, _: Location) {
    create(&store, &["a"]).await;
    let open = vec![Write::Event(event(1)), Write::Event(event(2)), message(2, "first"), Write::Fragment(event(3))];
    commit(&store, 1, &[writes("a", 1, open)]).await;
    let checkpoint = Write::Checkpoint { after: 1, event: event(4), thread: "head".into() };
    let end = [writes("a", 1, vec![checkpoint, message(4, "second\0"), Write::Event(event(5))])];
    store.commit(&Commit { number: 2, threads: &end, trim: &[1] }).await.unwrap();

    assert_eq!(log(&store, "a").await, [event(1), event(4), event(5)]);
    let rows = store.events_since_checkpoint("a").await.unwrap();
    assert_eq!(
        rows.iter().map(|row| (row.event.seq, row.checkpoint.as_deref())).collect::<Vec<_>>(),
        [(4, Some("head")), (5, None)]
    );
    assert!(store.journal_rows().await.unwrap().is_empty());
    let texts = async |seq, limit| {
        store.messages_through("a", seq, seq, limit).await.unwrap().iter().map(Message::text).collect::<Vec<_>>()
    };
    assert_eq!([texts(3, 9).await, texts(4, 1).await], [["first"], ["second\0"]]);
    let last = store.messages_through("a", 4, 4, 1).await.unwrap().remove(0);
    assert_eq!(store.message_place("a", &last.id).await.unwrap().map(|place| place.seq), Some(4));
}

async fn a_new_server_finds_unfolded_fragments_in_the_log(store: Store, location: Location) {
    create(&store, &["a", "b"]).await;
    let checkpoint = Write::Checkpoint { after: 0, event: event(2), thread: "head".into() };
    let busy = vec![running("a"), Write::Fragment(event(1)), checkpoint, Write::Fragment(event(3))];
    commit(&store, 1, &[writes("a", 1, busy), writes("b", 1, vec![Write::Fragment(event(1))])]).await;
    store.close().await;

    let (dead, store) = (store.instance(), Store::open(&location).await.unwrap());
    if store.is_shared() {
        store.remove_instance(&dead).await.unwrap();
    }
    assert_eq!(store.stranded_people().await.unwrap(), ["me"]);
    assert_eq!(store.busy_threads("me").await.unwrap(), ["a"]);
    assert_eq!((log(&store, "a").await, log(&store, "b").await), (vec![event(2), event(3)], vec![]));
    assert!(store.journal_rows().await.unwrap().is_empty());
    assert_eq!(commit(&store, 1, &[writes("a", 1, vec![Write::Event(event(4))])]).await, ["a"]);
}

fn one_of_each() -> Vec<Write> {
    let ask = json!({"id": "ask", "createdAt": 0, "expiresAt": 1, "kind": "approval", "callId": "call", "summary": "", "tool": "s.t",
        "description": "", "definitionHash": "", "requester": "", "canRemember": true, "arguments": {}});
    let call = json!({"id": "call", "caller": "agent:a", "tool": "s.t", "arguments": {"z": "\0", "a": 1}, "basis": "asked",
        "decidedBy": "me", "decidedAt": 0, "state": "running"});
    vec![
        Write::Event(event(1)),
        Write::Fragment(event(2)),
        message(1, "hello"),
        Write::Blob("cut".into()),
        Write::Queued(user_message("queued", "waits")),
        Write::Queued(user_message("withdrawn", "regretted")),
        Write::Withdrawn { message_id: "withdrawn".into() },
        Write::ClientId { client_id: "c\0".into(), message_id: "m".into() },
        Write::Step { message_id: "m".into(), part_count: 2, note: Some(json!({"signature": "s"})) },
        Write::AskOpened(from_value(ask).unwrap()),
        Write::AskClosed {
            ask_id: "ask".into(),
            outcome: AskOutcome::Answered,
            answer: Some(("me".into(), json!({}))),
            at: 1,
        },
        Write::Call(from_value(call).unwrap()),
        Write::CallEnded { call_id: "call".into(), state: CallState::Done },
    ]
}

async fn a_commit_can_be_repeated(store: Store, _: Location) {
    create(&store, &["a"]).await;
    let all = [writes("a", 1, one_of_each())];
    commit(&store, 1, &all).await;
    commit(&store, 1, &all).await;
    assert_eq!((log(&store, "a").await, store.journal_rows().await.unwrap().len()), (vec![event(1)], 1));
    assert_eq!(store.message_for_client_id("a", "c\0").await.unwrap().as_deref(), Some("m"));
    assert_eq!(
        store.steps("a", &["m"]).await.unwrap(),
        [StepRow { message_id: "m".into(), part_count: 2, note: Some(json!({"signature": "s"})) }]
    );
    assert_eq!(store.thread_of_ask("me", "ask").await.unwrap().as_deref(), Some("a"));
    assert_eq!(store.thread_of_ask("you", "ask").await.unwrap(), None);
    assert_eq!(store.blob("me", "a", &hash("cut")).await.unwrap().as_deref(), Some("cut"));
    assert_eq!(store.queued_parts("a", "queued").await.unwrap(), user_message("", "waits").parts);
    assert!(store.queued_parts("a", "withdrawn").await.unwrap().is_empty());
    let calls = store.calls("a", None).await.unwrap();
    assert_eq!((calls.len(), calls[0].state), (1, CallState::Done));
    assert_eq!(calls[0].arguments.arguments.keys().collect::<Vec<_>>(), ["z", "a"]);
    for (id, found) in [("call", 1), ("other\0", 0)] {
        assert_eq!(store.calls("a", Some(id)).await.unwrap().len(), found);
    }
}

async fn audit_entries_of_one_millisecond_keep_their_order(store: Store, _: Location) {
    let ids: Vec<String> = ["call", "ask", "aud"].into_iter().cycle().take(20).map(new_id).collect();
    let entry = |id: &String| Audited { id: id.clone(), at: 1, ..Audited::new("me", AuditAction::Call, "", "") };
    // An entry that is written again stays where it was.
    for id in ids.iter().chain(&ids[..5]) {
        store.audit(&entry(id)).await.unwrap();
    }
    for person in ["", "me"] {
        let (mut filter, mut paged) = (AuditFilter { person: person.into(), ..AuditFilter::default() }, Vec::new());
        for is_last in [false, false, false, true] {
            let (entries, next) = store.audit_page(&filter, 5).await.unwrap();
            assert_eq!(next.is_none(), is_last);
            paged.extend(entries.into_iter().map(|entry| entry.id));
            filter.before = next;
        }
        paged.reverse();
        assert_eq!(paged, ids);
    }
}

async fn deleting_leaves_nothing_of_a_thread(store: Store, _: Location) {
    create(&store, &["gone", "kept"]).await;
    commit(&store, 1, &[writes("gone", 1, one_of_each()), writes("kept", 1, vec![Write::Fragment(event(1))])]).await;
    let shared = store.put_blob("gone", "<p>\0shared").await.unwrap();
    assert_eq!(store.put_blob("kept", "<p>\0shared").await.unwrap(), shared);
    let private = store.put_blob("gone", "<p>private").await.unwrap();
    let view = ViewRef { id: "view".into(), title: "\0".into(), height: None, url: None, app: None };
    store.put_view("gone", &view, Some(&private), None).await.unwrap();
    assert_eq!(store.views("gone").await.unwrap(), std::slice::from_ref(&view));
    assert_eq!(
        store.view("me", "gone", "view").await.unwrap(),
        Some(StoredView { view, html: Some("<p>private".into()), manifest: None })
    );
    for (owner, thread) in [("you", "gone"), ("me", "kept")] {
        assert!(store.view(owner, thread, "view").await.unwrap().is_none());
        assert!(store.blob(owner, thread, &private.hash).await.unwrap().is_none());
    }

    commit(&store, 2, &[writes("gone", 1, vec![Write::Fragment(event(3)), Write::Delete])]).await;
    assert_eq!(store.journal_rows().await.unwrap(), [format!("kept\t1\t{}\n", event(1).json)]);
    assert!(log(&store, "gone").await.is_empty() && store.calls("gone", None).await.unwrap().is_empty());
    assert!(store.steps("gone", &["m"]).await.unwrap().is_empty() && store.views("gone").await.unwrap().is_empty());
    assert_eq!(store.blob("me", "kept", &shared.hash).await.unwrap().as_deref(), Some("<p>\0shared"));
    // A view finds its HTML by hash alone, which shows whether the body itself is gone.
    let probe = ViewRef { id: "probe".into(), title: String::new(), height: None, url: None, app: None };
    store.put_view("kept", &probe, Some(&private), None).await.unwrap();
    assert_eq!(store.view("me", "kept", "probe").await.unwrap().unwrap().html, None);
}

async fn an_app_keeps_its_state_and_context(store: Store, _: Location) {
    create(&store, &["a"]).await;
    let csp = json!({"connectDomains": [], "resourceDomains": [], "frameDomains": [], "baseUriDomains": []});
    let manifest = json!({"dialect": "mcp", "tool": {"name": "\0"}, "csp": csp, "permissions": [], "warnings": []});
    let manifest = from_value(manifest).unwrap();
    for id in ["one", "two"] {
        let view = ViewRef { id: id.into(), title: String::new(), height: None, url: None, app: None };
        store.put_view("a", &view, None, Some(&manifest)).await.unwrap();
    }
    assert_eq!(store.view_record("me", "a", "one").await.unwrap().unwrap().manifest, Some(manifest));
    assert!(store.view_record("you", "a", "one").await.unwrap().is_none());

    let object = from_value(json!({"z": "\0", "a": 1})).unwrap();
    for value in [Some(&object), None] {
        store.put_view_state("one", value).await.unwrap();
        store.put_view_context("two", value).await.unwrap();
        assert_eq!(store.view_state("one").await.unwrap().as_ref(), value);
        assert_eq!(store.view_context("two").await.unwrap().as_ref(), value);
        assert_eq!((store.view_state("two").await.unwrap(), store.view_context("one").await.unwrap()), (None, None));
        assert_eq!(store.views_with_context("a").await.unwrap(), Vec::from_iter(value.map(|_| "two")));
    }
}

async fn switches_change_one_by_one(store: Store, _: Location) {
    create(&store, &["a", "b"]).await;
    for changes in [
        json!({"sources": {"s": false, "t": false}, "tools": {"s": true, "\0": null}, "appCalls": {"s": true}}),
        json!({"sources": {"t": null}, "appCalls": {"s": false}}),
    ] {
        store.change_switches("a", &from_value(changes).unwrap()).await.unwrap();
    }
    let expected = json!({"sources": {"s": false}, "tools": {"s": true}, "appCalls": {"s": false}});
    assert_eq!(json!(store.switches("a").await.unwrap()), expected);
    assert_eq!(store.switches("b").await.unwrap(), Default::default());
    commit(&store, 1, &[writes("a", 1, vec![Write::Delete])]).await;
    assert_eq!(store.switches("a").await.unwrap(), Default::default());
}

async fn revoking_a_source_leaves_the_others(store: Store, _: Location) {
    create(&store, &["a"]).await;
    store.change_switches("a", &from_value(json!({"appCalls": {"s": true, "s2": true}})).unwrap()).await.unwrap();
    let sending_sources = vec!["s".into(), "s2".into()];
    store.put_settings("me", &Settings { sending_sources, ..Settings::default() }).await.unwrap();
    for tool in ["s.t", "s2.t"] {
        store.put_allowance("me", tool, "hash").await.unwrap();
    }
    store.revoke_source("you", "s2").await.unwrap();
    store.revoke_source("me", "s").await.unwrap();
    assert_eq!(json!(store.switches("a").await.unwrap().app_calls), json!({"s2": true}));
    assert_eq!(store.settings("me").await.unwrap().sending_sources, ["s2"]);
    let tools: Vec<String> = store.allowances("me").await.unwrap().into_iter().map(|allowed| allowed.tool).collect();
    assert_eq!(tools, ["s2.t"]);
}

async fn what_belongs_to_a_person_is_theirs(store: Store, _: Location) {
    let me = store.find_or_add_person(None).await.unwrap();
    store.put_session("live", &me, now() + 600_000).await.unwrap();
    store.put_session("old", &me, now() - 1).await.unwrap();
    let holder = async |session| store.person_with_session(session).await.unwrap().map(|person| person.id);
    assert_eq!([holder("live").await, holder("old").await], [Some(me), None]);
    store.delete_session("live").await.unwrap();
    assert_eq!(holder("live").await, None);

    for views in [true, false] {
        store.put_settings("me", &Settings { views, ..Settings::default() }).await.unwrap();
    }
    assert!(!store.settings("me").await.unwrap().views && store.settings("you").await.unwrap().views);

    for definition in ["old", "new"] {
        store.put_allowance("me", "s.t", definition).await.unwrap();
    }
    for (owner, definition, allowed) in [("me", "new", true), ("me", "old", false), ("you", "new", false)] {
        assert_eq!(store.is_allowed(owner, "s.t", definition).await.unwrap(), allowed);
    }
    assert_eq!(store.allowances("me").await.unwrap().len(), 1);
    assert!(!store.delete_allowance("you", "s.t").await.unwrap() && store.delete_allowance("me", "s.t").await.unwrap());
}

async fn secrets_open_only_with_their_key(store: Store, _: Location) {
    let (key, other) = (SealingKey::new("one"), SealingKey::new("two"));
    store.put_secret(&key, "me", "agent", "a", "sk-a").await.unwrap();
    store.put_secret(&other, "me", "agent", "b", "sk-b").await.unwrap();
    let secrets = store.secrets(&key, "me", "agent").await.unwrap();
    assert!(matches!(&secrets[..], [(_, Ok(text)), (_, Err(StoreError::Unsealable))] if text == "sk-a"));
    assert!(store.secrets(&key, "you", "agent").await.unwrap().is_empty());
    store.delete_secret("me", "agent", "b").await.unwrap();
    assert_eq!(store.secrets(&key, "me", "agent").await.unwrap().len(), 1);
}

#[tokio::test]
async fn an_instance_that_was_removed_cannot_write() {
    let location = sidelight_testkit::fresh_postgres().await.parse().unwrap();
    let (stalled, other) = (home_of_all(&location).await, Store::open(&location).await.unwrap());
    other.join("").await.unwrap();
    create(&stalled, &["a"]).await;
    assert!(!other.take_home("me").await.unwrap());
    assert!(matches!(other.claim_thread("me", "a").await, Err(StoreError::NotHome)));

    other.remove_instance(&stalled.instance()).await.unwrap();
    for write in [Write::Fragment(event(1)), Write::Event(event(1))] {
        let threads = [writes("a", 1, vec![write])];
        let commit = Commit { number: 1, threads: &threads, trim: &[] };
        assert_eq!(patiently(|| stalled.commit(&commit)).await.unwrap(), ["a"]);
    }
    assert!(matches!(patiently(|| stalled.claim_thread("me", "a")).await, Err(StoreError::NotHome)));
    assert!(matches!(patiently(|| stalled.create_thread("me", summary("b", 0))).await, Err(StoreError::NotHome)));
    assert!(!patiently(|| stalled.take_home("me")).await.unwrap());
    assert!(other.take_home("me").await.unwrap() && other.claim_thread("me", "a").await.unwrap().is_some());
    assert!(log(&other, "a").await.is_empty() && other.journal_rows().await.unwrap().is_empty());
}

async fn codes_and_tasks_are_taken_once_and_in_time(store: Store, _: Location) {
    store.create_thread("me", summary("t", 0)).await.unwrap();
    for (id, deadline) in [("fresh", now() + 60_000), ("stale", now() - 1)] {
        let task = json!({"id": id, "threadId": "t", "summary": "", "step": {"type": "find", "text": "\0"}, "timeLeftMs": 1, "offLimits": []});
        store.put_browser_task(&from_value(task).unwrap(), "call", "device", deadline).await.unwrap();
        store.put_pairing("me", id, deadline).await.unwrap();
    }
    for (id, is_taken) in [("stale", false), ("fresh", true), ("fresh", false)] {
        assert_eq!(store.claim_browser_task(id, now() + 60_000).await.unwrap(), is_taken);
        assert_eq!(store.take_pairing(id).await.unwrap().is_some(), is_taken);
    }
    let device = store.pair_device("me", "install\0", "name\0", "credential").await.unwrap();
    assert!(
        store.devices("you").await.unwrap().is_empty()
            && store.delete_device("you", &device.id).await.unwrap().is_none()
    );
    assert_eq!(store.device_with("credential").await.unwrap(), Some(device));
}
