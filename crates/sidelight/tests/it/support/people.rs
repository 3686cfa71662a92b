//! People beside the owner.

use reqwest::Method;
use serde_json::{Value, json};

use super::{App, bearer, word};

impl App {
    /// Invites someone, and returns their browser.
    pub async fn invite(&self, person: Value) -> Self {
        self.accept(&self.post("/api/admin/people", person).await).await.unwrap()
    }

    pub async fn member(&self, name: &str, groups: &[&str]) -> Self {
        self.invite(json!({"name": name, "groups": groups})).await
    }

    /// `None` if the link is refused.
    pub async fn accept(&self, invitation: &Value) -> Option<Self> {
        let code = json!({"code": word(&invitation["url"]).split_once("invite#").unwrap().1});
        let response = self.http.post(format!("{}/api/login/invitation", self.url)).json(&code).send().await.unwrap();
        let cookie = response.headers().get("set-cookie")?.to_str().unwrap().split(';').next().unwrap();
        Some(self.client(("cookie", cookie.to_owned())))
    }

    pub async fn with_token(&self, scopes: &[&str]) -> Self {
        self.client(bearer(&word(
            &self.post("/api/tokens", json!({"name": "Script", "scopes": scopes})).await["token"],
        )))
    }

    pub async fn person_id(&self) -> String {
        word(&self.get("/api/session").await["person"]["id"])
    }

    pub async fn change_person(&self, id: &str, patch: Value) -> (u16, Value) {
        self.call(Method::PATCH, &format!("/api/admin/people/{id}"), patch).await
    }

    pub async fn status_of(&self, path: &str) -> u16 {
        self.call(Method::GET, path, Value::Null).await.0
    }

    /// Oldest first.
    pub async fn audit(&self, query: &str) -> Value {
        let mut entries = self.get(&format!("/api/admin/audit?{query}")).await["entries"].take();
        entries.as_array_mut().unwrap().reverse();
        entries
    }

    /// The sum of a metric's series.
    pub async fn metric(&self, name: &str) -> f64 {
        let text = word(&self.get("/metrics").await);
        let series =
            text.lines().filter(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '{'])));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }
}
