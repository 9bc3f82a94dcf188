//! Which tasks a run takes on, and which of them may begin now.

use plankit_markdown::Note;
use plankit_plan::{EdgeKind, Graph, Plan, ProblemKind, Source, State, brief_list};
use plankit_state::claims;
use plankit_store::{Result, Text};

use crate::Settings;
use crate::attempt::{Attempt, Retry};
use crate::desk::Desk;

/// Refuses a plan that leaves something undecided, or whose tasks have no valid order.
pub(crate) fn check_runnable(settings: &Settings, source: &Source) -> Result<Vec<Note>> {
    let mut problems = source.lint().into_iter();
    if let Some(tbd) = problems.find(|problem| problem.kind == ProblemKind::Tbd) {
        return Err(settings.refuse(Note::at(tbd.line, tbd.message)));
    }
    let graph = Graph::pending(&source.plan).map_err(|note| settings.refuse(note))?;
    Ok([&source.warnings[..], &graph.warnings].concat())
}

/// The leaves that `--only` and `--next` choose, or `None` for the whole plan.
pub(crate) fn chosen(settings: &Settings, plan: &Plan) -> Result<Option<Vec<usize>>> {
    if settings.only.is_empty() && settings.next.is_none() {
        return Ok(None);
    }
    let whole = graph(settings, plan, None)?;
    let mut tasks = whole.order.clone();
    if !settings.only.is_empty() {
        let found = settings.only.iter().map(|id| plan.find(id));
        let roots: Result<Vec<usize>, Note> = found.collect();
        let is_chosen = plan.under(&roots.map_err(|note| settings.refuse(note))?);
        check_declared_needs(&whole, &is_chosen).map_err(|note| settings.refuse(note))?;
        tasks.retain(|&task| is_chosen[task]);
    }
    if let Some(count) = settings.next {
        tasks.retain(|&task| for_a_person(plan, task).is_none());
        tasks.truncate(count);
    }
    Ok(Some(tasks))
}

/// `--only` overrides the order that was inferred, but not one that the plan states.
fn check_declared_needs(graph: &Graph, is_chosen: &[bool]) -> Result<(), Note> {
    let unmet = graph.edges.iter().find(|edge| {
        edge.kind == EdgeKind::Declared && is_chosen[edge.task] && !is_chosen[edge.depends_on]
    });
    match unmet {
        None => Ok(()),
        Some(edge) => Err(Note::new(format!(
            "{}, which is not done; add {} to --only",
            edge.evidence,
            graph.plan.key(edge.depends_on)
        ))),
    }
}

/// The graph of what is left to do, or with `--only` of the `chosen` tasks.
fn graph<'p>(settings: &Settings, plan: &'p Plan, chosen: Option<&[usize]>) -> Result<Graph<'p>> {
    let mut takes_part = vec![false; plan.tasks.len()];
    let only = chosen.filter(|_| !settings.only.is_empty());
    for task in plan.left(settings.skip_optional) {
        takes_part[task] = only.is_none_or(|only| only.contains(&task));
    }
    Graph::among(plan, |task| takes_part[task]).map_err(|note| settings.refuse(note))
}

/// Why no agent may be given this task, if only a person can move it on.
pub(crate) fn for_a_person(plan: &Plan, task: usize) -> Option<String> {
    let standing = plan.standing(task);
    if standing.manual {
        let title = &plan.tasks[task].title;
        return Some(format!("is for a person to do and then tick: {title}"));
    }
    (standing.state == State::Blocked).then(|| {
        let reason = standing.reason.as_deref().unwrap_or("no reason is given");
        format!("is marked as blocked ({reason}); `plan-ticks untick` reopens it")
    })
}

/// Whether a task with these attempts in one run may have no more.
pub(crate) fn is_exhausted<'a>(attempts: impl Iterator<Item = &'a Attempt>, most: u32) -> bool {
    let mut counted = 0;
    for attempt in attempts.filter(|attempt| !attempt.is_open()) {
        match attempt.retry {
            Retry::Counted => counted += 1,
            Retry::Free => {}
            Retry::Never => return true,
        }
    }
    counted >= most
}

