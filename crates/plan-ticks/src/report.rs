//! `report`: what was found and what comes next, between groups and at the end.

use plankit_cli::{Format, Reply, Result};
use plankit_markdown::inline::one_line;
use plankit_plan::{Action, Concern, Graph, Progress, Source, Strategy, brief_list};
use plankit_state::claims;
use serde::Serialize;

use crate::args;
use crate::reading;

#[derive(Serialize)]
struct Report {
    complete: bool,
    /// A group has just finished, nothing is under way and work remains: a clean place to hand off.
    boundary: bool,
    completed: usize,
    in_flight: usize,
    pending: usize,
    next: Vec<String>,
    text: String,
}

pub fn report(args: &args::Report) -> Result<Reply> {
    reading(args.plan.as_deref(), &args.common, |source, text| {
        let (plan, mut warnings) = (&source.plan, source.warnings.clone());
        let claims = claims::shown(args.plan.as_deref(), plan, &mut warnings);
        let in_flight = Progress::of(source, &claims).in_flight.len();
        let groups = Graph::of(plan, true)
            .map_err(|note| text.refuse(note))?
            .groups(Strategy::Adjacent);
        let finished = groups
            .iter()
            .take_while(|group| group.iter().all(|&task| plan.tasks[task].done))
            .count();
        let upcoming = groups.get(finished).map_or(&[][..], Vec::as_slice);
        let next: Vec<usize> = upcoming
            .iter()
            .copied()
            .filter(|&task| !plan.tasks[task].done)
            .collect();
        let open = plan.pending().len();
        let (completed, pending) = (plan.tasks.len() - open, open - in_flight);
        let boundary =
            finished > 0 && in_flight == 0 && !next.is_empty() && next.len() == upcoming.len();

        let mut lines = vec!["Found:".to_owned()];
        if args.is_final {
            lines.extend(final_lines(source, args));
        } else {
            lines.push(match finished.checked_sub(1) {
                Some(last) => format!(
                    "- Group {finished} complete: {} DONE",
                    brief_list(&plan.keys(&groups[last]))
                ),
                None => "- No group is complete yet".to_owned(),
            });
            lines.push(format!(
                "- Tasks: {completed} completed, {in_flight} in flight, {pending} pending"
            ));
            lines.push(format!("- Plan checkboxes: {completed} ticked\nNext:"));
            lines.push(match &next[..] {
                [] if source.is_complete() => {
                    "- Run the full verification, then print the final report".to_owned()
                }
                [] => "- Deal with what `plan-ticks check` names".to_owned(),
                next => format!(
                    "- Starting group {}: {}",
                    finished + 1,
                    brief_list(&plan.keys(next))
                ),
            });
            lines.extend(boundary.then(|| {
                "- This is a boundary: after a green verify, refresh the handoff note".to_owned()
            }));
        }
        let (complete, next, text) = (source.is_complete(), plan.keys(&next), lines.join("\n"));
        let report = Report {
            complete,
            boundary,
            completed,
            in_flight,
            pending,
            next,
            text,
        };
        let reply = args
            .common
            .output
            .or(Format::Md)
            .render(&report, warnings, |report| report.text.clone())?;
        Ok(reply.answer(complete || !args.is_final))
    })
}

fn final_lines(source: &Source, args: &args::Report) -> Vec<String> {
    let plan = &source.plan;
    let (mut clean, mut addressed, mut carried) = (Vec::new(), Vec::new(), Vec::new());
    let mut raised: Vec<Vec<&Concern>> = vec![Vec::new(); plan.tasks.len()];
    for concern in source
        .concerns
        .iter()
        .filter(|concern| concern.action != Action::Record)
    {
        plan.named(&concern.task)
            .iter()
            .take(1)
            .for_each(|&task| raised[task].push(concern));
    }
    for (task, concerns) in raised
        .iter()
        .enumerate()
        .filter(|&(task, _)| plan.tasks[task].done)
    {
        clean.extend(concerns.is_empty().then_some(task));
        addressed.extend(
            concerns
                .iter()
                .any(|concern| concern.resolved)
                .then_some(task),
        );
        carried.extend(
            concerns
                .iter()
                .any(|concern| !concern.resolved && !concern.is_blocking())
                .then_some(task),
        );
    }
    let list = |tasks: &[usize]| {
        if tasks.is_empty() {
            "none".to_owned()
        } else {
            plan.keys(tasks).join(", ")
        }
    };
    let (total, pending, complete) = (plan.tasks.len(), plan.pending(), source.is_complete());
    let mut lines = vec![
        if complete {
            format!("- Plan complete: {total} tasks")
        } else {
            format!(
                "- Plan unfinished: {} of {total} tasks done",
                total - pending.len()
            )
        },
        format!("- DONE: {}", list(&clean)),
        format!("- DONE_WITH_CONCERNS (addressed): {}", list(&addressed)),
        format!("- DONE_WITH_CONCERNS (carried forward): {}", list(&carried)),
    ];
    lines.extend((!pending.is_empty()).then(|| format!("- NOT DONE: {}", list(&pending))));
    lines.extend(
        source
            .doubts()
            .iter()
            .map(|doubt| format!("- Line {}: {}", doubt.line.unwrap_or(0), doubt.message)),
    );
    lines.push(match (&args.verify, &args.result) {
        (Some(command), result) => {
            format!(
                "Verify:\n- {} → {}",
                one_line(command),
                result.as_deref().map_or("not run".to_owned(), one_line)
            )
        }
        (None, _) => "Verify:\n- not run".to_owned(),
    });
    lines.push(
        if complete {
            "Next:\n- Review the combined diff, or finish if each task was reviewed"
        } else {
            "Next:\n- Finish what is left"
        }
        .to_owned(),
    );
    lines
}
