//! rig's wires, less the work that it repeats for each chunk. That would be a third of a streamed word's cost.

use rig_core::ProviderError;
use rig_core::completion::CompletionRequest;
use rig_core::error::EncodeError;
use rig_core::operation::Completion;
use rig_core::providers::openai::wire::Chat;
use rig_core::wire::document::{Reassemble, Serves};
use rig_core::wire::{Decoder, Descriptor, Encoded, Flow, Mode, Out, Wire, WireEvent, WireFrame};
use serde_json::Value;

/// A wire that builds no copy of the raw response, for which rig would parse every chunk all over again.
#[derive(Clone)]
pub struct Lean<W>(pub W);

#[derive(Default)]
pub struct NoDocument;

impl Serves<Completion> for NoDocument {}

impl Reassemble<WireFrame> for NoDocument {
    fn absorb(&mut self, _: &WireFrame) {}

    fn finish(self) -> Value {
        Value::Null
    }
}

impl<W: Wire<Op = Completion, Payload = Encoded, Frame = WireFrame>> Wire for Lean<W> {
    type Op = Completion;
    type Payload = Encoded;
    type Frame = WireFrame;
    type Decoder<'id> = W::Decoder<'id>;
    type Reassembler = NoDocument;

    fn describe(&self) -> Descriptor<'_> {
        self.0.describe()
    }

    fn encode(&self, request: CompletionRequest, mode: Mode) -> Result<Encoded, EncodeError> {
        self.0.encode(request, mode)
    }

    fn decoder<'id>(&self) -> Self::Decoder<'id> {
        self.0.decoder()
    }
}

/// Chat Completions, with an ordinary chunk parsed once. rig parses it four times to learn what it is.
#[derive(Clone)]
pub struct LeanChat(pub Chat);

type ChatDecoder = <Chat as Wire>::Decoder<'static>;
type ChatEvent = <ChatDecoder as Decoder<'static, Completion>>::Event;

pub struct LeanDecoder(ChatDecoder);

impl Wire for LeanChat {
    type Op = Completion;
    type Payload = Encoded;
    type Frame = WireFrame;
    type Decoder<'id> = LeanDecoder;
    type Reassembler = NoDocument;

    fn describe(&self) -> Descriptor<'_> {
        self.0.describe()
    }

    fn encode(&self, request: CompletionRequest, mode: Mode) -> Result<Encoded, EncodeError> {
        self.0.encode(request, mode)
    }

    fn decoder<'id>(&self) -> Self::Decoder<'id> {
        LeanDecoder(self.0.decoder())
    }
}

impl<'id> Decoder<'id, Completion> for LeanDecoder {
    type Event = ChatEvent;

    fn classify(&self, frame: WireFrame) -> WireEvent<ChatEvent> {
        let is_ordinary = |chunk: &Value| chunk["object"] == "chat.completion.chunk" && chunk["error"].is_null();
        match serde_json::from_str(&frame.as_str()).ok().filter(is_ordinary) {
            Some(chunk) => WireEvent::Known(ChatEvent::Chunk(chunk)),
            None => self.0.classify(frame),
        }
    }

    fn decode(&mut self, event: ChatEvent, out: Out<'id, Completion>) -> Result<Flow, ProviderError> {
        self.0.decode(event, out)
    }

    fn eof(&mut self, out: Out<'id, Completion>) -> Result<Flow, ProviderError> {
        self.0.eof(out)
    }
}
