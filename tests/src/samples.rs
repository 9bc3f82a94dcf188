//! Short reviews and plans that many tests need.

pub const PASS: &str = "## Issues\n\nNone.\n\n## Verdict: PASS\n";

/// A plan that passes the smoke gate.
pub const PLAN: &str = "# Mailer

## Tasks

1. ⏳ T-01: Retry a failed send
   - Files: `src/mailer.rs`
   - Acceptance: the mailer's tests pass.
";

/// A REVISE with these major findings. One written `title @class` gets a `Class:` line.
pub fn revise(titles: &[&str]) -> String {
    let finding = |(title, number): (&&str, usize)| match title.split_once(" @") {
        Some((title, class)) => format!("- **[MAJ-{number}] {title}**\n  - Class: {class}\n"),
        None => format!("- **[MAJ-{number}] {title}**\n"),
    };
    let findings: String = titles.iter().zip(1..).map(finding).collect();
    format!("## Issues\n\n### Major\n\n{findings}\n## Verdict: REVISE\n")
}

/// A Spec Kit plan of independent tasks, `T1` to `Tcount`, each with a file of its own.
pub fn independent_tasks(count: usize) -> String {
    (1..=count)
        .map(|number| format!("- [ ] T{number} [P] Write src/part{number}.rs\n"))
        .collect()
}
