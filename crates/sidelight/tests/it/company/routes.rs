//! Every route of the table, tried by those who must not get through. The server describes its own table, and a route
//! whose parameters or body this file does not know fails the tests.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    mcp_endpoint,
    support::{
        App, Chat, Device, Kit, Tab, acp_section, bearer, buttons_of, eventually, parts_of, subscription, wav, word,
    },
};

/// In every name and text of the first person.
const MARK: &str = "confidential";

/// Each needs no credential, or checks one of its own. A test below, or of its own feature, tries that check.
const PUBLIC: [&str; 18] = [
    "DELETE /mcp",
    "GET /.well-known/jwks.json",
    "GET /api/devices/socket",
    "GET /api/login",
    "GET /frames/probe",
    "GET /frames/sample",
    "GET /frames/{ticket}",
    "GET /healthz",
    "GET /login",
    "GET /login/callback",
    "GET /login/provider",
    "GET /mcp",
    "GET /metrics",
    "GET /oauth/callback",
    "GET /readyz",
    "POST /api/login",
    "POST /api/login/invitation",
    "POST /mcp",
];

struct Route {
    method: Method,
    path: String,
    id: String,
    access: String,
    takes_body: bool,
}

impl std::fmt::Display for Route {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.method, self.path)
    }
}

async fn table(app: &App) -> Vec<Route> {
    let (description, mut routes) = (app.get("/api/openapi.json").await, Vec::new());
    for (path, operations) in description["paths"].as_object().unwrap() {
        routes.extend(operations.as_object().unwrap().iter().map(|(method, operation)| Route {
            method: method.to_uppercase().parse().unwrap(),
            path: path.clone(),
            id: word(&operation["operationId"]),
            access: word(&operation["x-access"]),
            takes_body: !operation["requestBody"].is_null(),
        }));
    }
    routes
}

/// One of everything that a path can name, by the word before it in the path.
#[derive(Clone)]
struct Belongings {
    ids: BTreeMap<&'static str, String>,
    /// What comes after an agent's id, and in a new server.
    folder: String,
    server_url: String,
}

struct Scene {
    owner: App,
    first: App,
    belongings: Belongings,
    mcp_token: String,
    _device: Device,
    _kit: Kit,
}

impl Scene {
    /// The first person's thread waits for an answer, with a message in its queue.
    async fn set() -> Self {
        let kit = Kit::remote(&["--oauth"]).await;
        let config = format!(
            "default_agent = \"test\"\n{}[apps.plan]\nname = \"Plan\"\nurl = \"http://plan.localhost:1/\"\nauth = true\n\
             [groups.everyone]\nagents = [\"test\"]\nprivate_networks = true\n\
             [groups.inner]\nagents = [\"coder\"]\napps = [\"plan\"]\n[credits.tools]\n\"*\" = 1\n\
             [voice]\nbase_url = \"{{model}}/no-audio\"",
            acp_section("owner_only = false\nfolders = [\"~\"]")
        );
        let owner = App::new().await.with(&config).started().await;
        let first = owner.member(MARK, &["inner"]).await;
        let (chat, device) = (first.new_chat().await, Device::pair(&first, MARK).await);
        let view = chat.turn_with_call(&first, "show_view", json!({"title": MARK, "html": MARK})).await;
        let table = json!({"kind": "table", "headers": [MARK], "rows": vec![[MARK]; 9000]});
        let parts = json!({"parts": [table, {"kind": "button", "label": MARK, "action": "go"}]});
        chat.turn_with_call(&first, "show_parts", parts).await;
        let message = chat.last_message(&first).await;
        first.model.reply(json!([{"call": {"name": "ask_user", "arguments": {"kind": "confirm", "title": MARK}}}]));
        let ask = chat.send(&first, MARK).await.ask().await;
        let queued = first.post(&chat.path("/messages"), json!({"text": MARK})).await;
        let mcp_token = first.post("/api/mcp-tokens", json!({"name": MARK})).await;
        first.post("/api/allowances", json!({"site": format!("https://{MARK}.example")})).await;
        let ids = [
            ("threads", json!(chat.id)),
            ("views", view["view"]["id"].clone()),
            ("messages", message["id"].clone()),
            ("buttons", buttons_of(&message)[0]["id"].clone()),
            ("blobs", parts_of(&message, "rich")[0]["parts"][0]["handle"]["hash"].clone()),
            ("asks", ask["id"].clone()),
            ("queue", queued["messageId"].clone()),
            ("devices", device.shown["id"].clone()),
            ("mcp-tokens", mcp_token["id"].clone()),
            ("tokens", first.post("/api/tokens", json!({"name": MARK, "scopes": ["read"]})).await["id"].take()),
            ("connections", first.post("/api/connections", json!({"name": MARK, "url": kit.url})).await["id"].take()),
            ("allowances", first.get("/api/allowances").await["allowances"][0]["tool"].take()),
            ("files", parts_of(&message, "rich")[0]["parts"][0]["handle"]["hash"].clone()),
            ("uploads", first.upload(MARK, MARK).await["id"].take()),
            (
                "push",
                first
                    .post("/api/push", subscription(&format!("{}/v1/chat/completions?{MARK}", first.model.url())))
                    .await["id"]
                    .take(),
            ),
            ("people", json!(first.person_id().await)),
            ("agents", json!("coder")),
            ("apps", json!("plan")),
        ];
        first.connection_in("needsSignIn").await;
        let ids = ids.into_iter().map(|(name, id)| (name, word(&id))).collect();
        let folder = owner.home.path().display().to_string();
        let belongings = Belongings { ids, folder, server_url: kit.url.clone() };
        Self { owner, first, belongings, mcp_token: word(&mcp_token["token"]), _device: device, _kit: kit }
    }

