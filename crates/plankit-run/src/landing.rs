//! Judging an attempt in a worktree: its work is verified on the branch's tip, and only then lands.

use std::path::PathBuf;

use plankit_process::Signals;
use plankit_store::{Error, Result, Text};
use plankit_tree::{Advance, Refusal, Tree, Turn, Work};

use crate::attempt::{Attempt, Failure};
use crate::case::{Case, Findings};
use crate::desk::Desk;
use crate::evidence::Evidence;
use crate::settings::Worktrees;
use crate::{parents, trees, verify, versions};

/// Lands the work if it earns that. The desk is given back locked, for the tick that must follow.
pub(crate) fn land<'c>(case: &Case<'c>, worktrees: &Worktrees) -> Result<(Desk<'c>, Findings)> {
    let mut findings = Findings {
        failure: case.agents_failure(),
        ..Findings::default()
    };
    if findings.failure.is_none() {
        match queue(case, worktrees, &mut findings) {
            Ok(Ok(desk)) => return Ok((desk, findings)),
            Ok(Err(failure)) => findings.failure = Some(failure),
            Err(Error::Environment(cause)) => findings.failure = Some(Failure::halting(cause)),
            Err(error) => return Err(error),
        }
    }
    let desk = case.desk()?;
    if has_landed(&desk.record.attempts[case.attempt.number - 1])? {
        findings.failure = None;
    } else {
        (findings.evidence.commit, findings.verified) = (None, false);
    }
    Ok((desk, findings))
}

fn queue<'c>(
    case: &Case<'c>,
    worktrees: &Worktrees,
    findings: &mut Findings,
) -> Result<Result<Desk<'c>, Failure>> {
    let mut tree = trees::open(
        case.settings,
        worktrees,
        case.attempt.tree.as_deref().unwrap_or_default(),
    )?;
    tree.unlock()?;
    let mut work = tree.gather()?;
    findings.evidence = Evidence::in_tree(case.settings, &case.terms, &tree, &work);
    if let Some(failure) = work
        .refusal
        .clone()
        .or(ignored_work(case, worktrees, &tree, &work)?)
        .map(Failure::from)
        .or_else(|| case.failure_at_sight(&findings.evidence))
    {
        return Ok(Err(failure));
    }
    let signals = verify::catch_signals()?;
    let Some(turn) = worktrees.checkout.wait_for_turn(&signals)? else {
        return Ok(Err(verify::interrupted()));
    };
    let mut landing = Landing {
        case,
        worktrees,
        turn,
        signals,
        findings,
    };
    for _ in 0..Refusal::MOST_RESTARTS {
        match landing.try_once(&mut tree, &work)? {
            Try::Landed(desk) => return Ok(Ok(*desk)),
            Try::Failed(failure) => return Ok(Err(failure)),
            Try::Overtaken => work = tree.gather()?,
        }
    }
    Ok(Err(Refusal::Overtaken.into()))
}

/// The files that the task was to create, and that would be lost with its tree.
fn ignored_work(
    case: &Case,
    worktrees: &Worktrees,
    tree: &Tree,
    work: &Work,
) -> Result<Option<Refusal>> {
    let named = case
        .terms
        .creates
        .iter()
        .map(|file| case.settings.folder.join(file));
    let mut absent: Vec<PathBuf> = named
        .filter_map(|file| worktrees.checkout.relative(&file))
        .collect();
    absent.retain(|file| !work.changed.contains(file));
    let ignored = tree.ignored_among(&absent)?;
    Ok((!ignored.is_empty()).then_some(Refusal::Ignored(ignored)))
}

enum Try<'c> {
    Landed(Box<Desk<'c>>),
    Failed(Failure),
    /// The user committed during the verification.
    Overtaken,
}

struct Landing<'l, 'c> {
    case: &'l Case<'c>,
    worktrees: &'l Worktrees,
    turn: Turn<'l>,
    signals: Signals,
    findings: &'l mut Findings,
}

/// The plan as it goes into a commit.
struct CommittedPlan {
    file: PathBuf,
    text: String,
    /// It is the user's plan as it stands, and not just the last commit's with a tick.
    is_current: bool,
}

