//! Blocks of rich parts in a thread. Unlike any other part, one can change after its message has ended.

use std::{collections::HashMap, sync::Arc};

use serde_json::json;
use sidelight_protocol::{Block, Button, Change, Message, Part, RichPart, Role, json_depth};
use sidelight_store::{Write, hash, new_id, patiently};

use crate::{Call, LiveThread, Post, Result, ThreadError, inbox::new_message, log::to_json, rich::in_words};

const INLINE_PART_BYTES: usize = 16 * 1024;
const LONGEST_ID_BYTES: usize = 256;
const LARGEST_EXTRAS_BYTES: usize = 64 * 1024;

impl Call {
    /// Shows the parts after this call, and returns their block's id.
    pub async fn show_parts(&self, post: Post) -> Result<String> {
        self.thread().post(None, post).await
    }
}

impl LiveThread {
    /// A new block joins the running turn's message, or else gets a message of its own.
    pub(crate) async fn post(self: &Arc<Self>, poster: Option<&str>, post: Post) -> Result<String> {
        let block = self.block_of(poster, post).await?;
        let (id, key) = (block.id.clone(), block_key(&block));
        let _amending = self.amending.lock().await;
        // The store must know of the block before, whose poster may not have waited for it.
        self.commit(|_| Ok(())).await?;
        if let Some(message_id) = patiently(|| self.services.store.message_of_block(&self.id, &key)).await? {
            let is_old = |old: &Block| (&old.id, &old.poster) == (&block.id, &block.poster);
            let update = |old: &mut _| {
                replace(old, &block);
                Ok(())
            };
            return self.amend(&message_id, is_old, update).await.map(|_| id);
        }
        self.commit(|state| {
            let part = Part::Rich(Box::new(block));
            let message_id = match state.log.thread.open_message().map(|open| open.id.clone()) {
                Some(open) => {
                    state.push_part(part);
                    open
                }
                None => {
                    let agent = poster.map(str::to_owned);
                    let message = Message { parts: vec![part], agent, ..new_message(Role::Assistant) };
                    let message_id = message.id.clone();
                    state.log.append(Change::MessageAdded { message });
                    message_id
                }
            };
            state.log.write(Write::Block { key, message_id });
            Ok(id)
        })
        .await
    }

    /// Changes the first block of the message that is `wanted`. The caller holds `amending`.
    pub(crate) async fn amend<T>(
        self: &Arc<Self>,
        message_id: &str,
        wanted: impl Fn(&Block) -> bool,
        change: impl Fn(&mut Block) -> Result<T>,
    ) -> Result<T> {
        let amended = |message: &Message| {
            let found = message.parts.iter().enumerate().find_map(|(index, part)| match part {
                Part::Rich(block) if wanted(block) => Some((index, block.clone())),
                _ => None,
            });
            let (index, mut block) = found.ok_or(ThreadError::NotFound("button in this message"))?;
            let value = change(&mut block)?;
            Ok::<_, ThreadError>((index, Part::Rich(block), value))
        };
        let set = |index, part| Change::PartSet { message_id: message_id.to_owned(), index, part };
        let in_open_message = self.commit(|state| {
            let Some(open) = state.log.thread.open_message().filter(|open| open.id == message_id) else {
                return Ok(None);
            };
            let (index, part, value) = amended(open)?;
            state.log.append(set(index, part));
            Ok(Some(value))
        });
        if let Some(value) = in_open_message.await? {
            return Ok(value);
        }
        let message = patiently(|| self.services.store.message(&self.id, message_id)).await?;
        let mut message = message.ok_or(ThreadError::NotFound("message in this thread"))?;
        let (index, part, value) = amended(&message)?;
        message.parts[index] = part.clone();
        self.commit(|state| {
            state.log.append(set(index, part));
            state.log.write(Write::Amended(Box::new(message)));
            Ok(value)
        })
        .await
    }

    /// Puts large parts behind handles.
    pub(crate) async fn store_parts(&self, parts: Vec<RichPart>) -> Result<Vec<RichPart>> {
        let mut stored = Vec::new();
        for part in parts {
            let json = to_json(&part);
            stored.push(if json.len() <= INLINE_PART_BYTES || matches!(part, RichPart::Button(_)) {
                part
            } else {
                RichPart::Stored { handle: self.keep(&json).await?, text: in_words(&part) }
            });
        }
        Ok(stored)
    }

    async fn block_of(&self, poster: Option<&str>, post: Post) -> Result<Block> {
        let limits = &self.services.options.limits;
        let over = |what: String| Err(ThreadError::OverLimit(what));
        let extras = json!([post.text, post.metadata]);
        if to_json(&post.parts).len() > limits.parts_bytes {
            return over(format!("Parts can have at most {} bytes together (limits.parts_bytes).", limits.parts_bytes));
        }
        if post.parts.iter().chain([&extras]).any(|value| json_depth(value) > limits.json_depth) {
            return over(format!("A part can nest at most {} levels (limits.json_depth).", limits.json_depth));
        }
        if to_json(&extras).len() > LARGEST_EXTRAS_BYTES || post.id.as_ref().map_or(0, String::len) > LONGEST_ID_BYTES {
            return over(format!(
                "An id can have at most {LONGEST_ID_BYTES} bytes, and text and metadata {LARGEST_EXTRAS_BYTES}."
            ));
        }
        let mut parts = post.read_parts().map_err(|why| ThreadError::Invalid(format!("Nothing was shown: {why}.")))?;
        let id = post.id.filter(|id| !id.is_empty()).unwrap_or_else(|| new_id("blk"));
        name_buttons(&mut parts, &to_json(&(poster, &id)));
        let text = match post.text.trim() {
            "" => parts.iter().map(in_words).collect::<Vec<_>>().join("\n"),
            _ => post.text,
        };
        let poster = poster.map(str::to_owned);
        Ok(Block { id, parts: self.store_parts(parts).await?, text, poster, metadata: post.metadata })
    }
}

pub(crate) fn block_key(block: &Block) -> String {
    hash(to_json(&(&block.poster, &block.id)))
}

pub(crate) fn buttons(parts: &mut [RichPart]) -> impl Iterator<Item = &mut Button> {
    parts.iter_mut().filter_map(|part| match part {
        RichPart::Button(button) => Some(button),
        _ => None,
    })
}

/// An id follows from what the button does. So it lasts through updates of its block, and a press that comes after
/// the button has changed finds nothing.
fn name_buttons(parts: &mut [RichPart], block: &str) {
    let mut twins: HashMap<String, usize> = HashMap::new();
    for button in buttons(parts) {
        let id = hash(to_json(&(block, &button.label, &button.action, &button.data)))[..16].to_owned();
        let twin = twins.entry(id.clone()).and_modify(|count| *count += 1).or_default();
        button.id = format!("btn_{id}{twin}");
    }
}

fn replace(old: &mut Block, new: &Block) {
    let pressed: Vec<String> = buttons(&mut old.parts).filter(|old| old.pressed).map(|old| old.id.clone()).collect();
    *old = new.clone();
    buttons(&mut old.parts).for_each(|button| button.pressed = pressed.contains(&button.id));
}
