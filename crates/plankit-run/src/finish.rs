//! Finishing an attempt: judge it, then tick the task or record why not.

use plankit_agent::{Outcome, Report};
use plankit_markdown::{Note, inline};
use plankit_plan::State;
use plankit_process::{FileLock, Signals};
use plankit_state::claims::now;
use plankit_store::{Error, Result};

use crate::attempt::{Attempt, AttemptResult, Failure, Retry, Terms, Verdict};
use crate::desk::Desk;
use crate::evidence::{Baseline, Evidence};
use crate::files::RunFiles;
use crate::verify::{self, Check};
use crate::{Settings, concerns, parents, stopping};

#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The task's id now, or when it began if it is gone.
    pub id: String,
    pub result: AttemptResult,
    pub log: std::path::PathBuf,
    /// The end of what the agent or the verification printed, if the attempt failed.
    pub output: String,
    /// The lines for the run's output.
    pub lines: Vec<String>,
    pub warnings: Vec<Note>,
}

/// What can be said of an attempt without looking at the plan again.
struct Findings {
    evidence: Evidence,
    failure: Option<Failure>,
    verified: bool,
}

/// Judges the open attempt at the task that was begun as `id`.
pub fn finish(settings: &Settings, id: &str, report: &Report) -> Result<Finished> {
    let (attempt, terms, baseline, mut warnings) = find_open(settings, id)?;
    // The plan is not locked while the verification runs, which may take an hour.
    let findings = examine(settings, &attempt, &terms, baseline.as_ref(), report)?;

    let mut desk = Desk::open(settings)?;
    let index = attempt.number - 1;
    if !desk
        .record
        .attempts
        .get(index)
        .is_some_and(Attempt::is_open)
    {
        return Err(not_begun(settings, id));
    }
    let failure = judge(&mut desk, &attempt, &terms, report, &findings)?;
    let position = desk.record.roster.position(attempt.serial);
    if let (None, Some(task)) = (&failure, position) {
        let edited = settings.read(&desk.text)?.complete(&[task]);
        desk.write_plan(edited.map_err(|note| settings.refuse(note))?)?;
    }
    close(&mut desk, index, report, findings, failure);
    stopping::after_attempt(&mut desk, index, report);

    let attempt = desk.record.attempts[index].clone();
    let id = position.map_or(&attempt.task, |task| &desk.record.roster.tasks[task].id);
    let (id, mut lines) = (id.clone(), vec![line(id, &attempt)]);
    lines.extend(parents::tick_finished(&mut desk)?);
    desk.save()?;
    warnings.append(&mut desk.warnings);
    Ok(Finished {
        id,
        result: attempt.result,
        log: attempt.log,
        output: attempt.output,
        lines,
        warnings,
    })
}

fn find_open(
    settings: &Settings,
    id: &str,
) -> Result<(Attempt, Terms, Option<Baseline>, Vec<Note>)> {
    let desk = Desk::open(settings)?;
    if desk.record.started_this_process() {
        return Err(Error::input(
            "an agent cannot finish its own task; end with your status, and the run will judge it",
        ));
    }
    let mut own = desk.record.attempts_of(desk.run_id());
    let found = own.rfind(|attempt| attempt.is_open() && attempt.task.eq_ignore_ascii_case(id));
    let attempt = found.ok_or_else(|| not_begun(settings, id))?.clone();
    let terms = attempt
        .terms
        .clone()
        .ok_or_else(|| not_begun(settings, id))?;
    let known = desk.record.roster.get(attempt.serial);
    let baseline = known.and_then(|known| known.baseline.clone());
    Ok((attempt, terms, baseline, desk.warnings))
}

fn not_begun(settings: &Settings, id: &str) -> Error {
    let message = format!("task {id} has no attempt to finish; `plan-ticks begin` starts one");
    settings.refuse(Note::new(message))
}

fn examine(
    settings: &Settings,
    attempt: &Attempt,
    terms: &Terms,
    baseline: Option<&Baseline>,
    report: &Report,
) -> Result<Findings> {
    let files = RunFiles::of(&settings.plan)?;
    stop_survivors(&files, attempt, terms, report)?;
    let evidence = Evidence::gather(settings, attempt, terms, baseline)?;
    let verification = settings.verify.as_ref().filter(|_| settings.run.is_some());
    let verification = verification.or(terms.verify.as_ref());
    let verification = verification.or(settings.verify.as_ref());
    let needs_work = !terms.files.is_empty() && !terms.allow_unchanged && !settings.allow_unchanged;

    let failure = match verification {
        _ if report.outcome != Outcome::Done => Some(agents_failure(report)),
        _ if needs_work && !evidence.shows_work => Some(unchanged(terms, report)),
        None if !report.denied.is_empty() => Some(Failure::new(
            Verdict::Denied,
            "no verification is set to check what the agent could not",
        )),
        None => None,
        Some(verification) => {
            let check = Check {
                verification,
                log: &attempt.log,
                mark: &terms.mark,
                task: Some(&attempt.task),
            };
            verify_alone(settings, &files, &check)?
        }
    };
    Ok(Findings {
        verified: verification.is_some() && failure.is_none(),
        evidence,
        failure,
    })
}

/// If `run-agent` was killed, nothing has stopped its agent.
fn stop_survivors(
    files: &RunFiles,
    attempt: &Attempt,
    terms: &Terms,
    report: &Report,
) -> Result<()> {
    let lock = files.agent_lock(attempt.serial);
    if report.outcome != Outcome::Interrupted && !FileLock::is_held(&lock) {
        return Ok(());
    }
    match plankit_process::stop_marked(&terms.mark).first() {
        None => Ok(()),
        Some(pid) => Err(Error::Environment(format!(
            "process {pid} of task {} cannot be stopped; stop it, and run the plan again",
            attempt.task
        ))),
    }
}

