//! The commands that only read: the status, `check`, `show` and `lint`.

use std::path::Path;

use plankit_cli::{Format, Note, Reply, Result};
use plankit_plan::{Concern, Problem, ProblemKind, Progress, Tally, Task, brief_list};
use plankit_state::claims;
use serde::Serialize;

use crate::args::{Check, Common, Lint, Show};
use crate::reading;

#[derive(Serialize)]
struct Status<'a> {
    dialect: &'a str,
    total: usize,
    done: usize,
    complete: bool,
    boxes: Tally,
    pending: Vec<String>,
    ready: Vec<String>,
    blocked: Vec<String>,
    claims: Vec<Held<'a>>,
    concerns: &'a [Concern],
    tasks: &'a [Task],
}

#[derive(Serialize)]
struct Held<'a> {
    id: &'a str,
    owner: &'a str,
    age_seconds: u64,
    expires_in_seconds: u64,
}

pub fn status(path: Option<&Path>, common: &Common) -> Result<Reply> {
    reading(path, common, |source, _| {
        let (plan, now, mut warnings) = (&source.plan, claims::now(), source.warnings.clone());
        let claims = claims::shown(path, plan, &mut warnings);
        let progress = Progress::of(source, &claims);
        warnings.extend(progress.stuck.clone());
        let pending = plan.keys(&plan.pending());
        let held = progress.in_flight.iter().map(|(_, claim)| Held {
            id: &claim.id,
            owner: &claim.owner,
            age_seconds: now.saturating_sub(claim.since),
            expires_in_seconds: claim.expires.saturating_sub(now),
        });
        let status = Status {
            dialect: source.dialect.name,
            total: plan.tasks.len(),
            done: plan.tasks.len() - pending.len(),
            complete: source.is_complete(),
            boxes: source.boxes(),
            pending,
            ready: plan.keys(&progress.ready),
            blocked: plan.keys(&progress.blocked),
            claims: held.collect(),
            concerns: &source.concerns,
            tasks: &plan.tasks,
        };
        common
            .output
            .render(&status, warnings, |_| progress.markdown(now))
    })
}

#[derive(Serialize)]
struct Checked {
    ok: bool,
    pending: Vec<String>,
    doubts: Vec<Note>,
}

pub fn check(args: &Check) -> Result<Reply> {
    reading(args.plan.as_deref(), &args.common, |source, text| {
        let plan = &source.plan;
        let roots: Vec<usize> = args
            .ids
            .iter()
            .map(|id| plan.find(id).map_err(|note| text.refuse(note)))
            .collect::<Result<_>>()?;
        let (mut pending, mut doubts) = (plan.pending(), source.doubts());
        if !roots.is_empty() {
            let under = plan.under(&roots);
            pending.retain(|&task| under[task]);
            let is_asked = |concern: &&Concern| {
                concern.is_blocking() && plan.named(&concern.task).iter().any(|&task| under[task])
            };
            doubts = source
                .concerns
                .iter()
                .filter(is_asked)
                .map(Concern::note)
                .collect();
        }
        let checked = Checked {
            ok: pending.is_empty() && doubts.is_empty(),
            pending: plan.keys(&pending),
            doubts,
        };
        let verdict = match &checked.pending[..] {
            _ if checked.ok => "done".to_owned(),
            [] => format!(
                "not done: every task is ticked, but {} line(s) may hold open work",
                checked.doubts.len()
            ),
            pending => format!("not done: {}", brief_list(pending)),
        };
        let concerns = checked.doubts.iter().filter(|doubt| {
            source
                .unread
                .binary_search_by_key(&doubt.line, |note| note.line)
                .is_err()
        });
        let reasons: Vec<Note> = concerns
            .cloned()
            .chain((!checked.ok).then(|| Note::new(&verdict)))
            .collect();
        Ok(args
            .common
            .output
            .render(&checked, source.warnings.clone(), |_| verdict)?
            .answer(checked.ok)
            .because(reasons))
    })
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    task: &'a Task,
    is_parent: bool,
    text: String,
}

pub fn show(args: &Show) -> Result<Reply> {
    reading(Some(&args.plan), &args.common, |source, text| {
        let task = source
            .plan
            .find(&args.id)
            .map_err(|note| text.refuse(note))?;
        let text = if args.context {
            source.show_with_context(task)
        } else {
            source.show(task).to_owned()
        };
        let shown = Shown {
            task: &source.plan.tasks[task],
            is_parent: !source.plan.is_leaf(task),
            text,
        };
        args.common
            .output
            .or(Format::Md)
            .render(&shown, source.warnings.clone(), |shown| shown.text.clone())
    })
}

#[derive(Serialize)]
struct Linted {
    ok: bool,
    problems: Vec<Problem>,
}

pub fn lint(args: &Lint) -> Result<Reply> {
    reading(args.plan.as_deref(), &args.common, |source, _| {
        let mut problems = source.lint();
        problems.retain(|problem| !args.tbd_only || problem.kind == ProblemKind::Tbd);
        let linted = Linted {
            ok: problems.is_empty(),
            problems,
        };
        let markdown = |linted: &Linted| match &linted.problems[..] {
            [] => "No problems.".to_owned(),
            problems => problems
                .iter()
                .map(|problem| format!("- line {}: {}\n", problem.line, problem.message))
                .collect(),
        };
        let reply = args
            .common
            .output
            .render(&linted, source.warnings.clone(), markdown)?
            .answer(linted.ok);
        let is_printed =
            args.common.output.format == Some(Format::Md) && args.common.output.get.is_none();
        Ok(reply.because(
            linted
                .problems
                .iter()
                .filter(|_| !is_printed)
                .map(|problem| Note::at(problem.line, &problem.message)),
        ))
    })
}
