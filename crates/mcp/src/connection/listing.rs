//! What a server offers. A tool that cannot be used costs only itself.

use std::{collections::HashSet, time::Duration};

use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;
use sidelight_protocol::SkippedTool;
use sidelight_threads::clip;
use tokio::{task::spawn_blocking, time::timeout};

use crate::{
    call::MirroredArguments,
    failure::{Failure, Kind},
    link::Link,
};

const DEADLINE: Duration = Duration::from_secs(60);
const MOST_PAGES: usize = 200;
const MOST_TOOLS: usize = 2000;
const SHORTEST_LIFETIME: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Listing {
    pub tools: Vec<ListedTool>,
    pub skipped: Vec<SkippedTool>,
    pub has_resources: bool,
    pub has_prompts: bool,
    /// What the server says of using its tools.
    pub instructions: Option<String>,
    pub(super) hash: String,
    /// When to ask again, even if the server announces no change.
    pub(super) lifetime: Duration,
}

pub(crate) struct ListedTool {
    pub definition: ToolDefinition,
    pub mirrored: MirroredArguments,
    /// In the older revisions, it is the client that must ask for a task.
    pub needs_task: bool,
}

impl Listing {
    pub async fn read(link: &Link) -> Result<Self, Failure> {
        let offers = &link.server.capabilities;
        let late = Failure::lost(format!("the server did not list its tools within {} seconds", DEADLINE.as_secs()));
        let (entries, lifetime) = match timeout(DEADLINE, every_page(link)).await.unwrap_or(Err(late)) {
            // Some servers have tools without saying so, which is why all are asked.
            Err(Failure { kind: Kind::Error { .. }, .. }) if offers.tools.is_none() => (Vec::new(), None),
            pages => pages?,
        };
        let mut listing = Self {
            has_resources: offers.resources.is_some(),
            has_prompts: offers.prompts.is_some(),
            instructions: link.server.instructions.clone(),
            lifetime: lifetime.map_or(Duration::MAX, |lifetime| lifetime.max(SHORTEST_LIFETIME)),
            ..Self::default()
        };
        let (mirrors, is_stateless) = (link.mirrors_arguments(), link.is_stateless());
        let sort = move || {
            let mut names = HashSet::new();
            for (index, entry) in entries.iter().enumerate() {
                match read_tool(entry, mirrors, is_stateless) {
                    Ok(tool) if names.insert(tool.definition.name.clone()) => listing.tools.push(tool),
                    unusable => listing.skipped.push(SkippedTool {
                        name: entry["name"].as_str().map_or(format!("#{}", index + 1), |name| clip(name, 200).into()),
                        reason: unusable.err().unwrap_or("an earlier tool has the same name".into()),
                    }),
                }
            }
            Self { hash: sidelight_store::hash(Value::Array(entries).to_string()), ..listing }
        };
        spawn_blocking(sort).await.map_err(|_| Failure::refused("the server's tools could not be read"))
    }
}

async fn every_page(link: &Link) -> Result<(Vec<Value>, Option<Duration>), Failure> {
    let (mut entries, mut params) = (Vec::new(), json!({}));
    for _ in 0..MOST_PAGES {
        let mut page = Value::Object(link.request("tools/list", params.clone()).await?);
        entries.append(page["tools"].as_array_mut().unwrap_or(&mut Vec::new()));
        if entries.len() > MOST_TOOLS {
            return Err(Failure::refused(format!("the server lists more than {MOST_TOOLS} tools")));
        }
        match page["nextCursor"].as_str() {
            Some(cursor) if !cursor.is_empty() && params["cursor"] != cursor => params = json!({"cursor": cursor}),
            _ => return Ok((entries, page["ttlMs"].as_u64().filter(|ms| *ms > 0).map(Duration::from_millis))),
        }
    }
    Err(Failure::refused(format!("the server's list of tools has more than {MOST_PAGES} pages")))
}

fn read_tool(entry: &Value, mirrors: bool, is_stateless: bool) -> Result<ListedTool, String> {
    let definition = ToolDefinition::from_mcp(entry)?;
    definition.check_schema()?;
    Ok(ListedTool {
        mirrored: if mirrors { MirroredArguments::of(&definition.input_schema)? } else { MirroredArguments::default() },
        needs_task: !is_stateless && entry["execution"]["taskSupport"] == "required",
        definition,
    })
}
