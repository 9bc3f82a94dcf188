//! From a thread to the next step.

use plankit_markdown::Note;
use serde::Serialize;

use super::concern::{self, Concern, Outcome};
use super::draft::Draft;
use super::post::{Post, Topic};
use super::{Lens, LensVerdict, Thread, handoff};

const LAST_ROUND: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Draft,
    Critique,
    Refute,
    Revise,
    Converge,
    ForceConverge,
    Blocked,
    Done,
}

impl Step {
    /// The board column that the issue belongs in.
    pub fn status(self) -> &'static str {
        match self {
            Self::Draft | Self::Critique | Self::Refute | Self::Revise => "planning",
            Self::Converge | Self::ForceConverge | Self::Done => "ready-for-doing",
            Self::Blocked => "blocked",
        }
    }
}

/// Where planning stands on one thread.
#[derive(Debug)]
pub struct Panel {
    pub step: Step,
    pub round: u32,
    /// By lens, in the order of [`Lens::ALL`].
    pub verdicts: [Option<LensVerdict>; 3],
    /// The critics' letters, or the concerns' ids, that are still to be answered.
    pub missing: Vec<String>,
    pub concerns: Vec<Concern>,
    pub warnings: Vec<Note>,
    /// The thread already says why the issue is blocked.
    pub(super) is_explained: bool,
    pub(super) refuted_earlier: Vec<Concern>,
    pub(super) minor: Vec<(Lens, String)>,
    pub(super) draft: Draft,
    pub(super) kind: Option<String>,
    pub(super) issue: Option<u64>,
}

impl Panel {
    /// `retried` says that whatever is missing has had its one retry.
    pub fn of(thread: &Thread, trusted: &[String], retried: bool) -> Self {
        let mut warnings = Vec::new();
        let mut posts = thread.posts(trusted, &mut warnings);
        posts.retain(|post| {
            let is_extra = matches!(post.topic, Topic::Draft(round) if !(1..=LAST_ROUND).contains(&round));
            warnings.extend(is_extra.then(|| post.note("ignored, since there are only rounds 1 and 2")));
            !is_extra
        });
        let report = posts.first().filter(|post| post.topic == Topic::Triage);
        warnings.extend(
            report.is_none().then(|| Note::new("the thread has no Triage Report; check it with `triage --handoff`")),
        );
        let last = |topic: Topic| posts.iter().rposition(|post| post.topic == topic);
        let draft = last(Topic::Draft(1)).max(last(Topic::Draft(2)));
        let round = if draft.is_some() && draft == last(Topic::Draft(2)) { 2 } else { 1 };
        let mut panel = Self {
            step: Step::Draft,
            round,
            verdicts: [None; 3],
            missing: Vec::new(),
            concerns: Vec::new(),
            warnings,
            is_explained: false,
            refuted_earlier: Vec::new(),
            minor: Vec::new(),
            draft: draft.map(|at| Draft::read(&posts[at])).unwrap_or_default(),
            kind: report.and_then(handoff::kind),
            issue: thread.number,
        };
        if let Some(at) = draft {
            if let Some(first) = last(Topic::Draft(1)).filter(|&first| first < at) {
                panel.refuted_earlier = Round::read(&posts[first..at], 1, &mut Vec::new()).concerns;
                panel.refuted_earlier.retain(|concern| concern.outcome == Some(Outcome::Refuted));
            }
            let current = Round::read(&posts[at..], round, &mut panel.warnings);
            (panel.verdicts, panel.concerns, panel.minor) = (current.verdicts, current.concerns, current.minor);
            panel.step = panel.settle(retried);
            panel.warn_of_missing_tests(&posts[at]);
        }
        // A lens that answers after the issue was blocked for its silence unblocks it.
        let said_blocked = last(Topic::Blocked) > draft && panel.step != Step::Draft && panel.verdicts.contains(&None);
        if last(Topic::Final).is_some() {
            (panel.step, panel.missing) = (Step::Done, Vec::new());
        } else if last(Topic::ScopeMismatch) > draft || said_blocked {
            (panel.step, panel.is_explained) = (Step::Blocked, true);
        }
        panel
    }

