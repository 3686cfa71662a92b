//! Carries rig's requests over the outbound client.

use std::sync::Arc;

use futures::{Stream, TryFutureExt};
use reqwest::{Request, Response, header};
use rig_core::ProviderError;
use rig_core::driver::{Exchange, Opened, Opening, Transport};
use rig_core::http_client::framing::{NdjsonFramer, SseFramer};
use rig_core::wire::{Body, Encoded, Framing, Wire, WireFrame};
use serde::de::IgnoredAny;

use super::{Endpoint, Failure};

const MAX_FRAME_BYTES: usize = 16 * 1024 * 1024;

/// Called when bytes arrive, since rig drops keep-alives without a trace.
pub type Heartbeat = Arc<dyn Fn() + Send + Sync>;

/// Its failures pass through rig inside [`ProviderError::Request`].
#[derive(Clone)]
pub struct Link {
    pub endpoint: Arc<Endpoint>,
    pub heartbeat: Heartbeat,
}

impl<W: Wire<Payload = Encoded, Frame = WireFrame>> Transport<W> for Link {
    fn send(&self, payload: Encoded, _: Exchange) -> Opening<WireFrame> {
        Opening::new(self.clone().open(payload).map_err(ProviderError::request))
    }
}

impl Link {
    async fn open(self, payload: Encoded) -> Result<Opened<WireFrame>, Failure> {
        let framing = payload.framing;
        let request = http_request(payload).ok_or_else(|| Failure::no_api(&self.endpoint))?;
        let response = self.endpoint.send(request).await?;
        let content_type = response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let framer = Framer::new(framing, content_type.unwrap_or_default());
        Ok(Opened::new(frames(response, framer.ok_or_else(|| Failure::no_api(&self.endpoint))?, self.heartbeat)))
    }
}

fn http_request(payload: Encoded) -> Option<Request> {
    let (head, Body::Bytes(body)) = payload.request.into_parts() else { return None };
    // rig was given an empty key, and has written it into the URL or a header.
    let mut request = Request::new(head.method, head.uri.to_string().trim_end_matches("&key=").parse().ok()?);
    *request.headers_mut() = head.headers;
    request.headers_mut().remove(header::AUTHORIZATION);
    request.headers_mut().remove("x-api-key");
    *request.body_mut() = Some(body.into());
    Some(request)
}

fn frames(
    mut response: Response,
    mut framer: Framer,
    heartbeat: Heartbeat,
) -> impl Stream<Item = Result<WireFrame, ProviderError>> {
    async_stream::try_stream! {
        let mut ready = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|_| ProviderError::Truncated)? {
            heartbeat();
            framer.push(&chunk, &mut ready);
            for frame in ready.drain(..) {
                yield frame;
            }
            if framer.pending() > MAX_FRAME_BYTES {
                Err(ProviderError::Response("one event of the stream is over 16 MiB".to_owned()))?;
            }
        }
        if let Some(frame) = framer.finish() {
            yield frame;
        }
    }
}

enum Framer {
    Events(SseFramer),
    Lines(NdjsonFramer),
    /// From a server that ignores `stream`.
    Whole(Vec<u8>),
}

impl Framer {
    /// None for a web page.
    fn new(expected: Framing, content_type: &str) -> Option<Self> {
        match expected {
            _ if content_type.starts_with("text/html") => None,
            Framing::Ndjson => Some(Self::Lines(NdjsonFramer::new())),
            _ if content_type.starts_with("application/json") => Some(Self::Whole(Vec::new())),
            _ => Some(Self::Events(SseFramer::new())),
        }
    }

    fn push(&mut self, chunk: &[u8], ready: &mut Vec<WireFrame>) {
        match self {
            Self::Events(framer) => {
                let data = framer.push(chunk).map(|event| event.data);
                ready.extend(data.filter(|data| !data.trim().is_empty()).map(WireFrame::Text));
            }
            Self::Lines(framer) => ready.extend(framer.push(chunk).map(WireFrame::from_bytes)),
            Self::Whole(body) => body.extend_from_slice(chunk),
        }
    }

    fn pending(&self) -> usize {
        match self {
            Self::Events(framer) => framer.pending(),
            Self::Lines(framer) => framer.pending(),
            Self::Whole(body) => body.len(),
        }
    }

    /// A last frame counts without its line ending, but half of one is a stream that stopped.
    fn finish(self) -> Option<WireFrame> {
        let frame = match self {
            Self::Events(mut framer) => WireFrame::Text(framer.push(b"\n\n").next()?.data),
            Self::Lines(mut framer) => WireFrame::from_bytes(framer.finish()?),
            Self::Whole(body) => WireFrame::from_bytes(body),
        };
        let is_whole = frame.as_str() == "[DONE]" || serde_json::from_str::<IgnoredAny>(&frame.as_str()).is_ok();
        is_whole.then_some(frame)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(framing: Framing, bytes: &[u8], read_size: usize) -> Vec<String> {
        let (mut framer, mut frames) = (Framer::new(framing, "").unwrap(), Vec::new());
        bytes.chunks(read_size).for_each(|chunk| framer.push(chunk, &mut frames));
        frames.extend(framer.finish());
        frames.iter().map(|frame| frame.as_str().into_owned()).collect()
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn a_stream_cut_anywhere_gives_only_its_whole_frames(
            texts in prop::collection::vec("[a é🦀\n\"]{0,6}", 1..6),
            (framing, before, after) in prop::sample::select(vec![
                (Framing::Sse, "data: ", "\n\n"),
                (Framing::Sse, ": ping\r\n\r\ndata:", "\r\n\r\n"),
                (Framing::Ndjson, "", "\n"),
            ]),
            read_size in 1..9_usize,
            cut in any::<prop::sample::Index>(),
        ) {
            let frames: Vec<_> = texts.iter().map(|text| serde_json::json!({"text": text}).to_string()).collect();
            let mut stream = String::new();
            let mut ends = Vec::new();
            for frame in &frames {
                ends.push(stream.len() + before.len() + frame.len());
                stream += &format!("{before}{frame}{after}");
            }
            let cut = cut.index(stream.len() + 1);
            let whole = ends.iter().filter(|&&end| end <= cut).count();
            let read = read(framing, &stream.as_bytes()[..cut], read_size);
            prop_assert_eq!(read, &frames[..whole]);
        }
    }
}