    /// All that the first person can read of their own.
    async fn state(&self) -> BTreeMap<String, String> {
        let mut state = BTreeMap::new();
        for route in table(&self.owner).await {
            if route.method == Method::GET && !["public", "admin"].contains(&&*route.access) {
                state.insert(route.to_string(), self.belongings.try_on(&self.first, &route).await.1);
            }
        }
        state
    }
}

impl Belongings {
    fn path(&self, route: &Route) -> String {
        let words: Vec<&str> = route.path.split('/').collect();
        let filled = words.iter().enumerate().map(|(at, word)| match word.starts_with('{') {
            true => {
                let id = self.ids.get(words[at - 1]).unwrap_or_else(|| panic!("give the first person one for {route}"));
                url::form_urlencoded::byte_serialize(id.as_bytes()).collect()
            }
            false => (*word).to_owned(),
        });
        let query = match &*route.id {
            "listFolders" => format!("?inside={}", self.folder),
            "readMessages" => format!("?from={}", self.ids["messages"]),
            "listThreads" | "search" => format!("?q={MARK}"),
            _ => String::new(),
        };
        filled.collect::<Vec<_>>().join("/") + &query
    }

    fn body(&self, route: &Route) -> Value {
        match &*route.id {
            _ if !route.takes_body => Value::Null,
            "createThread" | "changeSettings" | "retry" | "upload" | "transcribe" => json!({}),
            "forkThread" => json!({"messageId": self.ids["messages"]}),
            "speak" => json!({"text": "Hello."}),
            "subscribe" => subscription(&self.server_url),
            "importThread" => {
                let message = json!({"id": "", "role": "user", "createdAt": 0, "open": false, "parts": []});
                json!({"format": "sidelight-thread", "version": 1, "messages": [message]})
            }
            "changeThread" => json!({"title": "Taken"}),
            "sendMessage" => json!({"text": "Taken"}),
            "answerAsk" => json!({"confirmed": true}),
            "runTool" => json!({"name": "sidelight.get_app_context", "arguments": {}}),
            "changeSwitches" => json!({"sources": {"any": false}}),
            "setOption" => json!({"id": "mode", "value": "code"}),
            "createFrame" => json!({"viewId": self.ids["views"], "opaque": true}),
            "pickThreadDevice" => json!({"deviceId": self.ids["devices"]}),
            "fillPrompt" => json!({"source": self.ids["connections"], "name": "review"}),
            "allowSite" => json!({"site": "https://other.example"}),
            "addConnection" => json!({"name": "Other", "url": self.server_url}),
            "mintMcpToken" | "mintToken" => json!({"name": "Other", "scopes": ["read"]}),
            "addAgent" | "listModels" => json!({"kind": "none"}),
            "invitePerson" | "changePerson" => json!({"name": "Other", "role": "admin"}),
            _ => panic!("give {route} a body that it accepts"),
        }
    }

    /// The status and the body, which for a stream is empty.
    async fn try_on(&self, caller: &App, route: &Route) -> (u16, String) {
        let (request, body) = (caller.request(route.method.clone(), &self.path(route)), self.body(route));
        let request = match body {
            Value::Null => request,
            _ if route.id == "transcribe" => request.body(wav(1)),
            _ => request.json(&body),
        };
        let response = eventually(&route.path, request.send()).await.unwrap();
        let is_stream = response.headers().get("content-type").is_some_and(|kind| kind == "text/event-stream");
        (response.status().as_u16(), if is_stream { String::new() } else { response.text().await.unwrap() })
    }

