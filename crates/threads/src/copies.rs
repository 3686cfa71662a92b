//! A thread that begins with messages from elsewhere: a fork, or an import.

use std::{collections::HashMap, sync::Arc};

use sidelight_protocol::{Message, NewThread, Part, RichPart, Seq, Switches, ThreadPatch};
use sidelight_store::{Commit, ThreadWrites, ViewCopy, Write, new_id, ordered_id, patiently};

use crate::{
    LiveThread, Result, ThreadError, Threads, blocks::block_key, detached, log::Log, rewinding::NO_MESSAGE, titles,
};

/// Other threads' writes wait for no more than these.
const WRITES_PER_COMMIT: usize = 100;

pub(crate) struct Contents {
    pub title: String,
    pub messages: Vec<Message>,
    pub views: Vec<ViewCopy>,
    /// With anything else that must be there before the messages.
    pub bodies: Vec<Write>,
    pub switches: Switches,
}

/// The hash of each stored body that a message refers to, and what that must hold.
pub(crate) fn bodies_of(message: &Message) -> Vec<(&str, Body)> {
    let (mut bodies, mut rich) = (Vec::new(), Vec::<&RichPart>::new());
    for part in &message.parts {
        match part {
            Part::File(file) => {
                bodies.extend([&file.hash].into_iter().chain(&file.text_hash).map(|it| (it, Body::Any)))
            }
            Part::Rich(block) => rich.extend(&block.parts),
            Part::Tool(call) => {
                let arguments = [&call.arguments].into_iter().chain(call.edit.as_ref().map(|edit| &edit.proposed));
                for handle in arguments.flat_map(|it| it.stored_arguments.iter().flatten()).map(|(_, handle)| handle) {
                    bodies.push((&handle.hash, if handle.json == Some(true) { Body::Json } else { Body::Any }));
                }
                bodies.extend(call.result.iter().flat_map(|it| &it.full).map(|full| (&full.hash, Body::ToolResult)));
                let screenshots = call.steps.iter().flat_map(|steps| &steps.list).flat_map(|step| &step.screenshot);
                bodies.extend(screenshots.chain(&call.stored_partial_arguments).map(|it| (&it.hash, Body::Any)));
                rich.extend(call.own.iter().flat_map(|own| &own.content));
            }
            _ => {}
        }
    }
    bodies.extend(rich.into_iter().filter_map(|part| match part {
        RichPart::Stored { handle, .. } => Some((&handle.hash, Body::Json)),
        _ => None,
    }));
    bodies.into_iter().map(|(hash, body)| (hash.as_str(), body)).collect()
}

pub(crate) enum Body {
    Any,
    Json,
    ToolResult,
}

/// Of the messages and their views, each once.
pub(crate) fn hashes_of(messages: &[Message], views: &[ViewCopy]) -> std::collections::BTreeSet<String> {
    let of_messages = messages.iter().flat_map(bodies_of).map(|(hash, _)| hash.to_owned());
    of_messages.chain(views.iter().filter_map(|copy| copy.html_hash.clone())).collect()
}

impl LiveThread {
    /// Those that these messages show.
    pub(crate) async fn views_in(&self, messages: &[Message]) -> Result<Vec<ViewCopy>> {
        let views = self.services.store.view_copies(&self.id).await?.into_iter();
        let mut views: HashMap<String, ViewCopy> = views.map(|copy| (copy.view.id.clone(), copy)).collect();
        Ok(messages.iter().flat_map(Message::tools).filter_map(|call| views.remove(&call.view.as_ref()?.id)).collect())
    }
}

