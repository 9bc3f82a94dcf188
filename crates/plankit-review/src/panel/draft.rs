//! A plan's draft, as the named parts that the final comment repeats.

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Line, Zone};

use super::post::Post;

const PARTS: &[(&str, &[&str])] = &[
    ("Changes", &["changes from round 1"]),
    ("Summary", &["summary"]),
    ("Files to modify", &["files to modify"]),
    ("Approach", &["approach"]),
    ("Kind", &["kind"]),
    ("Test plan", &["test plan"]),
    ("Parity considerations", &["parity considerations"]),
    ("Risks", &["risks"]),
    (
        "Sub-issues",
        &[
            "followup sub issues filed",
            "follow up sub issues filed",
            "sub issues filed",
        ],
    ),
];

/// A part runs to the next known label, so that nothing the planner wrote is lost.
#[derive(Debug, Default)]
pub(super) struct Draft {
    /// What stands before the first label.
    pub lead: String,
    parts: Vec<(&'static str, String)>,
}

impl Draft {
    pub fn read(post: &Post) -> Self {
        let mut draft = Self::default();
        for line in post
            .doc
            .lines
            .iter()
            .skip_while(|line| line.content != post.heading)
            .skip(1)
        {
            match draft.starts_part(line) {
                Some((name, value)) => draft.parts.push((name, format!("{value}\n"))),
                None => draft
                    .parts
                    .last_mut()
                    .map_or(&mut draft.lead, |(_, text)| text)
                    .extend([line.raw, "\n"]),
            }
        }
        draft
    }

    fn starts_part<'t>(&self, line: &Line<'t>) -> Option<(&'static str, &'t str)> {
        let field = line
            .field()
            .filter(|_| line.zone == Zone::Prose && !line.is_item())?;
        let (name, _) = PARTS
            .iter()
            .find(|(_, labels)| labels.contains(&&*field.name))?;
        self.parts
            .iter()
            .all(|(seen, _)| seen != name)
            .then_some((name, field.value.trim_start_matches(['—', ' '])))
    }

    /// The part's text. It starts with a newline if it starts below its label.
    pub fn part(&self, name: &str) -> Option<&str> {
        self.parts
            .iter()
            .find(|(part, _)| *part == name)
            .map(|(_, text)| text.trim_end())
            .filter(|text| !text.is_empty())
    }

    /// Whether the test plan has a list with this label, and something in it.
    pub fn lists(&self, label: &str) -> bool {
        let text = self.part("Test plan").unwrap_or_default();
        let mut lines = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .skip_while(|line| !Wording::of(line).opens_with(label));
        let Some(first) = lines.next() else {
            return false;
        };
        let is_filled = |text: &str| {
            !matches!(
                inline::label(text).split(' ').next(),
                Some("" | "none" | "n")
            )
        };
        let value = first
            .rsplit_once("):")
            .or(first.split_once(':'))
            .map_or("", |(_, value)| value);
        let is_label = |line: &str| {
            ["regression test*", "new coverage", "existing test*"]
                .iter()
                .any(|label| Wording::of(line).opens_with(label))
        };
        if inline::label(value).is_empty() {
            lines
                .next()
                .is_some_and(|next| !is_label(next) && is_filled(next))
        } else {
            is_filled(value)
        }
    }
}
