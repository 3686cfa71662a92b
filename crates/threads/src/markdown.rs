//! A thread as a Markdown document, for people to read.

use serde_json::{Value, json};
use sidelight_protocol::{Message, Part, PlanStatus, RichPart, Role, ToolPart, TreeNode};

use crate::{LiveThread, Result, log::label, rich::in_words};

impl LiveThread {
    /// The title, and the document.
    pub async fn as_markdown(&self) -> Result<(String, String)> {
        let thread = self.whole().await?;
        let mut blocks = vec![format!("# {}", literal(&thread.title))];
        for message in &thread.messages {
            blocks.push(format!("## {}", literal(&self.speaker(message))));
            for part in &message.parts {
                match part {
                    Part::Rich(block) => {
                        for part in &block.parts {
                            blocks.push(rich(&self.load_part(part).await?));
                        }
                    }
                    part => blocks.push(plain(part)),
                }
            }
            blocks.extend(message.ending.iter().flat_map(|ending| &ending.error).map(|error| aside(&error.message)));
        }
        blocks.retain(|block| !block.trim().is_empty());
        Ok((thread.title, blocks.join("\n\n") + "\n"))
    }

    fn speaker(&self, message: &Message) -> String {
        let agent = || message.agent.as_deref().map_or("Assistant".into(), |id| self.agent_name(id));
        if message.role == Role::User { "You".into() } else { message.guest.clone().unwrap_or_else(agent) }
    }

    async fn load_part(&self, part: &RichPart) -> Result<RichPart> {
        match part {
            RichPart::Stored { handle, .. } => {
                Ok(serde_json::from_str(&self.load(handle).await?).unwrap_or(part.clone()))
            }
            part => Ok(part.clone()),
        }
    }
}

fn plain(part: &Part) -> String {
    match part {
        Part::Text { text } => closed(text),
        Part::Tool(call) => tool(call),
        Part::Notice { text } => aside(text),
        Part::File(file) => aside(&format!("Attached: {}", file.name)),
        Part::Quote(quote) => format!("{}\n\n{}", aside(&format!("From {}:", quote.source)), code("", &quote.text)),
        Part::Summary { text, .. } if !text.is_empty() => aside("Older turns were summarised for the model here."),
        Part::Plan { entries } => {
            let mark = |status| if status == PlanStatus::Done { 'x' } else { ' ' };
            entries.iter().map(|entry| format!("- [{}] {}\n", mark(entry.status), literal(&entry.text))).collect()
        }
        _ => String::new(),
    }
}

fn tool(call: &ToolPart) -> String {
    let name = call.own.as_ref().map(|own| &own.title).or(call.tool.as_ref()).unwrap_or(&call.name);
    if let Some(view) = &call.view {
        return aside(&format!("Showed {} ({name})", view.title));
    }
    let mut blocks = vec![aside(&format!("Tool {name}: {}", label(call.state)))];
    blocks.extend(
        (!call.arguments.arguments.is_empty()).then(|| code("json", &format!("{:#}", json!(call.arguments.arguments)))),
    );
    blocks.extend(call.result.iter().filter(|result| !result.text.is_empty()).map(|result| code("", &result.text)));
    blocks.extend(call.own.iter().flat_map(|own| &own.content).map(rich));
    blocks.join("\n\n")
}

fn rich(part: &RichPart) -> String {
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    match part {
        RichPart::Text { text } => closed(text),
        RichPart::Code(part) => code(part.language.as_deref().unwrap_or_default(), &part.code),
        RichPart::Diff(diff) => format!("{}\n\n{}", aside(&diff.path), code("diff", &diff.patch)),
        RichPart::Link(link) => literal(&format!("{} {}", link.title, link.url)),
        RichPart::Tree(root) => tree(root, 0),
        RichPart::Table(table) => {
            let cell = |value: &Value| literal(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            let head = row(table.headers.iter().map(|it| literal(it)).collect())
                + &row(vec!["---".into(); table.headers.len()]);
            table.rows.iter().fold(head, |all, cells| all + &row(cells.iter().map(cell).collect()))
        }
        part => aside(&in_words(part)),
    }
}

fn tree(node: &TreeNode, depth: usize) -> String {
    let own = format!("{}- {}\n", "  ".repeat(depth), literal(&node.label));
    node.children.iter().flatten().fold(own, |all, child| all + &tree(child, depth + 1))
}

/// On one line, with nothing that Markdown would act on.
fn literal(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().flat_map(|c| r"\`*_[]<>|#$~&".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn aside(text: &str) -> String {
    format!("> {}", literal(text))
}

fn code(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{}\n{}\n{fence}", language.replace(['`', '\n', '\r'], ""), text.trim_end())
}

/// An answer that was cut off inside a code block would swallow all that follows it.
fn closed(text: &str) -> String {
    let mut open: Option<&str> = None;
    for line in text.lines().map(str::trim) {
        let rest = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
        let run = &line[..line.len() - rest.len()];
        open = match open {
            None if run.len() >= 3 && !rest.contains('`') => Some(run),
            Some(fence) if run.starts_with(fence) && rest.is_empty() => None,
            open => open,
        };
    }
    open.map_or(text.to_owned(), |fence| format!("{text}\n{fence}"))
}
