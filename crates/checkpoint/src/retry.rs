//! `retry`: going on after a stream-idle timeout with half the work, twice a round at most.

use plankit_cli::{Reply, Result};
use plankit_store::{Folder, Layout, Locked};
use serde::Serialize;

use crate::args::Retry;

/// In the run's folder: one line for each timeout, holding its round.
const TIMEOUTS: &str = ".timeouts";
const RETRIES: usize = 2;

#[derive(Serialize)]
struct Recovery<'a> {
    action: &'static str,
    attempt: usize,
    now: &'a [&'a str],
    later: &'a [&'a str],
    /// The same lists with spaces between, since `--format sh` gives only scalars.
    now_ids: String,
    later_ids: String,
}

pub fn run(args: &Retry) -> Result<Reply> {
    let (run, warnings) = args.run.layout()?;
    let issues: Vec<&str> = args
        .issues
        .iter()
        .flat_map(|ids| ids.split([',', ' ']))
        .filter(|id| !id.is_empty())
        .collect();
    let render = |attempt: usize, warnings| {
        let (now, later) = issues.split_at(if attempt <= RETRIES {
            issues.len().div_ceil(2)
        } else {
            0
        });
        let recovery = Recovery {
            action: if attempt <= RETRIES {
                "retry"
            } else {
                "escalate"
            },
            attempt,
            now,
            later,
            now_ids: now.join(" "),
            later_ids: later.join(" "),
        };
        args.run.output.render(&recovery, warnings, |_| match now {
            _ if attempt > RETRIES => {
                format!(
                    "Round {} has timed out {attempt} times; a person must decide.",
                    args.round
                )
            }
            [] => "Retry with a fresh agent.".to_owned(),
            _ => format!(
                "Retry with a fresh agent on {}; {} left for later.",
                now.join(", "),
                later.len()
            ),
        })
    };
    render(1, Vec::new())?;
    plankit_store::create_folder(&run.task_dir())?;
    let file = Locked::open(&run.task_dir().join(TIMEOUTS))?;
    let timeouts = format!(
        "{}{}\n",
        file.read_if_present()?.unwrap_or_default(),
        args.round
    );
    let reply = render(
        timeouts
            .lines()
            .filter(|round| round.parse() == Ok(args.round))
            .count(),
        warnings,
    )?;
    file.replace(&timeouts).map(|()| reply)
}

/// Gives the run its retries back.
pub fn reset(run: &Layout) -> Result<()> {
    if run.task_dir().join(TIMEOUTS).exists() {
        Folder::lock(&run.task_dir())?.remove(TIMEOUTS)
    } else {
        Ok(())
    }
}
