//! Who is working on which task.

use serde::{Deserialize, Serialize};

use crate::Plan;

/// The contents of a plan's claims file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claims {
    pub version: u32,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub id: String,
    pub owner: String,
    /// Seconds since 1970.
    pub since: u64,
    /// Seconds since 1970.
    pub expires: u64,
}

impl Default for Claims {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            claims: Vec::new(),
        }
    }
}

impl Claims {
    pub const VERSION: u32 = 1;

    /// Drops the claims that have expired, and those whose task is done or gone.
    pub fn prune(&mut self, plan: &Plan, now: u64) {
        self.claims.retain(|claim| {
            now < claim.expires && claim.task(plan).is_some_and(|task| !plan.tasks[task].done)
        });
    }

    /// The claim on each task of the plan.
    pub fn by_task(&self, plan: &Plan) -> Vec<Option<&Claim>> {
        let mut held = vec![None; plan.tasks.len()];
        self.claims
            .iter()
            .filter_map(|claim| Some((claim.task(plan)?, claim)))
            .for_each(|(task, claim)| held[task] = Some(claim));
        held
    }
}

impl Claim {
    fn task(&self, plan: &Plan) -> Option<usize> {
        plan.named(&self.id).first().copied()
    }

    /// How long it has been held, such as `90s`, `12m` or `3h`.
    pub fn age(&self, now: u64) -> String {
        match now.saturating_sub(self.since) {
            seconds @ 0..120 => format!("{seconds}s"),
            seconds @ 120..7200 => format!("{}m", seconds / 60),
            seconds => format!("{}h", seconds / 3600),
        }
    }
}
