//! A small GitHub on a Unix socket: one repository, one issue to plan, and one project board.

use std::path::Path;
use std::sync::{Arc, Mutex};

use plankit_tests::{Value, json};
use tiny_http::{Header, Response, Server};

const PAGE: usize = 100;
const COLUMNS: [&str; 4] = ["Backlog", "Planning", "Ready for doing", "Blocked"];

/// How a call goes wrong.
#[derive(Clone)]
pub enum Fault {
    Refuse,
    /// The change is made, but the reply is an error.
    LoseReply,
    /// The change is made, and this shell command runs before the reply.
    Run(String),
}

#[derive(Default)]
pub struct State {
    pub comments: Vec<String>,
    pub labels: Vec<String>,
    /// The follow-ups, as `createIssue` got them.
    pub issues: Vec<Value>,
    pub assigned: bool,
    pub column: Option<String>,
    /// Each is spent on the first call of that operation.
    pub faults: Vec<(&'static str, Fault)>,
    /// The operations asked for, in order.
    pub calls: Vec<String>,
}

pub fn serve(socket: &Path, state: State) -> Arc<Mutex<State>> {
    let (server, state) = (
        Server::http_unix(socket).unwrap(),
        Arc::new(Mutex::new(state)),
    );
    let shared = Arc::clone(&state);
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
            let (status, reply) = shared.lock().unwrap().respond(request.url(), &body);
            let json = Header::from_bytes("Content-Type", "application/json").unwrap();
            request
                .respond(
                    Response::from_string(reply.to_string())
                        .with_status_code(status)
                        .with_header(json),
                )
                .ok();
        }
    });
    state
}

impl State {
    fn respond(&mut self, url: &str, body: &Value) -> (u16, Value) {
        let operation = match body["query"].as_str() {
            Some(query) => {
                let mut words = query
                    .split([' ', '\t', '\n', '(', '{'])
                    .skip_while(|word| !matches!(*word, "query" | "mutation"));
                words.nth(1).unwrap()
            }
            None => url.split('?').next().unwrap().rsplit('/').next().unwrap(),
        };
        self.calls.push(operation.to_owned());
        let fault = self
            .faults
            .iter()
            .position(|(name, _)| *name == operation)
            .map(|at| self.faults.remove(at).1);
        let failure = (502, json!({"message": "Bad gateway"}));
        if let Some(Fault::Refuse) = fault {
            return failure;
        }
        let reply = match operation {
            "issues" => self
                .issues
                .iter()
                .zip(100..)
                .map(|(issue, n)| json!({"number": n, "body": issue["body"]}))
                .collect(),
            "labels" => {
                self.labels.push(body["name"].as_str().unwrap().to_owned());
                json!({"name": body["name"]})
            }
            _ => json!({"data": self.graphql(operation, body)}),
        };
        if let Some(Fault::Run(line)) = &fault {
            std::process::Command::new("sh")
                .args(["-c", line])
                .status()
                .unwrap();
        }
        if let Some(Fault::LoseReply) = fault {
            failure
        } else {
            (if operation == "labels" { 201 } else { 200 }, reply)
        }
    }

