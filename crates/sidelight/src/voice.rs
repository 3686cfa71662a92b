//! The OpenAI-compatible audio routes of `[voice]`. Audio passes through memory only.

use std::time::Duration;

use reqwest::{
    Method, Request, Response,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue},
    multipart::{Form, Part},
};
use serde_json::{Value, json};
use sidelight_outbound::{Reach, read_up_to};
use sidelight_threads::clip;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(120);
const ANSWER_BYTES: usize = 1024 * 1024;
const SPEECH_BYTES: usize = 32 * 1024 * 1024;

#[derive(Debug)]
pub(crate) struct Voice {
    pub listening: Service,
    pub speaking: Service,
    pub voice: String,
    pub language: Option<String>,
}

pub(crate) struct Service {
    pub url: Url,
    pub key: Option<String>,
    pub model: String,
}

/// Leaves out the key, and the address, which may hold one.
impl std::fmt::Debug for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.model)
    }
}

/// An error completes "The service …".
impl Voice {
    pub async fn transcribe(&self, wav: Vec<u8>) -> Result<String, String> {
        let file = Part::bytes(wav).file_name("speech.wav").mime_str("audio/wav").map_err(|error| error.to_string())?;
        let form = Form::new().text("model", self.listening.model.clone()).text("response_format", "json");
        let form = self
            .language
            .iter()
            .fold(form, |form, language| form.text("language", language.clone()))
            .part("file", file);
        let kind = format!("multipart/form-data; boundary={}", form.boundary());
        // Whole, since small servers read no chunked bodies.
        let pieces: Vec<_> =
            futures::TryStreamExt::try_collect(form.into_stream()).await.map_err(|error| error.to_string())?;
        let answer = read(self.listening.post(&kind, pieces.concat()).await?, ANSWER_BYTES).await?;
        let answer: Value = serde_json::from_slice(&answer).unwrap_or_default();
        Ok(answer["text"].as_str().ok_or("answered with no text; check voice.base_url")?.trim().to_owned())
    }

    pub async fn speak(&self, text: &str) -> Result<Vec<u8>, String> {
        let request =
            json!({"model": self.speaking.model, "voice": self.voice, "input": text, "response_format": "wav"});
        read(self.speaking.post("application/json", request.to_string().into()).await?, SPEECH_BYTES).await
    }
}

impl Service {
    async fn post(&self, kind: &str, body: Vec<u8>) -> Result<Response, String> {
        let mut request = Request::new(Method::POST, self.url.clone());
        let key = self.key.iter().map(|key| (AUTHORIZATION, format!("Bearer {key}")));
        for (name, value) in key.chain([(CONTENT_TYPE, kind.to_owned())]) {
            let value = HeaderValue::try_from(value).map_err(|_| "has a key with a character that no key has")?;
            request.headers_mut().insert(name, value);
        }
        (*request.body_mut(), *request.timeout_mut()) = (Some(body.into()), Some(PATIENCE));
        let response = sidelight_outbound::send(Reach::Anywhere, request).await;
        let response = response.map_err(|error| format!("could not be reached: {error}"))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let said: Value = serde_json::from_slice(&read(response, ANSWER_BYTES).await?).unwrap_or_default();
        let said = [&said["error"]["message"], &said["error"], &said["detail"]].into_iter().find_map(Value::as_str);
        // Some services quote a part of the key that they refuse.
        let said = said
            .filter(|_| status != 401)
            .map(|said| self.key.iter().fold(said.to_owned(), |it, key| it.replace(key, "[hidden]")));
        Err(format!(
            "answered {status}{}",
            said.map_or(String::new(), |said| format!(": {}", clip(said.trim_end_matches('.'), 300)))
        ))
    }
}

async fn read(response: Response, most: usize) -> Result<Vec<u8>, String> {
    read_up_to(response, most).await.map_err(|error| format!("broke off: {error}"))
}