impl<'c> Landing<'_, 'c> {
    fn try_once(&mut self, tree: &mut Tree, work: &Work) -> Result<Try<'c>> {
        let tip = self.worktrees.checkout.tip(&self.worktrees.branch)?;
        if let Some(refusal) = tree.bring_up(work, &tip)? {
            return Ok(Try::Failed(refusal.into()));
        }
        let plan = {
            let desk = self.case.desk()?;
            match self.case.ruling(&desk, self.findings)? {
                Ok(ticked) => self.plan_to_commit(&desk, tree, &ticked)?,
                Err(failure) => return Ok(Try::Failed(failure)),
            }
        };
        if let Some(plan) = &plan {
            let path = tree.path().join(&plan.file);
            std::fs::write(&path, &plan.text).map_err(|error| Error::io(&path, "write", &error))?;
            tree.include(&plan.file)?;
        }
        let commit = match tree.commit(&self.message())? {
            Ok(commit) => commit,
            Err(refusal) => return Ok(Try::Failed(refusal.into())),
        };
        let outcome = self.verify_and_advance(tree, &tip, &commit, plan.as_ref())?;
        if !matches!(outcome, Try::Landed(_)) {
            tree.take_back(&commit)?;
        }
        Ok(outcome)
    }

    fn verify_and_advance(
        &mut self,
        tree: &Tree,
        tip: &str,
        commit: &str,
        plan: Option<&CommittedPlan>,
    ) -> Result<Try<'c>> {
        let case = self.case;
        if let Some(check) = case.check(Some(tree)) {
            if let Some(failure) = check.run(case.settings, &self.signals)? {
                return Ok(Try::Failed(failure));
            }
            self.findings.verified = true;
        }
        let mut desk = case.desk()?;
        if let Err(failure) = case.ruling(&desk, self.findings)? {
            return Ok(Try::Failed(failure));
        }
        // After a kill from here on, the next run can tell from this whether the task landed.
        self.findings.evidence.commit = Some(commit.to_owned());
        crate::finish::note_result(&mut desk, case, self.findings);
        if let Some(plan) = plan.filter(|plan| plan.is_current) {
            desk.record.versions.note_commit(&plan.text);
        }
        desk.save()?;
        let spared = plan.map(|plan| &*plan.file);
        Ok(
            match self
                .turn
                .advance(&self.worktrees.branch, tip, commit, spared)?
            {
                Advance::Moved => Try::Landed(Box::new(desk)),
                Advance::Overtaken => Try::Overtaken,
                Advance::InTheWay(files) => Try::Failed(Refusal::InTheWay(files).into()),
            },
        )
    }

    /// There is none if git does not track the plan, or the user has staged an edit of it.
    fn plan_to_commit(
        &self,
        desk: &Desk,
        tree: &Tree,
        ticked: &str,
    ) -> Result<Option<CommittedPlan>> {
        let (settings, checkout) = (self.case.settings, &self.worktrees.checkout);
        let (Some(file), Some(task)) = (
            checkout.relative(&settings.plan),
            desk.record.roster.position(self.case.attempt.serial),
        ) else {
            return Ok(None);
        };
        if !checkout.is_tracked_and_unstaged(&file)? {
            return Ok(None);
        }
        let committed = Text::read(&tree.path().join(&file))?.editable()?;
        let is_current = desk.record.versions.leads(&committed, &desk.text);
        let text = match is_current {
            true => Some(parents::with_finished(settings, ticked)?.0),
            false => versions::tick_in_committed(desk, &committed, task)?,
        };
        Ok(text.map(|text| CommittedPlan {
            file,
            text,
            is_current,
        }))
    }

    fn message(&self) -> String {
        let Attempt { task, title, .. } = &self.case.attempt;
        let message = self
            .worktrees
            .commit_message
            .replace("{id}", task.trim_start_matches('@'));
        message.replace("{title}", title)
    }
}

/// Whether the branch holds the commit that an open attempt was about to land.
pub(crate) fn has_landed(attempt: &Attempt) -> Result<bool> {
    let (Some(place), Some(commit)) = (attempt.in_tree(), &attempt.result.commit) else {
        return Ok(false);
    };
    place.checkout.recover()?;
    place
        .checkout
        .git()
        .is_ancestor(commit, &format!("refs/heads/{}", place.branch))
}
