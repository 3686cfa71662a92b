//! Turns a reply into a response body.

use std::{convert::Infallible, sync::Arc};

use axum::body::Body;
use bytes::Bytes;
use futures::StreamExt;

use crate::formats::{Answer, Format};
use crate::script::{Chunk, Reply, Step};
use crate::stage::Stage;

enum Cue {
    Send(Bytes),
    Hold(String),
}

pub fn play<F: Format>(reply: Reply, model: &str, stage: Arc<Stage>) -> Body {
    let cues = cues::<F>(reply, model, &stage);
    let stream = async_stream::stream! {
        for cue in cues {
            match cue {
                Cue::Send(bytes) if bytes.is_empty() => {}
                Cue::Send(bytes) => yield bytes,
                Cue::Hold(gate) => stage.pass(&gate).await,
            }
        }
    };
    Body::from_stream(stream.map(Ok::<_, Infallible>))
}

fn cues<F: Format>(reply: Reply, model: &str, stage: &Stage) -> Vec<Cue> {
    let send = |frames: String| Cue::Send(frames.into());
    let finish = reply.finish();
    let mut format = F::new(Answer { serial: stage.next_serial(), model: model.to_owned(), usage: reply.usage() });
    let mut cues = vec![send(format.start())];
    for step in reply.0 {
        match step {
            Step::Text { text, split_at: None } => cues.push(send(format.text(&text))),
            Step::Text { text, split_at: Some(gate) } => {
                let mut rest = Bytes::from(format.text(&text));
                let cut = rest.iter().position(|byte| !byte.is_ascii()).map_or(rest.len() / 2, |lead| lead + 1);
                cues.extend([Cue::Send(rest.split_to(cut)), Cue::Hold(gate), Cue::Send(rest)]);
            }
            Step::Reasoning { reasoning, signature } => cues.push(send(format.reasoning(&reasoning, signature))),
            Step::Call { call } => {
                let id = call.id.clone().unwrap_or_else(|| format!("{}{}", F::CALL_PREFIX, stage.next_serial()));
                cues.push(send(format.start_call(&id, &call)));
                let mut arguments = String::new();
                for chunk in call.chunks() {
                    cues.push(match chunk {
                        Chunk::Gate { gate } => Cue::Hold(gate),
                        Chunk::Fragment(fragment) => {
                            arguments.push_str(&fragment);
                            send(format.arguments(&fragment))
                        }
                    });
                }
                cues.push(send(format.end_call(&id, &call.name, &arguments)));
            }
            Step::Gate { gate } => cues.push(Cue::Hold(gate)),
            Step::Raw { raw } => cues.push(send(raw)),
            Step::Error { error } => {
                cues.push(send(format.error_event(&error)));
                return cues;
            }
            Step::Drop { drop: true } => return cues,
            Step::Drop { .. } | Step::Status { .. } | Step::Finish { .. } | Step::Usage { .. } | Step::When { .. } => {}
        }
    }
    cues.push(send(format.finish(finish)));
    cues
}
