use crate::{AppLaunch, AppRef};

wire! {
    /// The handle of a stored view.
    pub struct ViewRef {
        pub id: String,
        pub title: String,
        /// Pixels: the height before the page reports its own, and that of a page that fills its frame.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub height: Option<u32>,
        /// The https address of a URL view.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub url: Option<String>,
        /// Present if the view is an MCP App.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub app: Option<AppRef>,
    }

    pub struct FrameRequest {
        /// Leave it out for a blank preview frame, in which only the host's script runs.
        pub view_id: Option<String>,
        /// True where the probe failed: the frame comes from the host's name, with an opaque origin.
        pub opaque: bool,
    }

    pub struct Frame {
        /// Signed and short-lived. It may be relative to the page.
        pub url: String,
        /// The `origin` of the frame's messages; `"null"` if it is opaque.
        pub origin: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub app: Option<AppLaunch>,
    }

    /// What a surface shows now. The page writes all of it, so none of it is trusted.
    pub struct SurfaceReport {
        pub view_id: String,
        /// False if the page did not answer, so that `digest` may be out of date.
        pub responsive: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// The visible text and the state of the controls, or the page's own summary.
        pub digest: String,
        /// Script errors and blocked requests, oldest first.
        pub errors: Vec<String>,
        /// What the person has selected in it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub selection: Option<serde_json::Value>,
        /// A mini app's state.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub data: Option<serde_json::Value>,
    }
}
