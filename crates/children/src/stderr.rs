//! The last lines that a child wrote to standard error.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use tokio::{io::AsyncReadExt, process::ChildStderr};

const KEPT_LINES: usize = 100;
const LINE_BYTES: usize = 2000;

#[derive(Clone, Default)]
pub struct StderrTail(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    whole: VecDeque<Vec<u8>>,
    unfinished: Vec<u8>,
}

impl StderrTail {
    /// Oldest first. The last may be unfinished, as a prompt is.
    pub fn lines(&self) -> Vec<String> {
        let lines = self.0.lock();
        let unfinished = Some(&lines.unfinished).filter(|line| !line.is_empty());
        lines.whole.iter().chain(unfinished).map(|line| String::from_utf8_lossy(line).trim_end().to_owned()).collect()
    }

    /// Returns once every process that holds the pipe has ended or closed it.
    pub(crate) async fn fill(self, mut pipe: ChildStderr) {
        let mut buffer = vec![0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
            self.push(&buffer[..length]);
        }
    }

    fn push(&self, bytes: &[u8]) {
        let Lines { whole, unfinished } = &mut *self.0.lock();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            unfinished.extend(piece.iter().take(LINE_BYTES - unfinished.len()));
            if piece.ends_with(b"\n") {
                if whole.len() == KEPT_LINES {
                    whole.pop_front();
                }
                whole.push_back(std::mem::take(unfinished));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_however_the_bytes_arrive() {
        let text = "é one\r\n\ntwo\nPassword: ".as_bytes();
        for size in 1..=text.len() {
            let tail = StderrTail::default();
            text.chunks(size).for_each(|chunk| tail.push(chunk));
            assert_eq!(tail.lines(), ["é one", "", "two", "Password:"]);
        }
    }

    #[test]
    fn a_flood_keeps_the_start_of_each_of_the_last_lines() {
        let tail = StderrTail::default();
        (0..1000).for_each(|number| tail.push(format!("{number} {}\n", "x".repeat(5000)).as_bytes()));
        let lines = tail.lines();
        assert!(lines.len() == KEPT_LINES && lines.iter().all(|line| line.len() == LINE_BYTES));
        assert!(lines[0].starts_with("900 ") && lines[99].starts_with("999 "));
    }
}