    fn graphql(&mut self, operation: &str, body: &Value) -> Value {
        let (variables, input) = (&body["variables"], &body["variables"]["input"]);
        let me = json!({"id": "U_1", "login": "planner"});
        let labels: Vec<Value> = self.labels.iter().map(|name| label(name)).collect();
        match operation {
            "IssueByNumber" => json!({"repository": {"hasIssuesEnabled": true, "issue": {
                "__typename": "Issue", "id": "I_42", "number": 42, "url": "https://github.com/acme/shop/issues/42",
                "title": "The catch-up stalls", "body": "", "labels": all(&labels[..2]),
                "comments": self.comments_from(0, &me), "assignees": all(&[me][..usize::from(self.assigned)]),
            }}}),
            "CommentsForIssue" => {
                let start = variables["endCursor"]
                    .as_str()
                    .map_or(0, |cursor| cursor.parse().unwrap());
                json!({"node": {"comments": self.comments_from(start, &json!({"login": "planner"}))}})
            }
            "RepositoryInfo" => json!({"repository": {
                "id": "R_1", "name": "shop", "owner": {"login": "acme"}, "hasIssuesEnabled": true, "viewerPermission": "WRITE",
                "hasWikiEnabled": false, "mergeCommitAllowed": true, "rebaseMergeAllowed": true, "squashMergeAllowed": true,
            }}),
            "LabelList" => json!({"repository": {"labels": all(&labels)}}),
            "RepositoryResolveMetadataIDs" => {
                let asked = body["query"]
                    .as_str()
                    .unwrap()
                    .lines()
                    .filter_map(|line| line.split_once(": label(name:\""));
                let find = |rest: &str| {
                    labels
                        .iter()
                        .find(|label| label["name"] == rest.split('"').next().unwrap())
                };
                json!({"repository": asked.map(|(alias, rest)| (alias, json!(find(rest)))).collect::<Value>()})
            }
            "RepositoryAssignableUsers" => {
                json!({"repository": {"assignableUsers": {"nodes": [me], "pageInfo": {"hasNextPage": false}}}})
            }
            "UserCurrent" => json!({"viewer": {"login": "planner"}}),
            "CommentCreate" => {
                self.comments
                    .push(input["body"].as_str().unwrap().to_owned());
                json!({"addComment": {"commentEdge": {"node": {"url": comment_url(self.comments.len())}}}})
            }
            "IssueCreate" => {
                self.issues.push(input.clone());
                json!({"createIssue": {"issue": {"id": "I_new", "url": format!("https://github.com/acme/shop/issues/{}", 99 + self.issues.len())}}})
            }
            "IssueUpdate" => {
                self.assigned = input["assigneeIds"] != json!([]);
                json!({"updateIssue": {"__typename": "UpdateIssuePayload"}})
            }
            "Board" => json!({
                "repository": {"issue": {"id": "I_42"}},
                "repositoryOwner": {"projectV2": {"id": "P_1", "field": {
                    "id": "F_1", "options": COLUMNS.map(|name| json!({"id": name.replace(' ', "_"), "name": name})),
                }}},
            }),
            "BoardAdd" => json!({"addProjectV2ItemById": {"item": {"id": "PI_1"}}}),
            "BoardMove" => {
                self.column = variables["option"]
                    .as_str()
                    .map(|option| option.replace('_', " "));
                json!({"updateProjectV2ItemFieldValue": {"projectV2Item": {"id": "PI_1"}}})
            }
            _ => Value::Null,
        }
    }

    fn comments_from(&self, start: usize, author: &Value) -> Value {
        let node = |(body, number): (&String, usize)| {
            json!({
                "id": format!("IC_{number}"), "body": body, "url": comment_url(number), "author": author,
                "authorAssociation": "MEMBER", "isMinimized": false, "viewerDidAuthor": true,
                "createdAt": "2026-01-01T00:00:00Z", "includesCreatedEdit": false,
            })
        };
        let nodes: Vec<Value> = self
            .comments
            .iter()
            .zip(1..)
            .skip(start)
            .take(PAGE)
            .map(node)
            .collect();
        let page = json!({"hasNextPage": start + PAGE < self.comments.len(), "endCursor": (start + PAGE).to_string()});
        json!({"nodes": nodes, "pageInfo": page, "totalCount": self.comments.len()})
    }
}

fn label(name: &str) -> Value {
    json!({"id": name, "name": name, "color": "ededed"})
}

/// A connection that fits one page.
fn all(nodes: &[Value]) -> Value {
    json!({"nodes": nodes, "totalCount": nodes.len(), "pageInfo": {"hasNextPage": false, "endCursor": null}})
}

fn comment_url(number: usize) -> String {
    format!("https://github.com/acme/shop/issues/42#issuecomment-{number}")
}