/// The plan as one step of a run sees it.
pub(crate) struct Board<'b> {
    desk: &'b Desk<'b>,
    pub graph: Graph<'b>,
    pub ready: Vec<usize>,
    chosen: Option<Vec<usize>>,
    claims: plankit_plan::Claims,
}

impl<'b> Board<'b> {
    pub fn of(desk: &'b Desk<'b>, plan: &'b Plan) -> Result<Self> {
        let run = desk.record.run(desk.run_id());
        let chosen: Option<Vec<usize>> = run.and_then(|run| run.chosen.as_ref()).map(|serials| {
            let serials = serials.iter();
            serials
                .filter_map(|&serial| desk.record.roster.position(serial))
                .collect()
        });
        let graph = graph(desk.settings, plan, chosen.as_deref())?;
        Ok(Self {
            desk,
            ready: graph.ready(),
            graph,
            chosen,
            claims: claims::in_force(&desk.plan_file.path, plan)?,
        })
    }

    pub fn is_chosen(&self, task: usize) -> bool {
        self.chosen.as_ref().is_none_or(|all| all.contains(&task))
    }

    /// Why the task cannot begin now, as the rest of a sentence that starts with its name.
    pub fn obstacle(&self, task: usize) -> Option<String> {
        let plan = self.graph.plan;
        match plan.standing(task).state {
            State::Done => return Some("is done".to_owned()),
            State::Skipped => return Some("is skipped".to_owned()),
            _ if !plan.is_leaf(task) => return Some("is a parent; begin its children".to_owned()),
            _ if !self.is_chosen(task) => return Some("was not chosen".to_owned()),
            _ => {}
        }
        for_a_person(plan, task)
            .or_else(|| self.holder(task))
            .or_else(|| self.spent(task))
            .or_else(|| self.wait(task))
    }

    /// Who is at work on the task, if anyone is.
    pub fn holder(&self, task: usize) -> Option<String> {
        let (key, serial) = (self.graph.plan.key(task), self.desk.serial(task));
        if let Some(claim) = self.claims.claims.iter().find(|claim| claim.id == key) {
            return Some(format!("is claimed by {}", claim.owner));
        }
        // An attempt is finished by the id that it began with, even if the plan is renumbered.
        let mut open = self.desk.record.open();
        let attempt = open.find(|open| open.serial == serial || open.task == key)?;
        let owner = &attempt.terms.as_ref()?.owner;
        Some(match attempt.run {
            Some(_) => format!("is claimed by {owner}, whose agent is still alive"),
            None => format!(
                "is claimed by {owner}, and was never finished; if its agent is gone, run \
                 `plan-ticks release` on it"
            ),
        })
    }

    fn spent(&self, task: usize) -> Option<String> {
        let serial = self.desk.serial(task);
        let attempts = self.desk.record.attempts_of(Some(self.desk.run_id()?));
        let own = attempts.filter(|attempt| attempt.serial == serial);
        is_exhausted(own, self.desk.settings.attempts).then(|| "has no attempt left".to_owned())
    }

    fn wait(&self, task: usize) -> Option<String> {
        if self.ready.contains(&task) {
            return None;
        }
        let edges = self.graph.edges.iter().filter(|edge| edge.task == task);
        let mut needs: Vec<usize> = edges.map(|edge| edge.depends_on).collect();
        needs.dedup();
        if needs.is_empty() {
            needs.clone_from(&self.ready);
        }
        let needs = brief_list(&self.graph.plan.keys(&needs));
        Some(format!("must wait for {needs}"))
    }
}

/// What a run would do, as Markdown, with the plan's warnings. It writes nothing and runs nothing.
pub fn preview(settings: &Settings) -> Result<(String, Vec<Note>)> {
    let text = Text::read(&settings.plan)?;
    let source = settings.read(&text.content)?;
    let (plan, warnings) = (&source.plan, check_runnable(settings, &source)?);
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
    vec![
        format!("Agent: {agent}, {} at a time", settings.jobs),
        format!("Attempts: {} a task, {limit}", settings.attempts),
        format!("Verification: {verify}"),
    ]
}
