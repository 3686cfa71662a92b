//! A letter is a run of frames: the line's number, the kind, the length of the body, and the body.

use bytes::{Buf, BufMut, Bytes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Open,
    Data,
    /// The reader has taken one more share of the window.
    Taken,
    Close,
    Notice,
}

const KINDS: [Kind; 5] = [Kind::Open, Kind::Data, Kind::Taken, Kind::Close, Kind::Notice];

#[derive(Debug, PartialEq)]
pub(crate) struct Frame {
    pub line: u64,
    pub kind: Kind,
    pub body: Bytes,
}

impl Frame {
    pub fn write(&self, letter: &mut Vec<u8>) {
        letter.put_u64(self.line);
        letter.put_u8(self.kind as u8);
        letter.put_u32(self.body.len() as u32);
        letter.put_slice(&self.body);
    }

    /// Passes over kinds that a later version has added.
    pub fn read(letter: &mut Bytes) -> Option<Self> {
        loop {
            let (line, kind, length) =
                (letter.try_get_u64().ok()?, letter.try_get_u8().ok()?, letter.try_get_u32().ok()?);
            let body = letter.split_to((length as usize).min(letter.len()));
            if let Some(&kind) = KINDS.get(usize::from(kind)) {
                return Some(Self { line, kind, body });
            }
        }
    }
}
