//! The task language of `browser_action`, and what the extension answers. See docs/browser.md.

use crate::JsonObject;

wire! {
    /// Names an element by one of the two.
    #[derive(Default)]
    pub struct Locator {
        /// CSS. It also matches in shadow roots and granted frames.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub selector: Option<String>,
        /// From an outline or from `find`.
        #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
        pub reference: Option<String>,
    }

    /// A host that the extension must not touch, whatever was granted.
    pub struct HostRule {
        /// As `URL.hostname` gives it, with no trailing dot.
        pub host: String,
        /// Any port, if absent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub port: Option<u16>,
        pub subdomains: bool,
    }

    /// What a changing step would really act on, as the extension found it.
    pub struct StepTarget {
        /// Of the frame that holds the element.
        pub origin: String,
        /// Of the tab, without its query and fragment.
        pub url: String,
        /// Its role and name, such as `button "Place order"`.
        pub element: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub risk: Option<Risk>,
        /// Stands for this element, in this document and with this description. It is good for one step.
        pub binding: String,
    }

    /// One step, delivered once.
    pub struct BrowserTask {
        pub id: String,
        /// Each thread has a tab that it works in.
        pub thread_id: String,
        /// The agent's own words, for the log.
        pub summary: String,
        pub step: BrowserStep,
        /// A changing step comes without this first, and is then only inspected.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub binding: Option<String>,
        /// After this long the server no longer waits, and nothing more may be done.
        pub time_left_ms: u64,
        pub off_limits: Vec<HostRule>,
    }

    /// What the approval of one step is bound to.
    pub struct StepApproval {
        pub origin: String,
        pub url: String,
        /// The page wrote its name.
        pub element: String,
        /// Why it asks even where clicks and typing are allowed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub risk: Option<Risk>,
        /// The agent's `actionSummary`.
        pub intent: String,
        pub device_name: String,
        /// From 1.
        pub number: usize,
        pub count: usize,
    }

    /// A step waits until the person grants a site in the extension. Elsewhere it can only be refused.
    pub struct GrantQuestion {
        pub call_id: String,
        pub requester: String,
        pub origin: String,
        pub device_name: String,
    }

    /// Lets ordinary clicks and typing go unasked on one site.
    pub struct NewSiteAllowance {
        /// An address or a host name. Only its origin counts.
        pub site: String,
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS, utoipa::ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum BrowserStep {
    Extract {
        #[serde(flatten)]
        at: Locator,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        label: Option<String>,
    },
    ReadDom {
        #[serde(flatten)]
        at: Locator,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        page: Option<u32>,
    },
    SummarizeVisibleText {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        filter: Option<TextFilter>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        page: Option<u32>,
    },
    Outline {
        #[serde(flatten)]
        at: Locator,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        page: Option<u32>,
    },
    Find {
        text: String,
    },
    Screenshot,
    ListTabs,
    ListPageTools,
    OpenTab {
        url: String,
    },
    Navigate {
        url: String,
    },
    #[serde(rename_all = "camelCase")]
    FocusTab {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        host: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        tab_id: Option<u32>,
    },
    Scroll {
        #[serde(flatten)]
        at: Locator,
        direction: Direction,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pixels: Option<u32>,
    },
    /// For an element, for a text, or else for `ms`.
    Wait {
        #[serde(flatten)]
        at: Locator,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        text: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        ms: Option<u32>,
    },
    Click {
        #[serde(flatten)]
        at: Locator,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        label: Option<String>,
    },
    FillField {
        #[serde(flatten)]
        at: Locator,
        value: String,
    },
    Select {
        #[serde(flatten)]
        at: Locator,
        value: String,
    },
    PressKey {
        #[serde(flatten)]
        at: Locator,
        key: String,
    },
    #[serde(rename_all = "camelCase")]
    CloseTab {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        tab_id: Option<u32>,
    },
    CallPageTool {
        name: String,
        #[serde(default)]
        #[schema(value_type = Object)]
        arguments: JsonObject,
    },
    AnswerDialog {
        accept: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        value: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextFilter {
    All,
    NoNav,
    NoAds,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS, utoipa::ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum BrowserCode {
    SelectorNotFound,
    HostNotAllowed,
    HostPermissionRequired,
    ExtensionOffline,
    ExtensionPaused,
    NotPaired,
    AuthTimeout,
    AuthDenied,
    /// The element is no longer what was approved.
    TargetChanged,
    ExecutionError,
    ExecutionTimeout,
    OutOfCredits,
}

wire_enum! {
    #[derive(Copy)]
    pub enum Direction {
        Up,
        Down,
    }

    /// Why a step always asks.
    #[derive(Copy)]
    pub enum Risk {
        /// The agent's own words say that it sends, buys, deletes or the like.
        Intent,
        /// The element's words do.
        Label,
        /// The element has no words to judge it by.
        Unlabelled,
        Submit,
        Password,
        Payment,
        /// It closes a tab that the person opened.
        CloseTab,
        /// It runs a page's tool, or accepts a page's dialog.
        PageAction,
    }

    #[serde(tag = "kind")]
    pub enum StepOutcome {
        #[serde(rename_all = "camelCase")]
        Done {
            text: String,
            /// A JPEG, in base64.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            screenshot: Option<String>,
            /// Of the thread's tab afterwards. Only its origin, if that is not granted.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            active_url: Option<String>,
        },
        Inspected { target: StepTarget },
        /// Nothing was read or done.
        NeedsGrant { origin: String },
        #[serde(rename_all = "camelCase")]
        Failed { code: BrowserCode, message: String, may_have_run: bool },
    }
}

impl BrowserStep {
    /// Such a step is inspected and decided before it runs.
    pub fn changes_something(&self) -> bool {
        use BrowserStep::{AnswerDialog, CallPageTool, Click, CloseTab, FillField, PressKey, Select};
        matches!(
            self,
            Click { .. }
                | FillField { .. }
                | Select { .. }
                | PressKey { .. }
                | CloseTab { .. }
                | CallPageTool { .. }
                | AnswerDialog { .. }
        )
    }
}
