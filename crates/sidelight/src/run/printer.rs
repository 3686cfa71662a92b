//! A growing message in a terminal: its text on standard output, all else on standard error.

use std::{
    collections::HashMap,
    io::{Result, Write, stdout},
};

use sidelight_protocol::{CallState, Message, Part, Retry, ToolPart};
use sidelight_threads::clip;

#[derive(Default)]
pub(super) struct Printer {
    /// By part: the bytes of text written, or 0 once a call has been reported.
    shown: HashMap<usize, usize>,
    in_line: bool,
    retry: Option<Retry>,
}

/// Without the control characters through which a model's text could command the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

impl Printer {
    pub fn show(&mut self, message: &Message, retry: Option<&Retry>) -> Result<()> {
        for (index, part) in message.parts.iter().enumerate() {
            match (part, self.shown.get(&index).copied()) {
                (Part::Text { text }, shown) if text.len() > shown.unwrap_or(0) => {
                    let more = printable(&text[shown.unwrap_or(0)..]);
                    let mut out = stdout().lock();
                    out.write_all(more.as_bytes()).and_then(|()| out.flush())?;
                    self.in_line = !more.ends_with('\n');
                    self.shown.insert(index, text.len());
                }
                (Part::Tool(call), None) if call.state.is_final() => {
                    self.end_line()?;
                    eprintln!("{}", printable(&describe(call)));
                    self.shown.insert(index, 0);
                }
                (Part::Rich(block), shown) if shown != Some(block.text.len()) => {
                    self.end_line()?;
                    writeln!(stdout(), "{}", printable(&block.text))?;
                    self.shown.insert(index, block.text.len());
                }
                _ => {}
            }
        }
        if let Some(retry) = retry.filter(|retry| self.retry.as_ref() != Some(retry)) {
            eprintln!("Trying again ({} of {}): {}", retry.attempt, retry.max_attempts, printable(&retry.cause));
            self.retry = Some(retry.clone());
        }
        Ok(())
    }

    pub fn end_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.in_line) { writeln!(stdout()) } else { Ok(()) }
    }
}

fn describe(call: &ToolPart) -> String {
    let detail = match (&call.view, &call.result) {
        (Some(view), _) => format!("“{}” is in the thread", view.title),
        (None, Some(result)) if call.state != CallState::Done => clip(&result.text, 200).to_owned(),
        _ => "done".to_owned(),
    };
    format!("[{}] {detail}", call.own.as_ref().map_or(&*call.name, |own| clip(&own.title, 200)))
}
