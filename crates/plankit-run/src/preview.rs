//! `--dry-run`.

use plankit_markdown::Note;
use plankit_store::{Result, Text};

use crate::Settings;
use crate::choice::{check_runnable, chosen, for_a_person, graph};

/// What a run would do, as Markdown, with the plan's warnings. It writes nothing and runs nothing.
pub fn preview(settings: &Settings) -> Result<(String, Vec<Note>)> {
    let text = Text::read(&settings.plan)?;
    let source = settings.read(&text.content)?;
    let (plan, mut warnings) = (&source.plan, check_runnable(settings, &source)?);
    warnings.extend(crate::cautions::all(settings, &source)?);
    let chosen = chosen(settings, plan)?;
    let mut lines = settings_in_words(settings);
    let mut waves = graph(settings, plan, chosen.as_deref())?.waves();
    for wave in &mut waves {
        wave.retain(|task| chosen.as_ref().is_none_or(|all| all.contains(task)));
    }
    waves.retain(|wave| !wave.is_empty());
    for (wave, number) in waves.iter().zip(1..) {
        lines.push(format!("\nWave {number}"));
        for &task in wave {
            let title = plankit_markdown::inline::one_line(&plan.tasks[task].title);
            lines.push(match for_a_person(plan, task) {
                Some(why) => format!("- {} {why}", plan.key(task)),
                None => format!("- {}: {title}", plan.key(task)),
            });
        }
    }
    if waves.is_empty() {
        lines.push("\nNo task is left to run.".to_owned());
    }
    Ok((lines.join("\n"), warnings))
}

fn settings_in_words(settings: &Settings) -> Vec<String> {
    let agent = settings.agent.as_ref().map_or("none", |a| a.program());
    let verify = settings.verify.as_ref().map_or("none", |v| &v.command);
    let limit = match settings.timeout_seconds {
        Some(seconds) => format!("{seconds} s each"),
        None => "no time limit".to_owned(),
    };
    let place = match &settings.trees {
        Some(trees) => format!("a worktree for each task, landing on {}", trees.branch),
        None => "this folder".to_owned(),
    };
    vec![
        format!("Agent: {agent}, {} at a time", settings.jobs),
        format!("Work in: {place}"),
        format!("Attempts: {} a task, {limit}", settings.attempts),
        format!("Verification: {verify}"),
    ]
}
