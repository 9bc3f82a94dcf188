//! The comments and follow-up issues that a panel's decision calls for.

use std::collections::HashMap;

use plankit_markdown::inline::{one_line, shorten};
use serde::Serialize;

use super::{Concern, Lens, Outcome, Panel, Step};

const LABELS: [&str; 3] = ["follow-up", "force-converge", "plan-residual"];
const LONGEST_TITLE: usize = 80;

#[derive(Clone, Debug, Serialize)]
pub struct FollowUp {
    /// The concern's id.
    pub concern: String,
    /// Stands in the body, so that a second run finds the issue and does not file it again.
    pub key: String,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    /// The issue, once it is filed.
    pub number: Option<u64>,
}

impl Panel {
    /// One follow-up for each concern that stands at the cap, carrying the `carried` labels too.
    pub fn follow_ups(&self, carried: &[&str]) -> Vec<FollowUp> {
        let follow_up = |concern: &Concern| {
            let Concern {
                id,
                lens,
                text,
                url,
                ..
            } = concern;
            let key = format!(
                "plankit-follow-up:{}:{id}:{:08x}",
                self.issue.unwrap_or(0),
                digest(text)
            );
            let parent = self
                .issue
                .map_or("the".to_owned(), |number| format!("issue #{number}"));
            let link = url
                .as_ref()
                .map(|url| format!("\nLink: {}\n", one_line(url)))
                .unwrap_or_default();
            let body = format!(
                "Follow-up from {parent} plan, which was force-converged with this concern still open.\n\n\
                 ## Source\n\nCritic: {lens:?}\nRound: 2\nVerdict: REVISE-MAJOR\n{link}\n\
                 ## Concern detail\n\n> {}\n\n\
                 ## Why this is a follow-up, not a plan block\n\n\
                 Planning stops after two rounds, and the critics had not agreed by then. The plan went ahead, and the \
                 disagreement is kept here for an operator to decide:\n\n\
                 - If the concern is mistaken or does not block, close this issue.\n\
                 - If it is real, deal with it in a later pull request.\n\
                 - If it changes the approach, comment `## Review: Reset` on the plan's pull request and plan again.\n\n\
                 <!-- {key} -->\n",
                one_line(text)
            );
            let title = shorten(&format!("{lens}: {}", summary(text)), LONGEST_TITLE);
            let labels = LABELS
                .iter()
                .chain(carried)
                .map(|&label| label.to_owned())
                .collect();
            FollowUp {
                concern: id.clone(),
                key,
                title,
                body,
                labels,
                number: None,
            }
        };
        self.standing()
            .filter(|_| self.step == Step::ForceConverge)
            .map(follow_up)
            .collect()
    }

    /// The comment to post, if the decision calls for one.
    pub fn comment(&self, follow_ups: &[FollowUp]) -> Option<String> {
        match self.step {
            Step::Converge | Step::ForceConverge => Some(self.final_plan(follow_ups)),
            Step::Blocked if !self.is_explained => Some(format!(
                "## Plan: Blocked\n\nCritic {} gave no verdict in round 2, even on a retry, so the plan cannot be judged.\n",
                self.missing.join(" and critic ")
            )),
            _ => None,
        }
    }

    /// What has to be written next, for the model that writes it.
    pub fn instruction(&self) -> String {
        let round = self.round;
        let list = |concerns: &mut dyn Iterator<Item = &Concern>| -> String {
            concerns
                .map(|Concern { id, lens, text, .. }| {
                    format!("\n- {id} ({lens}): {}", one_line(text))
                })
                .collect()
        };
        match self.step {
            Step::Draft => "Write the draft, headed `## 📝 Plan Draft (Round 1)`.".to_owned(),
            Step::Critique => {
                let silent = Lens::ALL.into_iter().filter(|&lens| self.verdicts[lens as usize].is_none());
                let headings: String = silent
                    .map(|lens| format!("\n- `## 🔍 Critic {} ({lens}) — Round {round}`", lens.letter()))
                    .collect();
                format!("Write each of these verdicts as a comment of its own:{headings}")
            }
            Step::Refute => format!(
                "Try to refute each concern in a comment of its own, headed `## 🥊 Refute — LENS: ID summary`:{}",
                list(&mut self.concerns.iter().filter(|concern| concern.outcome.is_none()))
            ),
            Step::Revise => format!(
                "Write `## 📝 Plan Revised (Round 2)`, answering these concerns alone:{}",
                list(&mut self.standing())
            ),
            Step::Converge => "Post the final plan.".to_owned(),
            Step::ForceConverge => format!(
                "File a follow-up for each of these, pass its number with --filed, and then post the final plan:{}",
                list(&mut self.standing())
            ),
            Step::Blocked => {
                "The issue is blocked, as its last Scope Mismatch or Blocked comment says; a person must decide."
                    .to_owned()
            }
            Step::Done => "The final plan is posted; there is nothing left to write.".to_owned(),
        }
    }

