//! A thread as one JSON file. Anyone may have written the one that is imported, so it is granted nothing.

use std::{collections::BTreeMap, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidelight_protocol::{
    AppCsp, CallState, Message, NewThread, Part, ResultSummary, Switches, Thread, Timestamp, ToolPart, ToolResult,
    ViewRef,
};
use sidelight_store::{ViewCopy, Write, hash};

use crate::{
    LiveThread, Result, ThreadError, Threads,
    blocks::buttons,
    call_steps, clip,
    copies::{Body, Contents, bodies_of, hashes_of},
};

const MOST_MESSAGES: usize = 100_000;
const YEAR_2286: Timestamp = 10_000_000_000_000;
/// The years from 2001 on.
const IN_SECONDS: std::ops::Range<Timestamp> = 1_000_000_000..10_000_000_000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Portable {
    format: String,
    version: u32,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    agent: Option<String>,
    messages: Vec<Message>,
    #[serde(default)]
    views: Vec<ViewCopy>,
    /// Views' pages, files and large results in base64, by their SHA-256.
    #[serde(default)]
    bodies: BTreeMap<String, String>,
}

impl Portable {
    pub const FORMAT: &str = "sidelight-thread";
    pub const VERSION: u32 = 1;

    fn into_contents(mut self, most_bytes: usize) -> std::result::Result<Contents, String> {
        if self.messages.is_empty() {
            return Err("it has no messages".into());
        }
        let mut bodies = BTreeMap::new();
        for wanted in hashes_of(&self.messages, &self.views) {
            let bytes = self.bodies.remove(&wanted).and_then(|text| BASE64.decode(text).ok());
            let damaged = || format!("the body {} is missing or damaged", clip(&wanted, 64));
            bodies.insert(wanted.clone(), bytes.filter(|bytes| hash(bytes) == wanted).ok_or_else(damaged)?);
        }
        // A turn loads a body once for each mention of it.
        let mentions = || self.messages.iter().flat_map(bodies_of);
        if mentions().map(|(hash, _)| bodies[hash].len()).sum::<usize>() > most_bytes {
            return Err(format!("its messages come to more than {most_bytes} bytes (limits.import_bytes)"));
        }
        // One that cannot be read would fail every later turn.
        for (hash, kind) in mentions() {
            let is_sound = match kind {
                Body::Any => true,
                Body::Json => serde_json::from_slice::<Value>(&bodies[hash]).is_ok(),
                Body::ToolResult => serde_json::from_slice::<ToolResult>(&bodies[hash]).is_ok(),
            };
            is_sound.then_some(()).ok_or_else(|| format!("the body {hash} is not what its message says"))?;
        }
        for copy in &mut self.views {
            disarm(&mut copy.view)?;
            if let Some(manifest) = &mut copy.manifest {
                (manifest.csp, manifest.permissions) = (AppCsp::default(), Vec::new());
            }
        }
        // A client decides by the message's word whether to load a view, so the two must be the same.
        let views: BTreeMap<String, ViewCopy> =
            self.views.into_iter().map(|copy| (copy.view.id.clone(), copy)).collect();
        for message in &mut self.messages {
            if !(0..YEAR_2286).contains(&message.created_at) || IN_SECONDS.contains(&message.created_at) {
                return Err(format!("createdAt must be in milliseconds since 1970, and one is {}", message.created_at));
            }
            message.open = false;
            for part in &mut message.parts {
                match part {
                    Part::Tool(call) => {
                        finish(call)?;
                        call.view =
                            call.view.take().map(|view| views.get(&view.id).map_or(view, |copy| copy.view.clone()));
                    }
                    Part::Rich(block) => {
                        block.poster = None;
                        buttons(&mut block.parts)
                            .for_each(|button| (button.pressed, button.repeatable) = (true, false));
                    }
                    _ => {}
                }
            }
        }
        let bodies = bodies.into_values().map(Write::Blob).collect();
        Ok(Contents {
            title: self.title,
            messages: self.messages,
            views: views.into_values().collect(),
            bodies,
            switches: Switches::default(),
        })
    }
}

/// An app's source decides its origin and whose tools it may call. No source has a colon in its id.
fn disarm(view: &mut ViewRef) -> std::result::Result<(), String> {
    if let Some(app) = &mut view.app {
        app.source = format!("imported:{}", clip(app.source.trim_start_matches("imported:"), 100));
    }
    let is_https = |url: &String| url::Url::parse(url).is_ok_and(|it| it.scheme() == "https" && it.as_str() == url);
    view.url.as_ref().is_none_or(is_https).then_some(()).ok_or("a view's address is not a plain https URL".into())
}

fn finish(call: &mut ToolPart) -> std::result::Result<(), String> {
    if !call.state.is_final() || call.result.is_none() {
        let text = "Outcome unknown: the thread was exported before this call ended.".into();
        (call.state, call.result, call.progress) = (CallState::Unknown, Some(ResultSummary { text, full: None }), None);
        call.steps.iter_mut().for_each(|steps| call_steps::settle(steps));
    }
    call.view.as_mut().map_or(Ok(()), disarm)
}

impl LiveThread {
    /// With every message that is in it now.
    pub async fn whole(&self) -> Result<Thread> {
        self.snapshot(None, usize::MAX - 1).await
    }

    pub async fn export(&self) -> Result<Portable> {
        let Thread { title, agent, messages, .. } = self.whole().await?;
        let (views, mut bodies) = (self.views_in(&messages).await?, BTreeMap::new());
        for hash in hashes_of(&messages, &views) {
            let bytes = self.services.store.blob_bytes(&self.owner, &self.id, &hash).await?;
            bodies.extend(bytes.map(|bytes| (hash, BASE64.encode(bytes))));
        }
        Ok(Portable {
            format: Portable::FORMAT.into(),
            version: Portable::VERSION,
            title,
            agent,
            messages,
            views,
            bodies,
        })
    }
}

impl Threads {
    pub async fn import(&self, owner: &str, mut file: Portable) -> Result<Arc<LiveThread>> {
        if file.messages.len() > MOST_MESSAGES {
            return Err(ThreadError::OverLimit(format!("An import can have at most {MOST_MESSAGES} messages.")));
        }
        let new = NewThread { agent: file.agent.take(), ..NewThread::default() };
        let most_bytes = self.services.options.limits.import_bytes;
        let checked = tokio::task::spawn_blocking(move || file.into_contents(most_bytes))
            .await
            .map_err(|_| ThreadError::Closed)?;
        let contents = checked.map_err(|why| ThreadError::Invalid(format!("Nothing was imported: {why}.")))?;
        self.create_from(owner, new, contents).await
    }
}
