//! An issue's thread, and which of its comments count.

use plankit_markdown::inline::is_one_of;
use plankit_markdown::{Document, Line, Note};
use serde::{Deserialize, Deserializer};

use super::post::{self, Post, Topic};

/// What `gh issue view N --json number,labels,comments` prints.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Thread {
    pub number: Option<u64>,
    #[serde(default, deserialize_with = "list")]
    pub labels: Vec<Label>,
    #[serde(deserialize_with = "list")]
    pub comments: Vec<Comment>,
    pub assignees: Option<Vec<Author>>,
}

/// `gh` may print an empty list as null.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "a label is neither a name nor an object with one"
)]
pub enum Label {
    Object { name: String },
    Name(String),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub body: String,
    pub url: Option<String>,
    pub author: Option<Author>,
    pub author_association: Option<String>,
    #[serde(default)]
    pub viewer_did_author: bool,
    #[serde(default)]
    pub is_minimized: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Author {
    #[serde(default)]
    pub login: String,
}

impl Thread {
    /// Reads a thread kept as one Markdown file, in which each of the workflow's headings starts a comment.
    pub fn from_markdown(text: &str) -> Result<Self, Note> {
        let doc = Document::parse(text);
        let topical = doc
            .headings()
            .filter(|line| post::topic(line.content).is_some());
        // A plan may answer a critic under a deeper heading of the same words.
        let deepest = topical.clone().next().and_then(Line::heading).max(Some(2));
        let mut starts: Vec<usize> = topical
            .filter(|line| line.heading() <= deepest)
            .map(Line::index)
            .collect();
        if starts.is_empty() {
            return Err(Note::new(
                "not a thread; give the output of `gh issue view N --json number,labels,comments`",
            ));
        }
        starts.push(doc.lines.len());
        let comment = |ends: &[usize]| Comment {
            body: doc.slice(ends[0]..ends[1]).to_owned(),
            ..Comment::default()
        };
        Ok(Self {
            comments: starts.windows(2).map(comment).collect(),
            ..Self::default()
        })
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels
            .iter()
            .map(|(Label::Object { name } | Label::Name(name))| name.as_str())
    }

    /// The workflow's comments from the latest Triage Report on, without those that are hidden or from strangers.
    pub(super) fn posts(&self, trusted: &[String], warnings: &mut Vec<Note>) -> Vec<Post<'_>> {
        let mut posts = Vec::new();
        for (comment, number) in self
            .comments
            .iter()
            .zip(1..)
            .filter(|(comment, _)| !comment.is_minimized)
        {
            let Some(post) = Post::read(comment, number, warnings) else {
                continue;
            };
            let login = comment.author.as_ref().map_or("", |author| &author.login);
            let is_member = comment
                .author_association
                .as_ref()
                .is_none_or(|role| is_one_of(role, &["owner", "member", "collaborator"]));
            if !is_member
                && !comment.viewer_did_author
                && !trusted
                    .iter()
                    .any(|name| !name.is_empty() && name.eq_ignore_ascii_case(login))
            {
                warnings.push(post.note(&format!(
                    "ignored, since {login:?} is not a collaborator; --trust would count it"
                )));
                continue;
            }
            if post.topic == Topic::Triage {
                posts.clear();
            }
            posts.push(post);
        }
        posts
    }
}
