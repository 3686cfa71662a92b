//! The section `[voice]`.

use anyhow::Result;
use url::Url;

use super::source::Node;
use crate::voice::{Service, Voice};

const KEYS: [&str; 8] = [
    "base_url",
    "api_key",
    "transcription_model",
    "speech_model",
    "voice",
    "language",
    "speech_base_url",
    "speech_api_key",
];

pub(super) fn read(table: &Node) -> Result<Voice> {
    table.only_keys(&KEYS)?;
    let text = |key| {
        Ok::<_, anyhow::Error>(
            table.optional::<String>(key)?.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()),
        )
    };
    let route = |key, route: &str| {
        let example = "write the service's address, such as http://127.0.0.1:8081/v1";
        let node = table.get(key).ok_or_else(|| table.error(format!("it needs base_url: {example}")))?;
        let written = node.value::<String>()?;
        let mut url = Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        if let Some(url) = &mut url {
            // People also paste one of the whole routes.
            let base = url.path().split("/audio/").next().unwrap_or_default().trim_end_matches('/').to_owned();
            url.set_path(&format!("{base}/audio/{route}"));
        }
        url.ok_or_else(|| node.error(example))
    };
    // One service's key never goes to the other.
    let (speech_url, speech_key) = match table.get("speech_base_url") {
        Some(_) => ("speech_base_url", text("speech_api_key")?),
        None => ("base_url", text("speech_api_key")?.or(text("api_key")?)),
    };
    Ok(Voice {
        listening: Service {
            url: route("base_url", "transcriptions")?,
            key: text("api_key")?,
            model: text("transcription_model")?.unwrap_or("whisper-1".into()),
        },
        speaking: Service {
            url: route(speech_url, "speech")?,
            key: speech_key,
            model: text("speech_model")?.unwrap_or("tts-1".into()),
        },
        voice: text("voice")?.unwrap_or("alloy".into()),
        language: text("language")?,
    })
}
