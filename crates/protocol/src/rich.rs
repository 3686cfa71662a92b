//! Rich parts: what an agent shows that is more than text and less than a view.

use serde_json::Value;

use crate::{Handle, JsonObject};

wire! {
    /// Parts that an agent showed together.
    pub struct Block {
        /// Unique in its thread. Showing the same id again replaces the block where it stands.
        pub id: String,
        pub parts: Vec<RichPart>,
        /// Stands for the parts where they cannot be drawn.
        pub text: String,
        /// The agent that posted it, whose handler gets its presses. Absent for `show_parts`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub poster: Option<String>,
        /// The poster's own. The host reads none of it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub metadata: Option<JsonObject>,
    }

    pub struct CodePart {
        pub code: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub language: Option<String>,
        #[serde(default, alias = "filePath", skip_serializing_if = "Option::is_none")]
        pub path: Option<String>,
    }

    pub struct FilePart {
        pub path: String,
        /// One line, or the first and the last.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub lines: Option<Vec<u64>>,
    }

    pub struct DiffPart {
        pub path: String,
        /// The hunks of a unified diff, each from its `@@` line, with no file header.
        pub patch: String,
        pub added: usize,
        pub removed: usize,
    }

    pub struct TablePart {
        pub headers: Vec<String>,
        /// Each has one cell per header: text, a number, true, false or null.
        pub rows: Vec<Vec<Value>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
    }

    pub struct TreeNode {
        #[serde(default)]
        pub label: String,
        /// Absent on a leaf.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(no_recursion)]
        pub children: Option<Vec<TreeNode>>,
    }

    pub struct ProgressPart {
        #[serde(default)]
        pub message: String,
        /// From 0 to 100. Absent while the end is not in sight.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub percent: Option<f64>,
    }

    pub struct ImagePart {
        /// A `data:image/` URL, or an http(s) one, which a client must not load without a click.
        pub url: String,
        #[serde(default)]
        pub alt: String,
    }

    pub struct LinkPart {
        /// http, https, mailto or tel.
        #[serde(alias = "uri")]
        pub url: String,
        #[serde(default)]
        pub title: String,
    }

    pub struct Button {
        /// The host's. Press it at `/api/threads/{id}/messages/{messageId}/buttons/{buttonId}`.
        #[serde(default)]
        pub id: String,
        pub label: String,
        #[serde(default)]
        pub action: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub data: Option<Value>,
        #[serde(default)]
        pub style: ButtonStyle,
        /// False if it works only once.
        #[serde(default)]
        pub repeatable: bool,
        #[serde(default)]
        pub pressed: bool,
    }

    pub struct PlanEntry {
        pub text: String,
        pub status: PlanStatus,
    }
}

wire_enum! {
    /// Draw a kind that you do not know as its block's `text`.
    #[serde(tag = "kind")]
    #[non_exhaustive]
    pub enum RichPart {
        /// Markdown.
        Text { text: String },
        Code(CodePart),
        #[serde(alias = "file_ref")]
        File(FilePart),
        Diff(DiffPart),
        Table(TablePart),
        /// The root's label may be empty.
        Tree(TreeNode),
        Progress(ProgressPart),
        Image(ImagePart),
        #[serde(alias = "anchor")]
        Link(LinkPart),
        Button(Button),
        /// A large part, as JSON behind a handle. `text` says what it is.
        Stored { handle: Handle, text: String },
    }

    #[derive(Copy, Default, Eq)]
    pub enum ButtonStyle {
        Primary,
        #[default]
        Secondary,
        Danger,
    }

    #[derive(Copy, Eq)]
    pub enum PlanStatus {
        Pending,
        Running,
        Done,
    }
}
