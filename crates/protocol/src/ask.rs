use crate::{Arguments, Dialog, GrantQuestion, JsonObject, Permission, StepApproval, Timestamp};

wire! {
    /// Something that waits for a person.
    pub struct Ask {
        pub id: String,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
        /// The app whose call waits. Such an ask belongs to no turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub view_id: Option<String>,
        /// True if it outlasts its turn and a restart. If what asked has gone by then, the answer starts a new turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub standing: Option<bool>,
        #[serde(flatten)]
        pub question: Question,
    }

    pub struct Approval {
        /// The tool part that waits for the answer.
        pub call_id: String,
        /// A sentence that a person can judge. The host writes it, never the model.
        pub summary: String,
        /// The real name, `source.tool`.
        pub tool: String,
        pub description: String,
        /// A hash of the tool's definition. The approval covers this definition only.
        pub definition_hash: String,
        /// The name of the agent that asks, or "You".
        pub requester: String,
        /// False where `[policy]` says to ask every time.
        pub can_remember: bool,
        /// The name of a source, if the answer stands for all that its apps call in this thread.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub covers_source: Option<String>,
        /// The surface in which the tool will run, if a page offers it. It runs in no other.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub surface_id: Option<String>,
        /// A JSON Schema of an object, whose properties are the arguments that the answer's `patch` may change.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub editable: Option<JsonObject>,
        /// Present if it is for one step in the person's browser. `remember` then allows ordinary steps on that site.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub step: Option<Box<StepApproval>>,
        #[serde(flatten)]
        pub arguments: Arguments,
    }

    pub struct ApprovalAnswer {
        pub decision: Decision,
        /// With `allow`: stop asking for this tool.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remember: Option<bool>,
        /// Changes to the arguments that the approval offers as editable. Null removes one. Other keys are dropped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub patch: Option<JsonObject>,
    }

    /// A source asks the person to fill in a form.
    pub struct FormQuestion {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub call_id: Option<String>,
        /// The name of the source or the agent.
        pub requester: String,
        /// The source writes it.
        pub message: String,
        /// A JSON Schema of an object, as MCP elicitation defines it. It may have no properties.
        #[schema(value_type = Object)]
        pub schema: JsonObject,
    }

    /// A source asks the person to open a page.
    pub struct UrlQuestion {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub call_id: Option<String>,
        /// The name of the source or the agent.
        pub requester: String,
        pub message: String,
        /// Always http or https.
        pub url: String,
        /// True for a sign-in. The ask closes itself when the person returns, so opening the page needs no answer.
        pub sign_in: bool,
    }

    /// The answer to a `form` or a `url`.
    pub struct ActionAnswer {
        pub action: Action,
        /// With `accept`: a form's values.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub content: Option<JsonObject>,
    }

    pub struct AskSettled {
        pub outcome: AskOutcome,
    }
}

wire_enum! {
    #[serde(tag = "kind")]
    #[non_exhaustive]
    pub enum Question {
        Approval(Approval),
        Form(FormQuestion),
        Url(UrlQuestion),
        Permission(Permission),
        Confirm(Dialog),
        Select(Dialog),
        Input(Dialog),
        Editor(Dialog),
        Grant(GrantQuestion),
    }

    #[derive(Copy, Eq)]
    pub enum Action {
        Accept,
        Decline,
        Cancel,
    }

    #[derive(Copy, Eq)]
    pub enum Decision {
        Allow,
        Deny,
    }

    #[derive(Copy, Eq)]
    pub enum AskOutcome {
        Answered,
        Denied,
        /// The person stopped the turn, or dismissed the ask.
        Cancelled,
        Expired,
        /// The server stopped, or the turn failed.
        Interrupted,
        /// What asked has gone.
        Unavailable,
    }
}

impl Question {
    pub fn call_id(&self) -> Option<&str> {
        match self {
            Self::Approval(Approval { call_id, .. }) | Self::Grant(GrantQuestion { call_id, .. }) => Some(call_id),
            Self::Form(FormQuestion { call_id, .. })
            | Self::Url(UrlQuestion { call_id, .. })
            | Self::Permission(Permission { call_id, .. }) => call_id.as_deref(),
            _ => self.dialog()?.call_id.as_deref(),
        }
    }

    pub fn dialog(&self) -> Option<&Dialog> {
        match self {
            Self::Confirm(dialog) | Self::Select(dialog) | Self::Input(dialog) | Self::Editor(dialog) => Some(dialog),
            _ => None,
        }
    }
}

impl Ask {
    /// Whether it ends when the turn that is running does.
    pub fn ends_with_turn(&self) -> bool {
        self.view_id.is_none() && self.standing != Some(true)
    }
}
