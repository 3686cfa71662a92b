//! Hundreds of tools. The catalogue and the right answers are model-labelled.

use serde_json::{Value, json};

use crate::support::{App, Kit};

const SERVICES: [(&str, &str); 10] = [
    ("github", "issue pull_request branch release workflow_run repository"),
    ("gitlab", "issue merge_request branch pipeline snippet"),
    ("jira", "issue sprint board comment worklog"),
    ("chat", "message channel reaction user reminder"),
    ("calendar", "event invitation room availability"),
    ("mail", "message draft label attachment contact"),
    ("drive", "file folder permission spreadsheet revision"),
    ("billing", "invoice customer refund subscription payout coupon"),
    ("cluster", "pod deployment secret namespace log"),
    ("crm", "lead account opportunity note contact"),
];
const VERBS: [(&str, &str); 6] = [
    ("create", "Creates a new {} from the given fields."),
    ("get", "Returns one {} by its id, with all details."),
    ("list", "Lists each {} that the account can see, in pages."),
    ("search", "Searches for any {} that matches a query."),
    ("update", "Changes the fields of an existing {}."),
    ("delete", "Deletes a {} for good."),
];
const WANTED: [(&str, &str); 24] = [
    ("create a github issue", "github_create_issue"),
    ("open a new pull request", "github_create_pull_request"),
    ("list my GitHub repos", "github_list_repository"),
    ("remove branch on gitlab", "gitlab_deleteBranch"),
    ("find jira tickets", "jira_search_issue"),
    ("edit a comment", "jira_update_comment"),
    ("searching chat messages", "chat_searchMessage"),
    ("add a calendar event", "calendar_create_event"),
    ("list rooms", "calendar_list_room"),
    ("search my email messages", "mail_searchMessage"),
    ("make a draft", "mail_createDraft"),
    ("rename a directory", "drive_update_folder"),
    ("deleting files", "drive_delete_file"),
    ("read a spreadsheet", "drive_get_spreadsheet"),
    ("fetch invoice by id", "billing_getInvoice"),
    ("create refund", "billing_createRefund"),
    ("change the subscription", "billing_updateSubscription"),
    ("list all pods", "cluster_list_pod"),
    ("get logs", "cluster_get_log"),
    ("new sales lead", "crm_createLead"),
    ("update opportunities", "crm_updateOpportunity"),
    ("crm contact search", "crm_searchContact"),
    ("list workflow runs", "github_list_workflow_run"),
    ("gitlab_getPipeline", "gitlab_getPipeline"),
];

fn tools_of(nouns: &str, is_camel_case: bool) -> Value {
    let tool = |noun: &str, (verb, about): (&str, &str)| {
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        let name = if is_camel_case {
            format!("{verb}{}", noun.split('_').map(capital).collect::<String>())
        } else {
            format!("{verb}_{noun}")
        };
        json!({"name": name, "description": about.replace("{}", &noun.replace('_', " ")), "inputSchema": {"type": "object"}})
    };
    nouns.split(' ').flat_map(|noun| VERBS.map(|verb| tool(noun, verb))).collect()
}

#[tokio::test]
async fn the_prompt_carries_few_of_hundreds_and_a_search_puts_the_right_one_first() {
    let (folder, mut kits, mut config) = (tempfile::TempDir::new().unwrap(), Vec::new(), String::new());
    for (at, (id, nouns)) in SERVICES.into_iter().enumerate() {
        let fixture = folder.path().join(id);
        std::fs::write(&fixture, json!({"tools": tools_of(nouns, at % 2 == 1)}).to_string()).unwrap();
        kits.push(Kit::local(&["--fixture", fixture.to_str().unwrap()]).await);
        config += &format!("[mcp.{id}]\n{}\n", kits[at].settings);
    }
    let app = App::new().await.with(&format!("[limits]\nlisted_tools = 50\n{config}")).started().await;
    let chat = app.new_chat().await;
    let find = |(query, _)| json!({"call": {"name": "find_tools", "arguments": {"query": query}}});
    app.model.reply(WANTED.map(find).into());
    chat.turn(&app, "go").await;

    assert!(app.get("/api/tools").await["tools"].as_array().unwrap().len() > 300);
    let listed = app.tools_sent();
    assert!(listed.len() < 60 && listed.contains(&"calendar_get_event".into()), "{listed:?}");
    assert!(app.model.requests()[0].body["tools"].to_string().contains("github ("));
    let misses: Vec<_> = WANTED
        .iter()
        .zip(app.results_sent())
        .filter_map(|((query, name), result)| {
            let lines: Vec<&str> = result.lines().filter(|line| line.starts_with('{')).collect();
            assert!(lines.len() <= 28 && lines[0].contains("inputSchema"));
            (!lines[0].starts_with(&format!("{{\"name\":\"{name}\""))).then(|| format!("{query}: {:.50}", lines[0]))
        })
        .collect();
    assert_eq!(misses, [""; 0]);
}
