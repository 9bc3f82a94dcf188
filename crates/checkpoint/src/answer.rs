//! `answer` and `clear`: a person's choice, and the end of a run.

use std::path::{Path, PathBuf};

use plankit_cli::{Error, Note, Reply, Result};
use plankit_markdown::inline;
use plankit_review::{Next, Phase};
use plankit_store::{Folder, Layout};
use serde::Serialize;

use crate::args::{Answer, Choice, Run};
use crate::{memory, resume, retry};

#[derive(Serialize)]
struct Answered {
    answer: Choice,
    /// The folder that the old plan and reviews went to.
    moved_to: Option<PathBuf>,
    next: Next,
}

pub fn answer(args: &Answer) -> Result<Reply> {
    let (run, mut warnings) = args.run.layout()?;
    let latest = resume::latest(&run, &mut warnings)?;
    let render = |answered: &Answered, warnings: Vec<Note>| {
        args.run
            .output
            .render(answered, warnings, |Answered { moved_to, next, .. }| {
                let moved = moved_to.as_ref().map(|folder| {
                    format!("The old plan and reviews are in {}. ", folder.display())
                });
                format!(
                    "{}Next is {} in round {}.",
                    moved.unwrap_or_default(),
                    next.phase,
                    next.round
                )
            })
    };
    if args.choice == Choice::Fresh {
        let profile = latest
            .and_then(|saved| saved.record.profile)
            .unwrap_or_default();
        let mut free = (1..).map(|number| run.task_dir().join(format!("superseded-{number}")));
        let moved_to = if artifacts(&run)?.is_empty() {
            None
        } else {
            free.find(|folder| !folder.exists())
        };
        let answered = Answered {
            answer: args.choice,
            moved_to,
            next: profile.next(Phase::Plan, 1),
        };
        let reply = render(&answered, warnings)?;
        return start_afresh(&run, answered.moved_to.as_deref()).map(|()| reply);
    }

    let mut saved = latest.ok_or_else(|| {
        Error::input(format!(
            "{} has no run to answer for; see `checkpoint resume`",
            run.task
        ))
    })?;
    let is_reviewed = resume::position(&saved, &run, false, &mut Vec::new())
        .judgement
        .is_some();
    if !is_reviewed
        && args.choice == Choice::Accept
        && saved.record.phase != Phase::Critic
        && saved.record.profile != Some(plankit_review::Profile::Small)
    {
        return Err(Error::input(
            "the plan as it stands has not been reviewed, so there is nothing to accept; run the critic first",
        ));
    }
    saved.record.phase = if is_reviewed {
        Phase::Critic
    } else {
        saved.record.phase
    };
    saved.record.answer = (is_reviewed || args.choice == Choice::Accept).then_some(args.choice);
    saved.record.sid = inline::one_line(&args.run.sid);
    let next = resume::position(&saved, &run, false, &mut warnings).next;
    let reply = render(
        &Answered {
            answer: args.choice,
            moved_to: None,
            next,
        },
        warnings,
    )?;
    retry::reset(&run)?;
    memory::store(&run, &saved.record).map(|()| reply)
}

/// The run's reviews, latest first, and then its plan.
fn artifacts(run: &Layout) -> Result<Vec<PathBuf>> {
    let folder = run.task_dir();
    let rounds = if folder.is_dir() {
        Layout::reviewed_rounds(&folder)?
    } else {
        Vec::new()
    };
    Ok(rounds
        .into_iter()
        .rev()
        .map(|round| Layout::review(&folder, round))
        .chain([run.plan()])
        .filter(|path| path.exists())
        .collect())
}

/// The checkpoints go first: left behind by a kill, they would be taken for the new plan's.
fn start_afresh(run: &Layout, aside: Option<&Path>) -> Result<()> {
    aside.map(plankit_store::create_folder).transpose()?;
    memory::forget(run, aside)?;
    retry::reset(run)?;
    let Some(aside) = aside else { return Ok(()) };
    let folder = Folder::lock(&run.task_dir())?;
    artifacts(run)?
        .iter()
        .filter_map(|path| path.file_name())
        .try_for_each(|name| folder.move_to(name, &aside.join(name)))
}

#[derive(Serialize)]
struct Cleared {
    removed: Vec<PathBuf>,
}

pub fn clear(args: &Run) -> Result<Reply> {
    let (run, mut warnings) = args.layout()?;
    let own = memory::of_run(&run, &mut warnings)?;
    let removed = memory::sentinels(&run, &own)?
        .into_iter()
        .chain(own.into_iter().map(|saved| saved.path))
        .collect();
    let reply = args
        .output
        .render(&Cleared { removed }, warnings, |cleared| {
            format!("Removed {} file(s).", cleared.removed.len())
        })?;
    memory::forget(&run, None)?;
    retry::reset(&run).map(|()| reply)
}
