//! Files in a person's message: which they may send, and what an agent gets of them.

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};
use sidelight_protocol::{Attachment, FileFormat, Message};
use sidelight_store::patiently;

use crate::{Exchange, LiveThread, Media, Result, ThreadError, clip, fence, quotes::with_quotes};

const SPOKEN: &str =
    "\n\n(From Sidelight: this was spoken, and your answer will be read aloud. Keep it short and plain.)";

impl LiveThread {
    /// Each is one of the person's uploads, or else a file of the message that is being edited.
    pub(crate) async fn find_files(&self, ids: &[String], edited: Option<&Message>) -> Result<Vec<Attachment>> {
        let limit = self.services.options.limits.attachments_per_message;
        if ids.len() > limit {
            let message = format!("A message can have at most {limit} files (limits.attachments_per_message).");
            return Err(ThreadError::OverLimit(message));
        }
        let uploads = if ids.is_empty() { Vec::new() } else { self.services.store.uploads(&self.owner).await? };
        let find = |id: &String| {
            let found = uploads.iter().chain(edited.into_iter().flat_map(Message::files)).find(|file| file.id == *id);
            let gone = || ThreadError::Invalid("One of the files is no longer on the server. Attach it again.".into());
            found.cloned().ok_or_else(gone)
        };
        ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id)).map(|(_, id)| find(id)).collect()
    }

    /// A person's message as an agent reads it: its pictures and scans, and then all of its text.
    pub(crate) async fn told(&self, message: &Message, with_media: bool) -> Result<Vec<Exchange>> {
        let (mut told, mut text) = (Vec::new(), String::new());
        for file in message.files() {
            let name = serde_json::json!(file.name);
            if file.text_hash.is_none() && !with_media {
                text += &format!("[The user attached {name}.]\n\n");
                continue;
            }
            let hash = file.text_hash.as_ref().unwrap_or(&file.hash);
            let bytes = patiently(|| self.services.store.blob_bytes(&self.owner, &self.id, hash)).await?;
            text += &match bytes {
                None => format!("[The user attached {name}, which is no longer stored.]"),
                Some(bytes) if file.text_hash.is_some() => self.file_text(file, hash, &String::from_utf8_lossy(&bytes)),
                Some(bytes) => {
                    told.push(Exchange::Media(Media::new(&file.name, &file.mime_type, BASE64.encode(bytes))));
                    let what = if file.format == FileFormat::Image { "picture" } else { "scan" };
                    format!("[The user attached the {what} {name}.]")
                }
            };
            text += "\n\n";
        }
        text += &with_quotes(message);
        told.push(Exchange::User(text + if message.spoken == Some(true) { SPOKEN } else { "" }));
        Ok(told)
    }

    fn file_text(&self, file: &Attachment, hash: &str, whole: &str) -> String {
        let most = self.services.options.limits.result_chars_for_model;
        let shown = clip(whole, most);
        let rest = (shown.len() < whole.len()).then(|| self.services.tools.read_on(hash, most, whole.chars().count()));
        format!("The user attached this file:\n{}{}", fence(&file.name, shown), rest.unwrap_or_default())
    }
}