    /// The first rule that holds gives the step.
    fn settle(&mut self, retried: bool) -> Step {
        let silent: Vec<Lens> = Lens::ALL.into_iter().filter(|&lens| self.verdicts[lens as usize].is_none()).collect();
        if !silent.is_empty() && (!retried || self.round == LAST_ROUND) {
            self.missing = silent.iter().map(|lens| lens.letter().to_owned()).collect();
            return if retried { Step::Blocked } else { Step::Critique };
        }
        for lens in silent {
            self.verdicts[lens as usize] = Some(LensVerdict::ReviseMajor);
            let text = format!("The {lens} critic gave no verdict, even on a retry");
            self.concerns.push(new_concern(lens, 1, self.round, text, None));
        }
        for concern in self.concerns.iter_mut().filter(|concern| concern.outcome.is_none()) {
            if retried {
                concern.outcome = Some(Outcome::Stands);
            } else {
                self.missing.push(concern.id.clone());
            }
        }
        match self.standing().next() {
            _ if !self.missing.is_empty() => Step::Refute,
            None => Step::Converge,
            Some(_) if self.round < LAST_ROUND => Step::Revise,
            Some(_) => Step::ForceConverge,
        }
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = &Concern> {
        self.concerns.iter().filter(|concern| concern.outcome == Some(Outcome::Stands))
    }

    fn warn_of_missing_tests(&mut self, draft: &Post) {
        let (name, label) = match self.kind.as_deref() {
            Some("bug-fix") => ("Regression tests", "regression test*"),
            Some("feature") => ("New coverage", "new coverage"),
            _ => return,
        };
        if !self.draft.lists(label) {
            self.warnings
                .push(draft.note(&format!("this kind of change needs a {name} list in its Test plan; add one")));
        }
    }
}

/// What the critics and refuters said about one draft.
#[derive(Default)]
struct Round {
    verdicts: [Option<LensVerdict>; 3],
    concerns: Vec<Concern>,
    minor: Vec<(Lens, String)>,
}

impl Round {
    fn read(posts: &[Post], number: u32, warnings: &mut Vec<Note>) -> Self {
        const VERDICTS: &[(&str, LensVerdict)] = &[
            ("approve*", LensVerdict::Approve),
            ("revise minor", LensVerdict::ReviseMinor),
            ("revise major", LensVerdict::ReviseMajor),
        ];
        let mut round = Self::default();
        let mut posted_at = [0; 3];
        for lens in Lens::ALL {
            let is_own = |post: &Post| matches!(post.topic, Topic::Critic(critic, said) if critic == lens && said.is_none_or(|said| said == number));
            let Some(at) = posts.iter().rposition(is_own) else { continue };
            let (post, verdict) = (&posts[at], posts[at].choice("verdict", VERDICTS));
            (round.verdicts[lens as usize], posted_at[lens as usize]) = (verdict, at);
            let mut bullets = concern::bullets(post, verdict == Some(LensVerdict::ReviseMajor));
            if bullets.is_empty() {
                bullets.push(format!("The {lens} critic's verdict is {}", post.value("verdict").unwrap_or_default()));
            }
            match verdict {
                None => warnings.push(post.note("no verdict; write one of APPROVE, REVISE-MINOR and REVISE-MAJOR")),
                Some(LensVerdict::Approve) => {}
                Some(LensVerdict::ReviseMinor) => round.minor.extend(bullets.into_iter().map(|text| (lens, text))),
                Some(LensVerdict::ReviseMajor) => {
                    let concern = |(text, place)| new_concern(lens, place, number, text, post.comment.url.clone());
                    round.concerns.extend(bullets.into_iter().zip(1..).map(concern));
                }
            }
        }
        let index = concern::Index::of(&round.concerns);
        for (at, post) in posts.iter().enumerate() {
            let Topic::Refute(lens) = post.topic else { continue };
            let Some(outcome) = post.choice("outcome", &[("refuted", Outcome::Refuted), ("stands", Outcome::Stands)])
            else {
                warnings.push(post.note("no outcome; write `**Outcome:** REFUTED` or `**Outcome:** STANDS`"));
                continue;
            };
            match index.answered(post, lens, outcome).map(|place| &mut round.concerns[place]) {
                Some(concern) if at < posted_at[concern.lens as usize] => {}
                Some(concern) => (concern.outcome, concern.reason) = (Some(outcome), concern::reason(post)),
                None => {
                    warnings.push(post.note("answers no one concern; put the concern's id, such as B1, in its heading"))
                }
            }
        }
        round
    }
}

fn new_concern(lens: Lens, place: usize, round: u32, text: String, url: Option<String>) -> Concern {
    Concern { id: format!("{}{place}", lens.letter()), lens, round, text, outcome: None, reason: None, url }
}
