//! Beginning an attempt: claim the task, note how things stand, and write the brief.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use plankit_agent::{Job, Role};
use plankit_markdown::{Note, inline};
use plankit_plan::Source;
use plankit_process::FileLock;
use plankit_state::claims::now;
use plankit_store::{Error, Result};
use plankit_work::Snapshot;

use crate::attempt::{Attempt, AttemptResult, Retry, Terms};
use crate::choice::Board;
use crate::desk::Desk;
use crate::evidence::{self, Baseline};
use crate::files::{RunFiles, create_ignored_folder};
use crate::record::unique_name;
use crate::recover::{self, Survivors};
use crate::{Settings, brief};

#[derive(Debug)]
pub enum Beginning {
    Begun(Box<Begun>),
    /// The task cannot begin now, for this reason.
    Refused(String),
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Begun {
    pub id: String,
    pub title: String,
    /// Which of the task's attempts in this run it is, from 1.
    pub attempt: usize,
    pub log: PathBuf,
    /// The line for the run's output.
    pub announcement: String,
    pub brief: String,
    /// The whole call for `run-agent`, if an agent is set.
    pub job: Option<Job>,
    pub warnings: Vec<Note>,
}

pub fn begin(settings: &Settings, id: &str) -> Result<Beginning> {
    if let Some(run) = &settings.run
        && !FileLock::is_held(&RunFiles::of(&settings.plan)?.run_lock(run))
    {
        return Ok(Beginning::Refused("the run is over".to_owned()));
    }
    let mut desk = Desk::open(settings)?;
    if desk.record.started_this_process() {
        let reason = "an agent cannot begin tasks of the plan that it is working on";
        return Ok(Beginning::Refused(reason.to_owned()));
    }
    if let Some(stop) = desk.record.run(desk.run_id()).and_then(|r| r.stop.as_ref()) {
        return Ok(Beginning::Refused(stop.message.clone()));
    }
    recover::dead_runs(&mut desk, Survivors::Stop)?;

    let text = desk.text.clone();
    let source = settings.read(&text)?;
    let task = match source.plan.find(id) {
        Ok(task) => task,
        // The Makefile is older than the plan, and the next pass will put that right.
        Err(note) if settings.run.is_some() => return Ok(Beginning::Refused(note.message)),
        Err(note) => return Err(settings.refuse(note)),
    };
    if let Some(obstacle) = Board::of(&desk, &source.plan)?.obstacle(task) {
        return Ok(Beginning::Refused(format!("task {id} {obstacle}")));
    }
    let begun = open_attempt(&mut desk, &source, task)?;
    desk.save()?;
    Ok(Beginning::Begun(Box::new(begun)))
}

fn open_attempt(desk: &mut Desk, source: &Source, task: usize) -> Result<Begun> {
    let (settings, serial) = (desk.settings, desk.serial(task));
    let id = source.plan.key(task).to_owned();
    let title = inline::one_line(&source.plan.tasks[task].title);
    let log = fresh_log(desk, &id)?;
    let terms = terms(desk, source, task, Attempt::announcement(&id, &title))?;

    let mut earlier = desk.record.attempts.iter().rev();
    let last = earlier.find(|attempt| attempt.serial == serial && attempt.retry != Retry::Free);
    let brief = brief::write(settings, source, task, last);
    let in_this_run = desk.record.attempts_of(desk.run_id());
    let number = 1 + in_this_run.filter(|old| old.serial == serial).count();
    let mut announcement = Attempt::announcement(&id, &title);
    if number > 1 {
        announcement += &format!(" (attempt {number})");
    }

    desk.record.roster.tasks[task]
        .baseline
        .get_or_insert_with(|| Baseline {
            before: terms.before.clone(),
            touched: BTreeSet::new(),
        });
    for other in desk.record.attempts.iter_mut() {
        if let Some(other) = &mut other.terms {
            other.beside_others = true;
        }
    }
    let attempt = Attempt {
        number: desk.record.attempts.len() + 1,
        task: id.clone(),
        title: title.clone(),
        started: now(),
        log: log.clone(),
        run: settings.run.clone(),
        result: AttemptResult::default(),
        serial,
        retry: Retry::Counted,
        output: String::new(),
        terms: Some(terms),
    };
    let job = job(desk, &attempt, number, &brief);
    desk.record.attempts.push(attempt);
    Ok(Begun {
        id,
        title,
        attempt: number,
        log,
        announcement,
        brief,
        job,
        warnings: std::mem::take(&mut desk.warnings),
    })
}

fn terms(desk: &Desk, source: &Source, at: usize, announcement: String) -> Result<Terms> {
    let (settings, task) = (desk.settings, &source.plan.tasks[at]);
    Ok(Terms {
        owner: settings.owner.clone(),
        mark: unique_name("attempt"),
        wording: desk.record.roster.tasks[at].identity.wording.clone(),
        folder: settings.folder.clone(),
        files: task.files.clone(),
        creates: task.creates.clone(),
        verify: settings.verify.clone(),
        allow_unchanged: settings.allow_unchanged,
        before: Snapshot::take(&evidence::scope(settings, &task.files, announcement))?,
        beside_others: desk.record.open().next().is_some()
            || desk.record.roster.tasks.iter().any(|task| task.is_claimed),
    })
}

/// Empties `ID.log`, which always holds the latest attempt. An earlier one's log is renamed.
fn fresh_log(desk: &mut Desk, id: &str) -> Result<PathBuf> {
    let logs = &desk.settings.logs;
    create_ignored_folder(logs)?;
    let name = id.replace('/', "-");
    let log = logs.join(format!("{name}.log"));
    let mut attempts = desk.record.attempts.iter_mut();
    if let Some(earlier) = attempts.rfind(|attempt| attempt.log == log) {
        let kept = logs.join(format!("{name}.attempt-{}.log", earlier.number));
        // After a kill here, the log has been renamed already.
        if !kept.exists() && log.exists() {
            fs::rename(&log, &kept).map_err(|error| Error::io(&log, "move", &error))?;
        }
        earlier.log = kept;
    }
    fs::write(&log, "").map_err(|error| Error::io(&log, "write", &error))?;
    Ok(log)
}

fn job(desk: &Desk, attempt: &Attempt, number: usize, brief: &str) -> Option<Job> {
    let settings = desk.settings;
    let mut job = Job::new(settings.agent.clone()?, Role::Implementer, brief.to_owned());
    job.model.clone_from(&settings.model);
    job.cwd = Some(settings.folder.clone());
    job.timeout_seconds = settings.timeout_seconds;
    job.log = Some(attempt.log.clone());
    job.allow = settings.verify.iter().map(|v| v.command.clone()).collect();
    job.allow.extend(settings.allow.iter().cloned());
    if !settings.plan.starts_with(&settings.folder) {
        job.reads.extend(settings.plan.parent().map(PathBuf::from));
    }
    let variables = [
        ("PLANKIT_TASK", attempt.task.clone()),
        ("PLANKIT_PLAN", settings.plan.display().to_string()),
        ("PLANKIT_ATTEMPT", number.to_string()),
    ];
    job.env = variables
        .map(|(name, value)| (name.to_owned(), value))
        .into();
    job.unset = vec![Settings::VARIABLE.to_owned()];
    job.mark = attempt.terms.as_ref().map(|terms| terms.mark.clone());
    job.lock = Some(desk.files.agent_lock(attempt.serial));
    job.shared_lock = Some(desk.files.writers_lock());
    Some(job)
}
