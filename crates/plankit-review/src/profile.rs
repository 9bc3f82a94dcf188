//! The profile table: how many rounds a task gets, and which skill and model run each phase.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Small,
    #[default]
    Medium,
    Large,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Plan,
    Critic,
    Revise,
    Finalize,
    /// A person must decide.
    Ask,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Models {
    pub plan: &'static str,
    pub critic: Option<&'static str>,
    pub revise: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Gates {
    pub plan: &'static str,
    pub post_implement: &'static str,
    pub pre_merge: &'static str,
}

/// What to run next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Next {
    pub phase: Phase,
    pub round: u32,
    pub skill: Option<&'static str>,
    pub model: Option<&'static str>,
}

impl Profile {
    /// The default cap on rounds. A small task has no critic loop, and so none.
    pub fn max_rounds(self) -> Option<u32> {
        match self {
            Self::Small => None,
            Self::Medium => Some(4),
            Self::Large => Some(5),
        }
    }

    pub fn models(self) -> Models {
        let (critic, revise) = match self {
            Self::Small => (None, None),
            Self::Medium => (Some("opus"), Some("sonnet")),
            Self::Large => (Some("opus"), Some("opus")),
        };
        Models {
            plan: "opus",
            critic,
            revise,
        }
    }

    pub fn gates(self) -> Gates {
        Gates {
            plan: "smoke",
            post_implement: if self == Self::Large {
                "full"
            } else {
                "standard"
            },
            pre_merge: "full",
        }
    }

    pub fn next(self, phase: Phase, round: u32) -> Next {
        // A small task that someone had reviewed anyway goes on as a medium one.
        let models = self.max(Self::Medium).models();
        let (skill, model) = match phase {
            Phase::Plan => (Some("plan"), Some(models.plan)),
            Phase::Critic => (Some("critic"), models.critic),
            Phase::Revise => (
                Some(if self == Self::Large {
                    "revise"
                } else {
                    "revise-fast"
                }),
                models.revise,
            ),
            Phase::Finalize | Phase::Ask => (None, None),
        };
        Next {
            phase,
            round,
            skill,
            model,
        }
    }
}

impl FromStr for Profile {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.to_ascii_lowercase() {
            "small" => Ok(Self::Small),
            "medium" => Ok(Self::Medium),
            "large" | "strict" => Ok(Self::Large),
            _ => Err("choose small, medium or large"),
        }
    }
}

/// Only the phases that an agent runs, and so can finish.
impl FromStr for Phase {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut phases = [Self::Plan, Self::Critic, Self::Revise].into_iter();
        phases
            .find(|phase| phase.to_string().eq_ignore_ascii_case(name))
            .ok_or("choose plan, critic or revise")
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Gates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            plan,
            post_implement,
            pre_merge,
        } = self;
        write!(
            f,
            "Gates: {plan} on the plan, {post_implement} after implementing, {pre_merge} before \
             merging."
        )
    }
}