    /// Whether the route is pointed at one of these, beside the thread.
    fn names_more_than_a_thread(&self, route: &Route) -> bool {
        let inner = self.ids.iter().filter(|(kind, _)| **kind != "threads");
        let request = format!("{} {}", self.path(route), self.body(route));
        route.path.starts_with("/api/threads/{") && inner.into_iter().any(|(_, id)| request.contains(id))
    }
}

#[tokio::test]
async fn nobody_reaches_nothing() {
    let scene = Scene::set().await;
    let (app, before) = (&scene.owner, scene.state().await);
    let session = scene.first.credential.1.split('=').next().unwrap();
    let strangers = [
        ("x-nothing", "at all".to_owned()),
        bearer("wrong"),
        bearer("sla_wrong"),
        bearer(&scene.mcp_token),
        ("cookie", format!("{session}=pwrong")),
    ]
    .map(|credential| app.client(credential));
    let (public, guarded): (Vec<_>, Vec<_>) = table(app).await.into_iter().partition(|route| route.access == "public");
    let mut public: Vec<String> = public.iter().map(Route::to_string).collect();
    public.sort();
    assert_eq!(public, PUBLIC);
    for stranger in &strangers {
        for route in &guarded {
            assert_eq!(scene.belongings.try_on(stranger, route).await.0, 401, "{route}");
        }
        assert_eq!(Tab::connect(stranger, &stranger.headers()).await.err(), Some(401));
        for (path, status) in [("/metrics", 401), ("/frames/made.up", 403), ("/oauth/callback?state=a&code=b", 400)] {
            assert_eq!(stranger.status_of(path).await, status, "{path}");
        }
    }
    for first in [
        json!({"type": "auth", "credential": "wrong", "settings": {"name": "n", "paused": false}, "running": []}),
        json!({"type": "pair", "code": "wrong", "installId": "i", "name": "n"}),
        json!({"type": "ping"}),
    ] {
        let (mut socket, answer) = Device::greet(app, first).await;
        assert!(answer["type"] == "error" && socket.next().await.is_none(), "{answer}");
    }
    for method in [Method::POST, Method::GET, Method::DELETE] {
        for caller in [&strangers[0], &scene.first, &scene.first.with_token(&["read", "send"]).await, app] {
            assert_eq!(caller.call(method.clone(), "/mcp", json!({})).await.0, 401);
        }
    }
    let changed: Vec<_> = scene.state().await.into_iter().filter(|(route, body)| before[route] != *body).collect();
    assert!(changed.iter().all(|(route, _)| route == "GET /api/tokens"), "{changed:?}");
}

#[tokio::test]
async fn a_second_person_reaches_nothing_of_the_first_even_as_an_admin() {
    let scene = Scene::set().await;
    let (theirs, before) = (&scene.belongings, scene.state().await);
    for role in ["member", "admin"] {
        let second = scene.owner.invite(json!({"name": "Second", "role": role})).await;
        let mut in_own_thread = theirs.clone();
        in_own_thread.ids.insert("threads", second.new_chat().await.id);
        let mut routes = table(&second).await;
        routes.retain(|route| route.access != "public" && route.id != "signOut" && (route.access != role));
        for route in &routes {
            let (status, body) = theirs.try_on(&second, route).await;
            match &*route.access {
                "admin" => assert_eq!(status, 403, "{route}"),
                _ if route.path.contains('{') => assert!([404, 409].contains(&status), "{route}: {status} {body}"),
                _ if route.id == "fillPrompt" => assert_eq!(status, 400, "{body}"),
                _ => {
                    let secrets = theirs.ids.iter().filter(|(kind, _)| !["agents", "apps"].contains(kind));
                    let leaked = secrets.map(|(_, id)| &**id).chain([MARK]).find(|secret| body.contains(secret));
                    assert_eq!(leaked, None, "{route}");
                }
            }
            if theirs.names_more_than_a_thread(route) {
                assert_eq!(in_own_thread.try_on(&second, route).await.0, 404, "{route}");
            }
        }
        let stolen = json!({"text": "", "attachments": [theirs.ids["uploads"]]});
        let own_messages = format!("/api/threads/{}/messages", in_own_thread.ids["threads"]);
        assert_eq!(second.call(Method::POST, &own_messages, stolen).await.0, 400);
        for thread in [json!({"agent": "coder"}), json!({"appId": "plan"})] {
            assert!(second.call(Method::POST, "/api/threads", thread).await.0 >= 400);
        }
        try_the_socket(&scene, &second, &in_own_thread.ids["threads"]).await;
        let (token, _) = mcp_endpoint::mint(&second, "Editor").await;
        assert!(!mcp_endpoint::rpc(&second, &token, "tools/list", json!({})).await.1.to_string().contains(MARK));
    }
    assert_eq!(scene.state().await, before);
}

