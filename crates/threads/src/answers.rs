//! Whether an answer fits its ask, and what it means.

use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{
    Action, ActionAnswer, Approval, ApprovalAnswer, AskOutcome, Decision, JsonObject, Permission, PermissionAnswer,
    PermissionKind, Question,
};

use crate::{clip, dialogs, editable};

/// Also removes from `answer` what the ask did not offer. The error is a whole sentence.
pub(crate) fn judge(question: &Question, answer: &mut Value) -> Result<AskOutcome, String> {
    match question {
        Question::Approval(approval) => judge_approval(approval, answer),
        Question::Permission(permission) => judge_permission(permission, answer),
        Question::Form(form) => judge_action(answer, Some(&form.schema)),
        Question::Url(_) => judge_action(answer, None),
        Question::Grant(_) if answer["decision"] == "deny" => Ok(AskOutcome::Denied),
        Question::Grant(_) => {
            Err("A site is granted in the extension. Here it can only be refused, with {\"decision\": \"deny\"}."
                .into())
        }
        _ if question.dialog().is_some() => dialogs::judge(question, answer),
        _ => Err("This kind of ask cannot be answered here.".into()),
    }
}

fn judge_approval(approval: &Approval, answer: &mut Value) -> Result<AskOutcome, String> {
    let mut given = ApprovalAnswer::deserialize(&*answer).map_err(|error| {
        format!("An approval is answered with {{\"decision\": \"allow\"}} or {{\"decision\": \"deny\"}}: {error}.")
    })?;
    let is_allowed = given.decision == Decision::Allow;
    given.patch = match (given.patch, &approval.editable) {
        (Some(patch), Some(editable)) if is_allowed => {
            Some(editable::admit(patch, editable).map_err(|why| format!("The change cannot be used: {why}."))?)
        }
        _ => None,
    };
    *answer = serde_json::json!(given);
    Ok(if is_allowed { AskOutcome::Answered } else { AskOutcome::Denied })
}

fn judge_permission(permission: &Permission, answer: &Value) -> Result<AskOutcome, String> {
    let given = PermissionAnswer::deserialize(answer).ok();
    let chosen = given.and_then(|given| permission.options.iter().find(|option| option.option_id == given.option_id));
    match chosen.ok_or("A permission is answered with the optionId of one of its options.")?.kind {
        PermissionKind::AllowOnce | PermissionKind::AllowAlways => Ok(AskOutcome::Answered),
        PermissionKind::RejectOnce | PermissionKind::RejectAlways => Ok(AskOutcome::Denied),
    }
}

fn judge_action(answer: &Value, schema: Option<&JsonObject>) -> Result<AskOutcome, String> {
    let ActionAnswer { action, content } = ActionAnswer::deserialize(answer)
        .map_err(|error| format!("This ask is answered with an action: accept, decline or cancel: {error}."))?;
    match action {
        Action::Decline => Ok(AskOutcome::Denied),
        Action::Cancel => Ok(AskOutcome::Cancelled),
        Action::Accept => match schema.and_then(|schema| fault(schema, content.unwrap_or_default())) {
            Some(why) => Err(format!("The form cannot be sent: {why}.")),
            None => Ok(AskOutcome::Answered),
        },
    }
}

/// A schema that cannot be read is its writer's mistake, and must not make a form impossible to send.
pub(crate) fn fault(schema: &JsonObject, values: JsonObject) -> Option<String> {
    let validator = jsonschema::options().should_validate_formats(true).build(&Value::Object(schema.clone())).ok()?;
    let values = Value::Object(values);
    let error = validator.iter_errors(&values).next()?;
    let place = error.instance_path().to_string();
    Some(clip(&error.masked_with(place.strip_prefix('/').unwrap_or("the form")).to_string(), 300).to_owned())
}
