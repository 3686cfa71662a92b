//! Sources of tools that only some people get.

use std::sync::Arc;

use async_trait::async_trait;
use sidelight_gateway::{BUILT_IN_SOURCE, SourceSet, ToolSource};
use sidelight_threads::{Resource, Rules, Scope};

pub(crate) struct Permitted {
    pub rules: Arc<dyn Rules>,
    pub browser: Arc<dyn ToolSource>,
    /// What a program that embeds Sidelight has added.
    pub added: Vec<Arc<dyn ToolSource>>,
}

#[async_trait]
impl SourceSet for Permitted {
    async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        let permits = |what: Resource| self.rules.permits(&scope.owner, what);
        let added =
            self.added.iter().filter(|source| source.id() == BUILT_IN_SOURCE || permits(Resource::Server(source.id())));
        permits(Resource::Browser).then_some(&self.browser).into_iter().chain(added).cloned().collect()
    }
}