    fn final_plan(&self, follow_ups: &[FollowUp]) -> String {
        let is_forced = self.step == Step::ForceConverge;
        let heading = if is_forced {
            "## ⚠️ Plan: Force-Converged (Round 2 Cap)"
        } else {
            "## ✅ Converged Plan"
        };
        let mut blocks = vec![heading.to_owned(), self.draft.lead.trim().to_owned()];
        let mut field = |name: &str, text: Option<&str>| {
            blocks.extend(text.filter(|text| !text.is_empty()).map(|text| {
                format!(
                    "**{name}:**{}{text}",
                    if text.starts_with('\n') { "" } else { " " }
                )
            }));
        };
        for name in [
            "Summary",
            "Files to modify",
            "Approach",
            "Kind",
            "Test plan",
            "Parity considerations",
            "Risks",
        ] {
            let from_triage = self.kind.as_deref().filter(|_| name == "Kind");
            field(name, from_triage.or(self.draft.part(name)));
        }
        let minor: String = self
            .minor
            .iter()
            .map(|(lens, text)| format!("\n- {lens}: {}", one_line(text)))
            .collect();
        field(
            "Minor items to consider during implementation",
            Some(if minor.is_empty() { "none" } else { &minor }),
        );

        let quoted = |concern: &Concern| {
            format!(
                "\n- {} `{}`",
                concern.lens,
                shorten(&summary(&concern.text), 160).replace('`', "")
            )
        };
        let refuted: Vec<&Concern> = self
            .refuted_earlier
            .iter()
            .chain(&self.concerns)
            .filter(|concern| concern.outcome == Some(Outcome::Refuted))
            .collect();
        let refutation = |concern: &&Concern| {
            format!(
                "{} — refuted: {}",
                quoted(concern),
                concern.reason.as_deref().unwrap_or("no reason given")
            )
        };
        field(
            "Refuted concerns (raised REVISE-MAJOR, dropped by the refute pass)",
            Some(&refuted.iter().map(refutation).collect::<String>()),
        );
        let numbers: HashMap<&str, u64> = follow_ups
            .iter()
            .filter_map(|issue| Some((&*issue.concern, issue.number?)))
            .collect();
        let residual = |concern: &Concern| {
            format!(
                "{}: {}",
                quoted(concern),
                numbers
                    .get(&*concern.id)
                    .map_or("not filed yet".to_owned(), |number| format!("#{number}"))
            )
        };
        let name = "Residual disagreements (followed up as separate issues — `/do` MAY treat these as advisory)";
        field(
            name,
            Some(&self.standing().map(residual).collect::<String>()),
        );
        field(
            "Sub-issues filed (if scope was narrowed)",
            self.draft.part("Sub-issues"),
        );

        let verdict = |lens: Lens| {
            format!(
                "{}={}",
                lens.letter(),
                self.verdicts[lens as usize]
                    .map_or("none".to_owned(), |verdict| verdict.to_string())
            )
        };
        let remark = match refuted.len() {
            _ if is_forced => " *(force-converged on residual REVISE-MAJOR)*".to_owned(),
            0 => String::new(),
            count => format!(" *(+ {count} REVISE-MAJOR concern(s) refuted)*"),
        };
        field(
            "Convergence",
            Some(&format!(
                "Round {}, verdicts: {}{remark}",
                self.round,
                Lens::ALL.map(verdict).join(", ")
            )),
        );
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

fn summary(text: &str) -> String {
    one_line(text).replace("**", "")
}

/// FNV-1a. Keys are stored on GitHub, so this must never change with the toolchain.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