impl Threads {
    /// A new thread with all that led up to this message, and the message itself.
    pub async fn fork(&self, source: &Arc<LiveThread>, message_id: &str) -> Result<Arc<LiveThread>> {
        let (thread, store) = (source.stored_state().await?, &self.services.store);
        let seq = store.message_place(&source.id, message_id).await?.ok_or(NO_MESSAGE)?.seq;
        let messages = store.messages_through(&source.id, seq, seq, usize::MAX).await?;
        let views = source.views_in(&messages).await?;
        let mut bodies: Vec<Write> = hashes_of(&messages, &views).into_iter().map(Write::SharedBlob).collect();
        if let Some(agent) = thread.agent.clone() {
            let memory = store.agent_memory(&source.id, &agent).await?.zip(self.services.agents.get(&agent));
            bodies.extend(
                memory.and_then(|(memory, it)| it.memory_for_fork(memory)).map(|body| Write::Memory { agent, body }),
            );
        }
        let title = format!("{} (fork)", crate::clip(thread.title.trim_end_matches(" (fork)"), 190));
        let new = NewThread { agent: thread.agent, app_id: thread.app_id, folder: thread.folder };
        // What was allowed in one thread is asked anew, and what was switched off stays off.
        let mut switches = store.switches(&source.id).await?;
        switches.app_calls.retain(|_, is_on| *is_on == Some(false));
        self.create_from(&source.owner, new, Contents { title, messages, views, bodies, switches }).await
    }

    /// The thread has no title, and so no place in a client's list, until all is stored.
    pub(crate) async fn create_from(&self, owner: &str, new: NewThread, contents: Contents) -> Result<Arc<LiveThread>> {
        let (threads, owner) = (self.clone(), owner.to_owned());
        detached(async move {
            let (services, first) = (&threads.services, contents.messages.first());
            let title =
                titles::chosen(crate::clip(&contents.title, 200)).ok().or_else(|| first.map(titles::provisional));
            let agent = new.agent.filter(|id| services.agent(&owner, id).is_ok()).or(services.default_agent(&owner));
            let claim = services.store.create_thread(&owner, crate::threads::new_summary(agent, new.app_id)).await?;
            let (thread_id, epoch) = (claim.summary.id.clone(), claim.epoch);
            let log = Log::load(&services.store, claim.summary, &[]).await?;
            let commit = async |writes| {
                let threads = [ThreadWrites { thread_id: thread_id.clone(), epoch, writes }];
                let commit = Commit { number: 0, threads: &threads, trim: &[] };
                let fenced = patiently(|| services.store.commit(&commit)).await?;
                if fenced.is_empty() { Ok(()) } else { Err(ThreadError::Closed) }
            };
            patiently(|| services.store.change_switches(&thread_id, &contents.switches)).await?;
            let mut writes = contents.into_writes(log, new.folder).into_iter().peekable();
            while writes.peek().is_some() {
                if let Err(error) = commit(writes.by_ref().take(WRITES_PER_COMMIT).collect()).await {
                    return commit(vec![Write::Delete]).await.and(Err(error));
                }
            }
            let thread = threads.open(&owner, &thread_id).await?;
            let title = title.filter(|title| !title.is_empty()).or(Some("Untitled".into()));
            thread.update(ThreadPatch { title, ..ThreadPatch::default() }).await.map(|()| thread)
        })
        .await
    }
}

impl Contents {
    /// Ids are unique across threads, so everything gets new ones. The checkpoint comes first: if a crash cuts the
    /// rest short, the thread is still sound.
    fn into_writes(self, log: Log, folder: Option<String>) -> Vec<Write> {
        let mut writes = vec![log.into_first_checkpoint(self.messages.len() as Seq + 1, folder)];
        writes.extend(self.bodies);
        let mut view_ids = HashMap::new();
        let mut renew = |id: &mut String| *id = view_ids.entry(id.clone()).or_insert_with(|| new_id("view")).clone();
        for mut copy in self.views {
            renew(&mut copy.view.id);
            writes.push(Write::View(Box::new(copy)));
        }
        for (seq, message) in (1..).zip(self.messages) {
            let mut message = Message { id: ordered_id("msg"), client_id: None, replaces: None, ..message };
            for part in &mut message.parts {
                match part {
                    Part::Tool(call) => {
                        call.id = ordered_id("call");
                        call.view.iter_mut().for_each(|view| renew(&mut view.id));
                    }
                    Part::Rich(block) => {
                        writes.push(Write::Block { key: block_key(block), message_id: message.id.clone() })
                    }
                    _ => {}
                }
            }
            writes.push(Write::Message { seq, message: Box::new(message) });
        }
        writes
    }
}
