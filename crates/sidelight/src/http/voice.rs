//! Speech to text and back, and a socket's voice conversation.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json,
    extract::Request,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use sidelight_protocol::{ServerFrame, SpeechRequest, Transcript, VoiceClock};
use tokio::{
    sync::{mpsc, watch},
    time::Instant,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, read_body},
    guard::Access,
};
use crate::{auth::Person, homes::Visit, voice::Voice};

const LONGEST_SPEECH: Duration = Duration::from_secs(5 * 60);
/// The microphone opens a moment before the clock starts.
const HEAD_START: Duration = Duration::from_secs(2);
const MOST_CHARS: usize = 4000;

fn voice(app: &App) -> Result<&Voice> {
    let message = "Voice is off. It needs a [voice] section in the configuration file.";
    app.voice.as_ref().ok_or(ApiError::new(StatusCode::NOT_FOUND, "voice_off", message))
}

fn failed(service: &str, why: &str) -> ApiError {
    ApiError::new(StatusCode::FAILED_DEPENDENCY, "voice_failed", format!("The {service} service {why}."))
}

/// By its bytes, since a header can claim any length.
fn length_of(wav: &[u8]) -> Option<Duration> {
    let reader = hound::WavReader::new(wav).ok()?;
    let hound::WavSpec { channels, sample_rate, bits_per_sample, .. } = reader.spec();
    let bits_per_second = f64::from(channels) * f64::from(sample_rate) * f64::from(bits_per_sample);
    Duration::try_from_secs_f64(reader.into_inner().len() as f64 * 8.0 / bits_per_second).ok()
}

/// A conversation's clock pays for no more audio than could have been spoken during it.
fn fits_conversation(visit: &Visit, length: Duration) -> bool {
    let mut heard_until = visit.heard_until.lock();
    let fits = *heard_until + length <= Instant::now() + HEAD_START;
    *heard_until += if fits { length } else { Duration::ZERO };
    fits
}

/// Turn speech into text; the body is a PCM WAV of at most five minutes
#[utoipa::path(post, path = "/api/voice/transcriptions", operation_id = "transcribe",
    request_body(content = String, content_type = "audio/wav"), responses((status = OK, body = Transcript)))]
pub(super) async fn transcribe(
    app: AppState,
    Extension(visit): Extension<Visit>,
    request: Request,
) -> Result<Json<Transcript>> {
    let (voice, limit) = (voice(&app)?, (app.limits.attachment_bytes, "attachment_bytes"));
    let wav = read_body(request, &app, "A recording", limit).await?;
    let length = length_of(&wav).ok_or(ApiError::invalid("The body must be a PCM WAV file."))?;
    if length > LONGEST_SPEECH {
        return Err(ApiError::over_limit("A recording can last at most five minutes.".into()));
    }
    let is_dictation = visit.conversations.is_zero() || !fits_conversation(&visit, length);
    let hold = if is_dictation { app.threads.charge_dictation(&visit.person, length).await? } else { None };
    let text = voice.transcribe(wav.into()).await.map_err(|why| failed("transcription", &why))?;
    if let Some(hold) = hold {
        hold.confirm().await?;
    }
    Ok(Json(Transcript { text }))
}

/// Turn text into speech, during a voice conversation
#[utoipa::path(post, path = "/api/voice/speech", operation_id = "speak", request_body = SpeechRequest,
    responses((status = OK, description = "The service's audio", content_type = "audio/wav")))]
pub(super) async fn speak(
    app: AppState,
    Extension(visit): Extension<Visit>,
    Body(SpeechRequest { text }): Body<SpeechRequest>,
) -> Result<impl IntoResponse> {
    let voice = voice(&app)?;
    if text.trim().is_empty() || text.chars().count() > MOST_CHARS {
        return Err(ApiError::invalid(format!("The text must have 1 to {MOST_CHARS} characters.")));
    }
    let mut conversations = visit.conversations.watch();
    tokio::select! {
        biased;
        _ = conversations.wait_for(|count| *count == 0) => {
            Err(ApiError::new(StatusCode::CONFLICT, "no_conversation", "Speech needs a voice conversation."))
        }
        audio = voice.speak(&text) => Ok(([(CONTENT_TYPE, "audio/wav")], audio.map_err(|why| failed("speech", &why))?)),
    }
}

/// The conversation ends when the guard is dropped. `frames` hears of its clock until then.
pub(super) fn converse(
    app: Arc<App>,
    (person, visit): (Person, Visit),
    thread_id: String,
    frames: mpsc::Sender<ServerFrame>,
) -> DropGuard {
    let ended = CancellationToken::new();
    let guard = ended.clone().drop_guard();
    tokio::spawn(async move {
        let frame = |clock, error| ServerFrame::Voice { thread_id: thread_id.clone(), clock, error };
        let (clock, mut changes) = watch::channel(VoiceClock::Ended);
        let keep = async {
            Access::Send.require(&person).and(voice(&app))?;
            let (thread, _share) = (app.threads.open(&person.id, &thread_id).await?, visit.conversations.join());
            *visit.heard_until.lock() = Instant::now();
            let tell = move |now| _ = clock.send_if_modified(|told| std::mem::replace(told, now) != now);
            Ok::<_, ApiError>(thread.keep_voice_clock(ended.clone(), tell).await?)
        };
        // A send fails only once the socket has closed.
        let report = ended.run_until_cancelled(async {
            while changes.changed().await.is_ok() {
                let now = *changes.borrow_and_update();
                let _ = frames.send(frame(now, None)).await;
            }
        });
        let (kept, _) = tokio::join!(keep, report);
        // After the client's own end, this could be taken for the end of its next conversation.
        if !ended.is_cancelled() {
            let _ = frames.send(frame(VoiceClock::Ended, kept.err().map(|error| error.problem))).await;
        }
    });
    guard
}