/// Verifies once no agent is writing, so that a neighbour's half-done edit fails nothing.
fn verify_alone(settings: &Settings, files: &RunFiles, check: &Check) -> Result<Option<Failure>> {
    let path = files.writers_lock();
    let unlockable = |error| Error::io(&path, "lock", &error);
    let signals = Signals::catch().map_err(unlockable)?;
    match FileLock::wait_exclusive(&path, &signals).map_err(unlockable)? {
        Some(_alone) => check.run(settings, &signals),
        None => Ok(Some(verify::interrupted())),
    }
}

fn agents_failure(report: &Report) -> Failure {
    let reason = report
        .reason
        .as_deref()
        .unwrap_or("the agent did not finish");
    let retry = match report.fatal || report.outcome == Outcome::Limit {
        true => Retry::Free,
        false => Retry::Counted,
    };
    Failure::new(report.outcome.into(), inline::one_line(reason))
        .with_output(verify::excerpt(&report.text))
        .retry(retry)
}

fn unchanged(terms: &Terms, report: &Report) -> Failure {
    let mut reason = match terms.beside_others || !terms.before.in_git() {
        true => "the files that the task names are unchanged".to_owned(),
        false => "the task names files to write, and the project is unchanged".to_owned(),
    };
    let output = verify::excerpt(&report.text);
    if let Some(last) = output.lines().last().filter(|_| report.status.is_none()) {
        let last = inline::shorten(&inline::one_line(last), 200);
        reason += &format!("; the agent ended with \"{last}\"");
    }
    Failure::new(Verdict::Unchanged, reason).with_output(output)
}

/// The first rule that fails keeps the task open. Reported concerns are recorded either way.
fn judge(
    desk: &mut Desk,
    attempt: &Attempt,
    terms: &Terms,
    report: &Report,
    findings: &Findings,
) -> Result<Option<Failure>> {
    let Some(task) = desk.record.roster.position(attempt.serial) else {
        return Ok(Some(changed("was deleted or replaced")));
    };
    concerns::record(desk, task, report)?;
    let known = &desk.record.roster.tasks[task];
    if known.state == State::Skipped {
        return Ok(Some(changed("was skipped")));
    }
    if known.identity.wording != terms.wording {
        return Ok(Some(changed("had its title or steps edited")));
    }
    if findings.failure.is_some() {
        return Ok(findings.failure.clone());
    }
    if known.state == State::Blocked {
        let reason = "the task was marked as blocked while the agent worked";
        return Ok(Some(
            Failure::new(Verdict::Blocked, reason).retry(Retry::Never),
        ));
    }
    if report.status.is_some() && !findings.evidence.touched.is_empty() {
        concerns::resolve_own(desk, task, report)?;
    }
    concerns::failure(desk, task)
}

fn changed(how: &str) -> Failure {
    let reason = format!("the task {how} while the agent worked; check the plan");
    Failure::new(Verdict::Changed, reason).retry(Retry::Never)
}

fn close(
    desk: &mut Desk,
    index: usize,
    report: &Report,
    findings: Findings,
    failure: Option<Failure>,
) {
    let Findings {
        evidence, verified, ..
    } = findings;
    let attempt = &mut desk.record.attempts[index];
    let known = desk.record.roster.get_mut(attempt.serial);
    if let Some(baseline) = known.and_then(|known| known.baseline.as_mut()) {
        baseline.touched.extend(evidence.touched);
    }
    attempt.result = AttemptResult::reported(report);
    let elapsed = now().saturating_sub(attempt.started) as f64;
    attempt.result.seconds.get_or_insert(elapsed);
    attempt.result.commit = evidence.commit;
    attempt.result.verified = verified;
    let denial = denial(report);
    match failure {
        Some(mut failure) => {
            if let Some(denial) = denial.filter(|_| !failure.reason.contains("denied")) {
                failure.reason += &format!("; it {denial}");
            }
            attempt.fail(failure);
        }
        None => {
            attempt.result.remarks = evidence.remarks;
            attempt.result.remarks.extend(denial);
            if !evidence.shows_work && !verified {
                let remark = "rests on the agent's word: nothing changed, and nothing verified it";
                attempt.result.remarks.push(remark.to_owned());
            }
            attempt.succeed();
        }
    }
}

/// What the agent was denied, with the way to allow it.
fn denial(report: &Report) -> Option<String> {
    let mut denied = report.denied.iter();
    let first = denied.find(|denial| denial.allow.is_some());
    let first = first.or(report.denied.first())?;
    let command = inline::shorten(&inline::one_line(&first.command), 120);
    Some(match &first.allow {
        Some(line) => format!("was denied `{command}`, which `{line}` in plankit.toml allows"),
        None => format!("was denied {} on `{command}`", first.tool),
    })
}

fn line(id: &str, attempt: &Attempt) -> String {
    let (log, reason) = (attempt.log.display(), attempt.result.reason.as_deref());
    match (attempt.result.outcome, reason) {
        (Verdict::Limit, Some(reason)) => format!("paused {id}: {reason}"),
        (_, Some(reason)) => format!("failed {id}: {reason}; see {log}"),
        (_, None) => format!("done   {id}: {}", attempt.title),
    }
}
