//! The tools that exist for one person in one thread.

use std::{collections::HashSet, sync::Arc};

use futures::future::join_all;
use serde_json::{Value, json};
use sidelight_protocol::{JsonObject, ToolInfo};
use sidelight_threads::{Scope, clip};

use crate::{BUILT_IN_SOURCE, ToolDefinition, ToolSource, fence, names::model_names};

const PROBLEMS_REPORTED: usize = 5;

#[derive(Clone)]
pub(crate) struct Tool {
    /// What a model calls it.
    pub name: String,
    /// `source.tool`.
    pub real_name: String,
    pub definition: ToolDefinition,
    /// Absent for the tools that the gateway runs itself.
    pub source: Option<Arc<dyn ToolSource>>,
    /// A source with its id is trusted. So an app's own tools are as trusted as its server.
    pub trusted: bool,
}

/// Sorted by name. Of two tools with one real name, the first counts.
pub(crate) async fn catalogue(own: Vec<ToolDefinition>, sources: &[Arc<dyn ToolSource>], scope: &Scope) -> Vec<Tool> {
    let offered = join_all(sources.iter().map(|source| source.tools(scope))).await;
    let offered = sources
        .iter()
        .zip(offered)
        .flat_map(|(source, tools)| tools.into_iter().map(|tool| (Some(source.clone()), tool)));
    let unnamed = |(source, definition)| Tool {
        name: String::new(),
        real_name: String::new(),
        definition,
        source,
        trusted: false,
    };
    let trusted: HashSet<&str> = sources.iter().filter(|source| source.trusted()).map(|source| source.id()).collect();
    let mut tools: Vec<Tool> = own.into_iter().map(|tool| (None, tool)).chain(offered).map(unnamed).collect();
    let mut seen = HashSet::new();
    tools.retain_mut(|tool| {
        tool.real_name = format!("{}.{}", tool.source_id(), tool.definition.name);
        tool.trusted = trusted.contains(tool.source_id());
        tool.definition.input_schema.is_object() && seen.insert(tool.real_name.clone())
    });
    let names = model_names(&tools.iter().map(|tool| (tool.source_id(), &*tool.definition.name)).collect::<Vec<_>>());
    for (tool, name) in tools.iter_mut().zip(names) {
        tool.name = name;
    }
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    tools
}

impl Tool {
    pub fn source_id(&self) -> &str {
        self.source.as_ref().map_or(BUILT_IN_SOURCE, |source| source.id())
    }

    pub fn source_name(&self) -> &str {
        self.source.as_ref().filter(|_| !self.is_built_in()).map_or("Sidelight", |source| source.name())
    }

    pub fn surface_id(&self) -> Option<String> {
        self.source.as_ref()?.surface_id().map(str::to_owned)
    }

    pub fn is_built_in(&self) -> bool {
        self.source_id() == BUILT_IN_SOURCE
    }

    /// Changes with anything that a person saw when they approved the tool.
    pub fn definition_hash(&self) -> String {
        let ToolDefinition { title, description, input_schema, read_only, origin, .. } = &self.definition;
        let mut shown = json!([self.real_name, title, description, input_schema, read_only, origin]);
        shown.sort_all_objects();
        sidelight_store::hash(shown.to_string())
    }

    pub fn info(&self) -> ToolInfo {
        ToolInfo {
            name: self.name.clone(),
            tool: self.real_name.clone(),
            title: self.definition.title.clone(),
            description: self.definition.description.clone(),
            input_schema: self.definition.input_schema.as_object().cloned().unwrap_or_default(),
            source: self.source_id().to_owned(),
            source_name: self.source_name().to_owned(),
            has_app: self.definition.app_uri.is_some(),
            entrypoints: self.definition.entrypoints.clone(),
            for_model: self.definition.for_model,
        }
    }

    pub fn validate(&self, arguments: &JsonObject) -> Result<(), String> {
        let validator = jsonschema::validator_for(&self.definition.input_schema)
            .map_err(|error| format!("The schema of {} is not valid: {error}", self.name))?;
        let value = Value::Object(arguments.clone());
        let describe = |error: jsonschema::ValidationError| {
            let place = error.instance_path().to_string();
            let subject = if place.is_empty() { "the input" } else { &place[1..] };
            clip(&error.masked_with(subject).to_string(), 300).to_owned()
        };
        let mut problems: Vec<String> = validator.iter_errors(&value).take(PROBLEMS_REPORTED).map(describe).collect();
        if let (Some(source), true) = (&self.source, problems.is_empty()) {
            problems.extend(source.check(&self.definition.name, arguments).err());
        }
        match problems.join("; ") {
            problems if problems.is_empty() => Ok(()),
            // They can quote the schema, which the page wrote.
            problems if self.surface_id().is_some() => {
                Err(format!("Invalid arguments for {}:\n{}", self.name, fence(self.source_id(), &problems)))
            }
            problems => Err(format!("Invalid arguments for {}: {problems}.", self.name)),
        }
    }
}
