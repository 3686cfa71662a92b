//! Sources' resources and prompts.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use serde_json::{Value, json};
use sidelight_protocol::{Content, JsonObject, PromptArgument, PromptInfo, PromptRequest, ToolResult};
use sidelight_threads::{Scope, clip};
use tokio::time::timeout;

use crate::{Gateway, Lookup, LookupError, Need, ToolSource};

/// One slow server must not keep the others' prompts from the person.
const LISTING_DEADLINE: Duration = Duration::from_secs(5);
const MOST_PAGES: usize = 20;

impl Gateway {
    pub async fn has_source(&self, scope: &Scope, id: &str) -> bool {
        self.sources(scope).await.iter().any(|source| source.id() == id && source.surface_id().is_none())
    }

    pub async fn look_up(
        &self,
        scope: &Scope,
        source_id: &str,
        what: Lookup,
        params: JsonObject,
    ) -> Result<JsonObject, LookupError> {
        let seconds = self.limits.call_seconds;
        let mut answer = Err(LookupError::new(LookupError::FAILED, format!("{source_id} is not connected.")));
        // Several sources can share an id, as the built-in ones do.
        for source in self.sources(scope).await.iter().filter(|source| source.id() == source_id) {
            let late = format!("{} gave no answer within {seconds} seconds (limits.call_seconds).", source.name());
            answer = timeout(Duration::from_secs(seconds), source.look_up(scope, what, params.clone()))
                .await
                .unwrap_or(Err(LookupError::new(LookupError::FAILED, late)));
            if !answer.as_ref().is_err_and(|error| error.code == LookupError::UNSUPPORTED) {
                break;
            }
        }
        answer
    }

    pub async fn prompts(&self, scope: &Scope) -> Vec<PromptInfo> {
        let sources = self.sources(scope).await;
        let listed = sources.iter().map(|source| async {
            let prompts = timeout(LISTING_DEADLINE, every_page(&**source, scope, Lookup::ListPrompts, "prompts")).await;
            prompts.unwrap_or_default().iter().filter_map(|prompt| prompt_info(&**source, prompt)).collect::<Vec<_>>()
        });
        join_all(listed).await.concat()
    }

    pub async fn prompt_text(&self, scope: &Scope, request: &PromptRequest) -> Result<String, LookupError> {
        self.settle(scope, Need::List).await;
        let arguments = json!(request.arguments.clone().unwrap_or_default());
        let params = JsonObject::from_iter([("name".into(), json!(request.name)), ("arguments".into(), arguments)]);
        let prompt = self.look_up(scope, &request.source, Lookup::GetPrompt, params).await?;
        let paragraph = |message: &Value| match Content::from_mcp(message["content"].clone()).plain() {
            Content::Image { .. } => "[An image, which a draft cannot hold]".to_owned(),
            content => ToolResult::new(vec![content], false).joined_text(),
        };
        let messages = prompt.get("messages").and_then(Value::as_array).into_iter().flatten();
        Ok(messages.map(paragraph).collect::<Vec<_>>().join("\n\n"))
    }

    pub(crate) async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        join_all(self.sets.iter().map(|set| set.sources(scope))).await.concat()
    }
}

/// The items under `key`, up to the first page that fails.
pub async fn every_page(source: &dyn ToolSource, scope: &Scope, what: Lookup, key: &str) -> Vec<Value> {
    let (mut items, mut params) = (Vec::new(), JsonObject::new());
    for _ in 0..MOST_PAGES {
        let Ok(mut page) = source.look_up(scope, what, params.clone()).await else { break };
        if let Some(Value::Array(more)) = page.remove(key) {
            items.extend(more);
        }
        let is_new = |cursor: &Value| cursor != "" && params.get("cursor") != Some(cursor);
        let Some(cursor @ Value::String(_)) = page.remove("nextCursor").filter(is_new) else { break };
        params = JsonObject::from_iter([("cursor".into(), cursor)]);
    }
    items
}

fn prompt_info(source: &dyn ToolSource, prompt: &Value) -> Option<PromptInfo> {
    let description = |item: &Value| clip(item["description"].as_str().unwrap_or_default(), 1000).to_owned();
    let argument = |argument: &Value| {
        let name = argument["name"].as_str()?.to_owned();
        Some(PromptArgument { name, description: description(argument), required: argument["required"] == true })
    };
    let name = prompt["name"].as_str()?;
    Some(PromptInfo {
        source: source.id().to_owned(),
        source_name: source.name().to_owned(),
        name: name.to_owned(),
        title: clip(prompt["title"].as_str().unwrap_or(name), 200).to_owned(),
        description: description(prompt),
        arguments: prompt["arguments"].as_array().into_iter().flatten().filter_map(argument).collect(),
    })
}

#[cfg(test)]
mod tests {
    use sidelight_threads::Call;

    use super::*;
    use crate::{NoResult, ToolDefinition};

    /// Each page has one item, and this cursor.
    struct Pages(&'static str);

    #[async_trait::async_trait]
    impl ToolSource for Pages {
        fn id(&self) -> &str {
            "pages"
        }

        async fn tools(&self, _: &Scope) -> Vec<ToolDefinition> {
            Vec::new()
        }

        async fn call(&self, _: &str, _: &Call) -> Result<ToolResult, NoResult> {
            Err(NoResult::NotRun("it has no tools".into()))
        }

        async fn look_up(&self, _: &Scope, _: Lookup, _: JsonObject) -> Result<JsonObject, LookupError> {
            Ok(JsonObject::from_iter([("prompts".into(), json!([1])), ("nextCursor".into(), json!(self.0))]))
        }
    }

    #[tokio::test]
    async fn a_list_ends_at_an_empty_or_repeated_cursor() {
        for (cursor, pages) in [("", 1), ("same", 2)] {
            let items = every_page(&Pages(cursor), &Scope::outside_thread("a"), Lookup::ListPrompts, "prompts").await;
            assert_eq!(items.len(), pages);
        }
    }
}
