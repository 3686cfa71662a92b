//! The operator's `[policy]`: globs over `source.tool`.

use globset::{GlobBuilder, GlobMatcher};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Deny,
    Ask,
    Allow,
}

#[derive(Debug, thiserror::Error)]
#[error("\"{pattern}\" is not a valid pattern: {reason}")]
pub struct PolicyError {
    pub pattern: String,
    reason: String,
}

/// The rules, strongest first.
#[derive(Clone, Debug, Default)]
pub struct Policy(Vec<(GlobMatcher, Rule)>);

impl Policy {
    pub fn new(allow: &[String], ask: &[String], deny: &[String]) -> Result<Self, PolicyError> {
        let mut rules = Vec::new();
        for (patterns, rule) in [(deny, Rule::Deny), (ask, Rule::Ask), (allow, Rule::Allow)] {
            for pattern in patterns {
                let glob = GlobBuilder::new(pattern.trim()).literal_separator(false).build();
                let glob =
                    glob.map_err(|error| PolicyError { pattern: pattern.clone(), reason: error.kind().to_string() })?;
                rules.push((glob.compile_matcher(), rule));
            }
        }
        Ok(Self(rules))
    }

    pub(crate) fn rule(&self, tool: &str) -> Option<Rule> {
        self.0.iter().find(|(glob, _)| glob.is_match(tool)).map(|(_, rule)| *rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deny_beats_ask_and_ask_beats_allow() {
        let policy = Policy::new(&["db.*".into()], &["db.write*".into()], &["*.write_all".into()]).unwrap();
        assert_eq!(policy.rule("db.read/rows"), Some(Rule::Allow));
        assert_eq!(policy.rule("db.write_one"), Some(Rule::Ask));
        assert_eq!(policy.rule("db.write_all"), Some(Rule::Deny));
        assert_eq!(policy.rule("dbx.read"), None);
    }
}
