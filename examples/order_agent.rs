//! An agent of your own, with no model: `cargo run --example order_agent -- --config examples/order-agent.toml`.
//!
//! It takes an order for tea, and on the way uses a command, an option, a dialog, a plan, an editable approval,
//! rich parts, progress that goes on after the turn, a button and one of the host's tools.
//! `order-agent.mjs` is the same agent as an ACP process.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight::Extensions;
use sidelight_agents::{AgentFactory, SettingError};
use sidelight_protocol::{
    AgentControls, AgentOption, AgentOrigin, CallState, Command, JsonObject, OptionChange, OptionValue, PlanEntry,
    PlanStatus, Problem,
};
use sidelight_threads::{
    Agent, AgentThread, ApprovalRequest, Approved, DialogReply, DialogRequest, Exchange, OwnReport, Post, Press,
    Pressed, ToolRequest, Turn,
};

struct Orders;

impl AgentFactory for Orders {
    fn kind(&self) -> &str {
        "orders"
    }

    fn keys(&self) -> &[&str] {
        &[]
    }

    fn build(&self, _id: &str, _settings: &JsonObject, _origin: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        Ok(Arc::new(Self))
    }
}

#[async_trait]
impl Agent for Orders {
    fn name(&self) -> String {
        "Tea orders".into()
    }

    async fn commands(&self, _thread: AgentThread) -> Result<Vec<Command>, Problem> {
        Ok(vec![Command::new("order", "Order some tea", "")])
    }

    async fn controls(&self, thread: AgentThread, _start: bool) -> Result<AgentControls, Problem> {
        let value = OptionValue::Switch(thread.recall().await? == Some(json!(true)));
        let (id, name) = ("express".into(), "Express delivery".into());
        let mut controls = AgentControls::default();
        controls.options.push(AgentOption { id, name, description: None, category: None, value, choices: Vec::new() });
        Ok(controls)
    }

    async fn set_option(&self, thread: AgentThread, change: OptionChange) -> Result<(), Problem> {
        thread.remember(json!(change.value)).await
    }

    async fn run(&self, turn: Turn) -> Result<(), Problem> {
        match turn.history().await?.last() {
            Some(Exchange::User(text)) if text.starts_with("/order") => take_order(&turn).await,
            _ => {
                turn.text("Type `/order` to order some tea.").await;
                Ok(())
            }
        }
    }

    /// A post between turns, in place of the earlier one with that id.
    async fn press(&self, thread: AgentThread, press: Press) -> Result<Pressed, Problem> {
        thread.post(delivery(press.data.unwrap_or_default(), "Delivered", 100)).await.map(|_| Pressed::Handled)
    }
}

async fn take_order(turn: &Turn) -> Result<(), Problem> {
    let thread = turn.agent_thread();
    turn.plan(plan(0));
    let DialogReply::Value(tea) = thread.ask(DialogRequest::select("Which tea?", ["Assam", "Sencha"])).await? else {
        turn.text("No tea, then.").await;
        return Ok(());
    };

    turn.plan(plan(1));
    let schema = json!({"properties": {"tea": {"type": "string"}, "boxes": {"type": "integer", "minimum": 1}}});
    let request = ApprovalRequest::new("place_order", object(json!({"tea": tea, "boxes": 1})), schema);
    let mut row = OwnReport::new("Place the order", "other");
    let Approved::With(order) = turn.approve(&mut row, request.editable("boxes")).await? else {
        turn.text("Nothing was ordered.").await;
        return Ok(());
    };
    row.finish(CallState::Done, "Ordered.");
    turn.own_call(&row).await?;

    turn.plan(plan(2));
    let html = format!("<h1>Thank you</h1><p>Boxes on their way: {}</p>", order.get("boxes").unwrap_or(&json!(1)));
    let view = Ok(object(json!({"title": "Receipt", "html": html})));
    turn.call_tools(vec![ToolRequest::new(turn.start_call("show_view"), "show_view", view)]).await?;
    let speed = if thread.recall().await? == Some(json!(true)) { "On its way, by express" } else { "On its way" };
    let data = json!({"id": row.id, "tea": tea, "boxes": order.get("boxes")});
    let button = json!({"kind": "button", "label": "It has arrived", "action": "arrived", "data": data});
    thread.post(delivery(data, speed, 50).part(button)).await.map(drop)
}

fn delivery(order: Value, message: &str, percent: u8) -> Post {
    Post::new(message)
        .id(order["id"].as_str().unwrap_or_default())
        .part(json!({"kind": "table", "headers": ["Tea", "Boxes"], "rows": [[order["tea"], order["boxes"]]]}))
        .part(json!({"kind": "progress", "message": message, "percent": percent}))
}

fn plan(done: usize) -> Vec<PlanEntry> {
    let status = |step| if step < done { PlanStatus::Done } else { PlanStatus::Pending };
    let steps = ["Choose a tea", "Place the order"].into_iter().enumerate();
    steps.map(|(step, text)| PlanEntry { text: text.into(), status: status(step) }).collect()
}

fn object(value: Value) -> JsonObject {
    value.as_object().cloned().unwrap_or_default()
}

fn main() -> std::process::ExitCode {
    sidelight::main(Extensions::default().agent_kind(Orders))
}
