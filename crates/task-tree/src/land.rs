//! `land`.

use std::path::{Path, PathBuf};

use plankit_cli::{Error, Note, Reply, Result};
use plankit_process::Signals;
use plankit_store::Config;
use plankit_tree::{Advance, Checkout, Refusal, Tree, Turn};
use serde::Serialize;

use crate::args;
use crate::shell::{Script, catch_signals};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Landed,
    #[default]
    Unchanged,
    Conflict,
    Unverified,
    InTheWay,
    Failed,
}

#[derive(Default, Serialize)]
struct Landing {
    outcome: Outcome,
    /// Why it did not land.
    reason: Option<String>,
    commit: Option<String>,
    verified: bool,
    /// The files that conflict, or are in the way.
    files: Vec<PathBuf>,
    /// The tree, if it stays.
    path: Option<PathBuf>,
}

impl Landing {
    fn not(outcome: Outcome, reason: &str) -> Self {
        Self {
            outcome,
            reason: Some(reason.to_owned()),
            ..Self::default()
        }
    }

    fn refused(refusal: Refusal) -> Self {
        let mut reason = refusal.to_string();
        let (outcome, files) = match refusal {
            Refusal::Conflict(files) | Refusal::Markers(files) | Refusal::Unresolved(files) => {
                (Outcome::Conflict, files)
            }
            Refusal::InTheWay(files) => (Outcome::InTheWay, files),
            Refusal::Commit(printed) => {
                reason += &format!(": {}", printed.trim());
                (Outcome::Failed, Vec::new())
            }
            _ => (Outcome::Failed, Vec::new()),
        };
        Self {
            files,
            ..Self::not(outcome, &reason)
        }
    }

    fn markdown(&self) -> String {
        match (&self.commit, &self.path) {
            (Some(commit), _) => format!("Landed as {commit:.7}"),
            (None, Some(path)) => format!("Not landed; the work is in {}", path.display()),
            (None, None) => String::new(),
        }
    }
}

pub fn land(checkout: &Checkout, args: &args::Land) -> Result<Reply> {
    // A bad --get must be refused before the branch moves.
    args.output
        .render(&Landing::default(), Vec::new(), Landing::markdown)?;
    let config = Config::find(Path::new("."))?;
    let target = crate::known(checkout, &args.name)?.target().to_owned();
    checkout.landing_branch()?;
    checkout.check_still_on(&target)?;
    let signals = catch_signals()?;
    let turn = checkout.wait_for_turn(&signals)?;
    let lander = Lander {
        checkout,
        turn: turn.ok_or_else(|| Error::Environment("interrupted".to_owned()))?,
        verify: Script::chosen(args.verify.as_deref(), config.verify.as_deref(), &config),
        message: args.message.as_deref().unwrap_or(&args.name),
        signals: &signals,
    };
    let mut tree = checkout.open(&args.name, &target)?;
    let mut landing = lander.land(&mut tree)?;
    match landing.outcome {
        Outcome::Landed => tree.remove()?,
        _ => landing.path = Some(tree.path().to_owned()),
    }
    let unverified = (landing.outcome == Outcome::Landed && !landing.verified).then(|| {
        Note::new("nothing verified this commit; give --verify, or set verify in plankit.toml")
    });
    let reply = args
        .output
        .render(&landing, Vec::from_iter(unverified), Landing::markdown)?;
    Ok(reply
        .answer(landing.outcome == Outcome::Landed)
        .because(landing.reason.map(Note::new)))
}

struct Lander<'l> {
    checkout: &'l Checkout,
    turn: Turn<'l>,
    verify: Option<Script>,
    message: &'l str,
    signals: &'l Signals,
}

impl Lander<'_> {
    fn land(&self, tree: &mut Tree) -> Result<Landing> {
        for _ in 0..Refusal::MOST_RESTARTS {
            if let Some(landing) = self.try_once(tree)? {
                return Ok(landing);
            }
        }
        Ok(Landing::refused(Refusal::Overtaken))
    }

    /// Gives `None` if the branch moved meanwhile.
    fn try_once(&self, tree: &mut Tree) -> Result<Option<Landing>> {
        let tip = self.checkout.tip(tree.target())?;
        let work = tree.gather()?;
        if work.changed.is_empty() && work.refusal.is_none() {
            return Ok(Some(Landing::not(
                Outcome::Unchanged,
                "the tree holds no work",
            )));
        }
        let committed = match tree.bring_up(&work, &tip)? {
            None => tree.commit(self.message)?,
            Some(Refusal::Conflict(_)) => Err(Refusal::Conflict(tree.catch_up(&work, &tip)?)),
            Some(refusal) => Err(refusal),
        };
        let commit = match committed {
            Ok(commit) => commit,
            Err(refusal) => return Ok(Some(Landing::refused(refusal))),
        };
        if let Some(verify) = &self.verify
            && !verify.passes(tree, self.signals)?
        {
            tree.take_back(&commit)?;
            return Ok(Some(Landing::not(
                Outcome::Unverified,
                "the verification did not pass",
            )));
        }
        let not_landed = match self.turn.advance(tree.target(), &tip, &commit, None)? {
            Advance::Moved => {
                return Ok(Some(Landing {
                    outcome: Outcome::Landed,
                    commit: Some(commit),
                    verified: self.verify.is_some(),
                    ..Landing::default()
                }));
            }
            Advance::Overtaken => None,
            Advance::InTheWay(files) => Some(Landing::refused(Refusal::InTheWay(files))),
        };
        tree.take_back(&commit)?;
        Ok(not_landed)
    }
}