/// Every frame that can name a thread, by the server's own description of them.
async fn try_the_socket(scene: &Scene, second: &App, own_thread: &str) {
    let (ids, description) = (&scene.belongings.ids, second.get("/api/openapi.json").await);
    let mut tab = Tab::showing(second, &Chat { id: own_thread.to_owned() }).await;
    let kinds = description["components"]["schemas"]["ClientFrame"]["oneOf"].as_array().unwrap().iter();
    let kinds: Vec<_> = kinds.filter(|kind| !kind["properties"]["threadId"].is_null()).collect();
    assert!(kinds.len() >= 6);
    for kind in kinds.iter().map(|kind| word(&kind["properties"]["type"]["enum"][0])) {
        let frame = json!({"type": kind, "threadId": ids["threads"], "viewId": ids["views"], "after": 0, "requestId": "r",
            "method": "resources/list", "params": {}, "pinned": true, "tools": [], "surfaceId": "app:plan:1"});
        tab.send(frame).await;
        // These two only take back what this socket has.
        if !["unsubscribe", "miniAppClosed"].contains(&&*kind) {
            let answer = tab.until_any(&["error", "appResponse", "event", "dialogs", "miniAppSkipped", "voice"]).await;
            let refusal = answer["error"]["message"].as_str().or(answer["outcome"]["message"].as_str());
            assert!(refusal.is_some_and(|words| words.contains("no such")), "{kind}: {answer}");
        }
    }
    let other = scene.first.new_chat().await;
    scene.first.ok(Method::DELETE, &other.path(""), Value::Null).await;
    let own = second.new_chat().await;
    let next = tab.until_any(&["threadChanged", "threadDeleted", "event"]).await;
    assert_eq!(next["thread"]["id"], own.id);
}

#[tokio::test]
async fn a_token_reaches_only_what_its_scopes_cover() {
    let scene = Scene::set().await;
    scene.owner.change_person(&scene.belongings.ids["people"], json!({"role": "admin"})).await;
    for access in ["read", "send", "approve", "personal", "admin"] {
        let others: Vec<&str> = ["read", "send", "approve"].into_iter().filter(|scope| *scope != access).collect();
        let script = scene.first.with_token(&others).await;
        for route in table(&scene.owner).await.iter().filter(|route| route.access == access) {
            assert_eq!(scene.belongings.try_on(&script, route).await.0, 403, "{route}");
        }
    }
    for route in table(&scene.owner).await {
        let only_looks = route.method == Method::GET || route.id == "createFrame";
        assert!(route.access != "read" || only_looks, "{route}");
    }
}

/// Without this, the refusals above could be of requests that are merely wrong.
#[tokio::test]
async fn the_same_requests_work_for_the_first_person() {
    let scene = Scene::set().await;
    let mut routes = table(&scene.owner).await;
    routes.retain(|route| !["public", "admin"].contains(&&*route.access));
    let order = ["withdrawMessage", "retry", "answerAsk", "", "revoke", "deleteThread", "signOut"];
    let place = |route: &Route| order.iter().position(|id| *id == route.id);
    routes.sort_by_key(|route| place(route).unwrap_or(if route.method == Method::DELETE { 4 } else { 3 }));
    for route in routes {
        let (status, body) = scene.belongings.try_on(&scene.first, &route).await;
        // Each of these is turned back only after the person has been let in.
        let cause = [
            ("openSocket", "WebSocket"),
            ("fillPrompt", "prompt_failed"),
            ("setOption", "option"),
            ("retry", "thread_busy"),
            ("transcribe", "voice_failed"),
            ("speak", "no_conversation"),
            ("testPush", "push_failed"),
        ];
        match cause.iter().find(|(id, _)| *id == route.id) {
            Some((_, cause)) => assert!(body.contains(cause), "{route}: {body}"),
            None => assert!(status < 300, "{route}: {status} {body}"),
        }
    }
}
