//! What admins do to people.

use std::time::Duration;

use axum::{Extension, Json};
use serde_json::json;
use sidelight_protocol::{
    AuditAction, Invitation, NewPerson, PersonList, PersonOrigin, PersonPatch, PersonRole, Profile,
};
use sidelight_store::PersonChange;

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, Path, one_line},
    sign_in,
};
use crate::{auth::Person, company::MOST_CREDITS, homes::Notice};

const INVITATION_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MOST_GROUPS: usize = 200;

fn provider_sets_roles(app: &App) -> bool {
    app.provider.as_ref().is_some_and(|provider| provider.settings.admin_groups.is_some())
}

/// List everyone
#[utoipa::path(get, path = "/api/admin/people", operation_id = "listPeople", responses((status = OK, body = PersonList)))]
pub(super) async fn list(app: AppState) -> Result<Json<PersonList>> {
    let (people, groups) = (app.store.people().await?, app.rules.groups.names());
    Ok(Json(PersonList { people, groups, provider_sets_roles: provider_sets_roles(&app) }))
}

/// Add a person, and make the link that signs them in
#[utoipa::path(post, path = "/api/admin/people", operation_id = "invitePerson", request_body = NewPerson, responses((status = OK, body = Invitation)))]
pub(super) async fn invite(
    app: AppState,
    Extension(admin): Extension<Person>,
    Body(new): Body<NewPerson>,
) -> Result<Json<Invitation>> {
    let NewPerson { name, email, role, groups } = new;
    let patch = tidied(PersonPatch { name: Some(name), email, role, groups, ..PersonPatch::default() })?;
    let id = app.store.find_or_add_person(None).await?;
    let person = app.store.change_person(&id, &as_change(&patch)).await?.ok_or(ApiError::not_found("person"))?;
    Ok(Json(sign_in::invite(&app, &admin, person, INVITATION_LIFETIME).await?))
}

/// Make a new link for an invited person, in place of any that is unused
#[utoipa::path(post, path = "/api/admin/people/{id}/link", operation_id = "inviteAgain", responses((status = OK, body = Invitation)))]
pub(super) async fn invite_again(
    app: AppState,
    Extension(admin): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<Invitation>> {
    let person = app.store.person(&id).await?.ok_or(ApiError::not_found("person"))?;
    if person.origin != PersonOrigin::Invitation || person.disabled {
        return Err(ApiError::invalid("Only an invited person who is not disabled can get a link."));
    }
    Ok(Json(sign_in::invite(&app, &admin, person, INVITATION_LIFETIME).await?))
}

/// Change a person, or disable them
#[utoipa::path(patch, path = "/api/admin/people/{id}", operation_id = "changePerson", request_body = PersonPatch, responses((status = OK, body = Profile)))]
pub(super) async fn change(
    app: AppState,
    Extension(admin): Extension<Person>,
    Path(id): Path<String>,
    Body(patch): Body<PersonPatch>,
) -> Result<Json<Profile>> {
    let (patch, person) = (tidied(patch)?, app.store.person(&id).await?.ok_or(ApiError::not_found("person"))?);
    let describes = patch.name.is_some() || patch.email.is_some() || patch.groups.is_some();
    let refusal = match person.origin {
        PersonOrigin::Owner if describes || patch.role.is_some() || patch.disabled.is_some() => {
            Some("Of the owner, only the budget can be changed here. The name is under [owner] in the configuration.")
        }
        PersonOrigin::Provider if describes => {
            Some("This person's name, email and groups come from the identity provider.")
        }
        PersonOrigin::Provider if patch.role.is_some() && provider_sets_roles(&app) => {
            Some("This person's role follows their groups at the identity provider (oidc.admin_groups).")
        }
        _ if id == admin.id && (patch.disabled == Some(true) || patch.role == Some(PersonRole::Member)) => {
            Some("You cannot disable yourself, or end your own role. Ask another admin.")
        }
        _ => None,
    };
    if let Some(refusal) = refusal {
        return Err(ApiError::invalid(refusal));
    }
    app.store
        .audit(&admin.did(AuditAction::PersonChanged, &person.name).with(json!({"id": id})).with(json!(patch)))
        .await?;
    let changed = app.store.change_person(&id, &as_change(&patch)).await?.ok_or(ApiError::not_found("person"))?;
    app.announce(Notice::PersonChanged(id)).await?;
    Ok(Json(changed))
}

fn tidied(mut patch: PersonPatch) -> Result<PersonPatch> {
    patch.name = patch.name.map(|name| one_line(&name, 200, "A person needs a name")).transpose()?;
    patch.email = patch.email.map(|email| email.trim().to_owned());
    let is_address = |email: &str| {
        email.len() <= 320 && email.contains('@') && !email.contains(|c: char| c.is_whitespace() || c.is_control())
    };
    if patch.email.as_ref().is_some_and(|email| !email.is_empty() && !is_address(email)) {
        return Err(ApiError::invalid("Write one email address, such as name@example.com, or none."));
    }
    if let Some(groups) = &mut patch.groups {
        if groups.len() > MOST_GROUPS {
            return Err(ApiError::over_limit(format!("A person can be in at most {MOST_GROUPS} groups.")));
        }
        *groups = groups.iter().map(|group| one_line(group, 200, "A group needs a name")).collect::<Result<_>>()?;
        groups.sort();
        groups.dedup();
    }
    if patch.budget.is_some_and(|budget| !(0.0..=MOST_CREDITS).contains(&budget)) {
        return Err(ApiError::invalid(format!("A budget is from 0 to {MOST_CREDITS} credits.")));
    }
    Ok(patch)
}

fn as_change(patch: &PersonPatch) -> PersonChange<'_> {
    PersonChange {
        name: patch.name.as_deref(),
        email: patch.email.as_deref(),
        role: patch.role,
        groups: patch.groups.as_deref(),
        disabled: patch.disabled,
        budget: if patch.usual_budget == Some(true) { Some(None) } else { patch.budget.map(Some) },
        signs_out: false,
    }
}
