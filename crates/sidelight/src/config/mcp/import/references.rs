//! The variables in another tool's strings.

use std::path::{MAIN_SEPARATOR_STR, Path};

use super::{
    Reading,
    layout::{Group, Tool},
    read_text,
};
use crate::config::paths::Paths;

pub(super) struct References<'a> {
    pub group: &'a Group<'a>,
    pub paths: Paths<'a>,
    /// The server's id, for advice.
    pub id: &'a str,
}

impl References<'_> {
    pub fn expand(&self, text: &str) -> Reading<String> {
        self.expand_argument(text, &|_| false)
    }

    /// The tools pass on a `${NAME}` that they do not know, and a shell or `mcp-remote` then expands it.
    pub fn expand_argument(&self, text: &str, is_for_program: &dyn Fn(&str) -> bool) -> Reading<String> {
        let opening = match self.group.tool {
            Tool::ClaudeDesktop => return Ok(text.to_owned()),
            Tool::OpenCode => "{",
            _ => "${",
        };
        let mut pieces = text.split(opening);
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let value = match piece.split_once('}') {
                Some((reference, rest)) if opening == "{" => self.of_opencode(reference)?.map(|value| value + rest),
                Some((reference, rest)) => self.value(reference, is_for_program)?.map(|value| value + rest),
                None if opening == "${" && piece.ends_with(":-") => {
                    return Err("a fallback cannot hold another variable".into());
                }
                None => None,
            };
            expanded += &value.unwrap_or_else(|| format!("{opening}{piece}"));
        }
        Ok(expanded)
    }

    fn of_opencode(&self, reference: &str) -> Reading<Option<String>> {
        match reference.split_once(':') {
            Some(("env", name)) => self.variable(name).map(Some),
            Some(("file", path)) => {
                let path = Paths { folder: self.group.file.parent().unwrap_or(self.paths.folder), ..self.paths }
                    .resolve(path)?;
                Ok(Some(read_text(&path).map_err(|why| format!("{}: {why}", path.display()))?.trim().to_owned()))
            }
            _ => Ok(None),
        }
    }

    fn value(&self, reference: &str, is_for_program: &dyn Fn(&str) -> bool) -> Reading<Option<String>> {
        let (name, fallback) = reference.split_once(":-").map_or((reference, None), |(name, text)| (name, Some(text)));
        let project = self.group.project.as_deref();
        let text = |path: &Path| path.display().to_string();
        let value = match (name, name.split_once(':')) {
            ("/" | "pathSeparator", _) => Ok(MAIN_SEPARATOR_STR.to_owned()),
            ("userHome", _) => self.paths.home().map(text).ok_or_else(|| "HOME is not set".to_owned()),
            ("workspaceFolder" | "workspaceRoot" | "CLAUDE_PROJECT_DIR", _) => {
                project.map(text).ok_or_else(|| self.no_project(name))
            }
            ("workspaceFolderBasename", _) => {
                project.and_then(Path::file_name).map(Path::new).map(text).ok_or_else(|| self.no_project(name))
            }
            (_, Some(("env", name))) => self.variable(name),
            (_, Some(("input" | "command" | "config" | "workspaceFolder", _))) => {
                return Err(format!(
                    "${{{name}}} is not supported, as only VS Code has its value; write ${{env:NAME}} there and set \
                     that variable, or define the server as [mcp.{}]",
                    self.id
                ));
            }
            _ if !is_variable_name(name) => return Ok(None),
            _ => {
                let is_expanded_by_tool = self.group.tool == Tool::ClaudeCode
                    && (fallback.is_some() || self.paths.environment.contains_key(name));
                if is_for_program(name) && !is_expanded_by_tool {
                    return Ok(None);
                }
                self.variable(name)
            }
        };
        match fallback {
            Some(fallback) => Ok(Some(value.ok().filter(|value| !value.is_empty()).unwrap_or(fallback.to_owned()))),
            None => value.map(Some),
        }
    }

    /// The tools go on with nothing or with the reference itself, and the server then fails for no clear reason.
    fn variable(&self, name: &str) -> Reading<String> {
        let value = self.paths.environment.get(name).cloned();
        value.ok_or_else(|| format!("the variable {name} is not set; set it for Sidelight, if only to nothing"))
    }

    fn no_project(&self, name: &str) -> String {
        format!(
            "${{{name}}} has no value, as this file belongs to no project; write a path there, or define the server \
             as [mcp.{}]",
            self.id
        )
    }
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
