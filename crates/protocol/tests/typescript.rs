//! The committed TypeScript types match the Rust ones.

use std::{any::TypeId, collections::BTreeMap, path::Path};

use sidelight_protocol::*;
use ts_rs::{Config, TS, TypeVisitor};

/// Collects the declarations of the visited types and of all that they mention.
struct Declarations {
    config: Config,
    seen: Vec<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

#[test]
fn generated_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: Vec::new(), by_name: BTreeMap::new() };
    macro_rules! visit {
        ($($root:ty)*) => { $(all.visit::<$root>();)* };
    }
    visit!(AgentList AllowanceList Approval ApprovalAnswer Arguments AskSettled CallList Change ClientFrame ErrorBody);
    visit!(Frame FrameRequest MessageAccepted ModelList NewAgent NewCall NewMessage NewThread Question ServerFrame);
    visit!(Session SettingsPatch SignIn ThreadList ThreadPatch ToolList ToolPart ToolResult);
    visit!(ActionAnswer Chart ConnectionList NewConnection PromptList PromptRequest PromptText SignInStart Switches);
    visit!(AgentControls CommandList DialogAnswer FolderList McpTokenList MintedMcpToken NewMcpToken OptionChange);
    visit!(AppCheck AppToken MiniAppList PermissionAnswer);
    visit!(DeviceList DevicePick FromDevice NewSiteAllowance Pairing ThreadDevice ToDevice);
    visit!(ApiTokenList AuditPage Balance Invitation InvitationCode MintedApiToken NewApiToken NewPerson PersonList);
    visit!(PersonPatch SignInOptions ThreadCost UsageReport);
    visit!(Inbox MessagePage NewFork NewPushSubscription NewRetry PushNotice PushSettings SearchResults);
    visit!(SpeechRequest Transcript);
    let declarations = all.by_name.into_values().collect::<Vec<_>>().join("\n");
    let expected = format!("// Made from crates/protocol by scripts/generate. Do not edit.\n\n{declarations}");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/client/src/generated/protocol.ts");
    if std::env::var_os("SIDELIGHT_GENERATE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == expected,
        "the TypeScript types are stale: run scripts/generate"
    );
}
