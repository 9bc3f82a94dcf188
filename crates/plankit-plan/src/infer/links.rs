//! Matching what each task uses to the task that provides it.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use plankit_markdown::{Document, Kind, Line, Note, Zone, inline};

use super::fields::{self, Fields, Role};
use super::files::Mentioned;
use super::names::{self, Firmness};
use super::references::{self, Known};
use super::{interfaces, members, remarks, routes};
use crate::read::Entry;
use crate::{Link, LinkKind, Plan, path};

/// A name that more tasks than this define is local to each.
const MOST_PROVIDERS: usize = 4;

/// A task, and how firmly it provides a name.
type Provider = (usize, Firmness);

/// For each kind of name, the tasks that provide each one, in plan order.
#[derive(Default)]
struct Providers<'a>([HashMap<Cow<'a, str>, Vec<Provider>>; 7]);

impl<'a> Providers<'a> {
    fn add(
        &mut self,
        kind: LinkKind,
        name: impl Into<Cow<'a, str>>,
        task: usize,
        firmness: Firmness,
    ) {
        let tasks = self.0[kind as usize].entry(name.into()).or_default();
        match tasks.last_mut() {
            Some((last, known)) if *last == task => *known = firmness.max(*known),
            _ => tasks.push((task, firmness)),
        }
    }

    /// The tasks that `user` must wait for: the first and the latest to provide `name` before it, or else the one
    /// that firmly provides it later.
    fn of(&self, kind: LinkKind, name: &str, user: usize) -> [Option<Provider>; 2] {
        let Some(all) = self.0[kind as usize].get(name) else {
            return [None; 2];
        };
        let (earlier, later) = all.split_at(all.partition_point(|&(task, _)| task < user));
        match (earlier, later) {
            _ if all.len() > MOST_PROVIDERS && kind != LinkKind::Interface => [None; 2],
            (_, [(task, Firmness::Firm), ..]) if *task == user && kind != LinkKind::Interface => {
                [None; 2]
            }
            ([], [(task, _), ..]) if *task == user => [None; 2],
            ([], later) => [
                later
                    .iter()
                    .copied()
                    .find(|(_, firmness)| *firmness > Firmness::Loose),
                None,
            ],
            (earlier, _) => [earlier.first().copied(), earlier.last().copied()],
        }
    }

    fn knows(&self, kind: LinkKind, name: &str) -> bool {
        self.0[kind as usize].contains_key(name)
    }

    fn has(&self, kind: LinkKind) -> bool {
        !self.0[kind as usize].is_empty()
    }
}

/// Sets each task's `links`.
pub(super) fn read(
    doc: &Document,
    entries: &[Entry],
    fields: &[Fields],
    mentioned: &[Mentioned],
    known: &Known,
    plan: &mut Plan,
    warnings: &mut Vec<Note>,
) -> Result<(), Note> {
    let mut providers = Providers::default();
    for (task, entry) in entries.iter().enumerate().filter(|_| entries.len() > 1) {
        provided_by_files(&mut providers, plan, task);
        provided_by_interfaces(&mut providers, &fields[task], task);
        // A spec that lists a route, or a test that mocks a function, does not provide it.
        let files = &plan.tasks[task].files;
        if files.is_empty() || files.iter().any(|file| !names::only_describes(file)) {
            provided_by_text(&mut providers, entry.lines(doc), &fields[task], task);
        }
    }
    let (mut total, orders) = (0, remarks::read(doc, entries, known));
    for (task, entry) in entries.iter().enumerate() {
        let mut user = User {
            task,
            plan,
            providers: &providers,
            links: Vec::new(),
            linked: HashMap::new(),
        };
        // A consumes line is authoritative, even one that says "nothing".
        if fields[task].with(Role::Consumes).next().is_some() {
            user.consume(&fields[task], known, warnings);
        } else {
            user.use_files(&mentioned[task]);
            entry.lines(doc).iter().for_each(|line| user.use_line(line));
        }
        for order in &orders[task] {
            user.link(
                (order.earlier, Firmness::Stated),
                LinkKind::Order,
                "",
                order.line,
            );
        }
        total += user.links.len();
        references::check_total(total)?;
        plan.tasks[task].links = user.links;
        if fields[task]
            .with(Role::Consumes)
            .any(|value| interfaces::is_everything(value.text))
        {
            plan.tasks[task].barrier = Some("it consumes everything before it".to_owned());
        }
    }
    Ok(())
}

fn provided_by_files(providers: &mut Providers, plan: &Plan, task: usize) {
    for file in plan.tasks[task]
        .creates
        .iter()
        .filter(|file| !file.ends_with('/'))
    {
        let is_telling =
            |ending: &&str| ending.contains('/') || !names::is_common(path::stem(ending));
        for name in path::endings(file).filter(is_telling).chain([&**file]) {
            providers.add(LinkKind::File, name.to_owned(), task, Firmness::Firm);
        }
        routes::of_file(file)
            .into_iter()
            .for_each(|route| providers.add(LinkKind::Endpoint, route, task, Firmness::Firm));
        for module in names::modules(file) {
            providers.add(LinkKind::Module, module.to_owned(), task, Firmness::Firm);
            if names::is_compound(module) {
                providers.add(LinkKind::Symbol, module.to_owned(), task, Firmness::Firm);
            }
        }
    }
}

fn provided_by_interfaces(providers: &mut Providers, fields: &Fields, task: usize) {
    for name in fields
        .with(Role::Introduces)
        .flat_map(|value| interfaces::named(value.text))
    {
        if name.starts_with('/') {
            providers.add(LinkKind::Endpoint, name.clone(), task, Firmness::Firm);
        } else if name.len() >= 3 && !names::is_common(&name) {
            providers.add(LinkKind::Symbol, name.clone(), task, Firmness::Firm);
        }
        providers.add(LinkKind::Interface, name, task, Firmness::Firm);
    }
}

fn provided_by_text<'a>(
    providers: &mut Providers<'a>,
    lines: &[Line<'a>],
    fields: &Fields,
    task: usize,
) {
    let (mut margin, mut members) = (0, members::Members::default());
    for line in lines.iter().filter(|line| line.kind != Kind::Blank) {
        let text = line.text();
        match line.zone {
            Zone::Code if text.starts_with("```") || text.starts_with("~~~") => {
                (margin, members) = (line.indent, members::Members::default())
            }
            Zone::Code => {
                if let Some((name, firmness)) =
                    names::defined_in_code(text, line.indent.saturating_sub(margin))
                {
                    providers.add(LinkKind::Symbol, name, task, firmness);
                    // Generated clients spell a model or a call with a small letter.
                    if names::is_compound(name)
                        && (text.starts_with("model ") || text.starts_with("rpc "))
                    {
                        providers.add(
                            LinkKind::Symbol,
                            name[..1].to_lowercase() + &name[1..],
                            task,
                            Firmness::Loose,
                        );
                    }
                }
                members
                    .of(text)
                    .for_each(|name| providers.add(LinkKind::Symbol, name, task, Firmness::Loose));
                if let Some(name) = members::defined_hyphenated(text) {
                    providers.add(LinkKind::Selector, name, task, Firmness::Loose);
                }
                if let Some(route) = routes::registers_route(text)
                    .then(|| routes::endpoints(text).next())
                    .flatten()
                {
                    providers.add(LinkKind::Endpoint, route, task, Firmness::Firm);
                }
            }
            Zone::Prose if text.contains(['`', '/']) && !fields.holds(line.number) => {
                for (kind, name) in names::defined_in_prose(text) {
                    providers.add(kind, name, task, Firmness::Stated);
                }
            }
            _ => {}
        }
    }
}

/// One task, while its links are gathered. It gets one link to each provider.
struct User<'p> {
    task: usize,
    plan: &'p Plan,
    providers: &'p Providers<'p>,
    links: Vec<Link>,
    /// From each provider to its place in `links`.
    linked: HashMap<usize, usize>,
}

impl User<'_> {
    fn link(&mut self, (provider, firmness): Provider, kind: LinkKind, name: &str, line: usize) {
        let loose = firmness == Firmness::Loose && kind != LinkKind::Interface;
        let link = || Link {
            task: self.plan.key(provider).to_owned(),
            kind,
            name: name.to_owned(),
            line,
            loose,
        };
        match self.linked.get(&provider) {
            Some(&at) if self.links[at].loose && !loose => self.links[at] = link(),
            None if provider != self.task => {
                self.linked.insert(provider, self.links.len());
                self.links.push(link());
            }
            _ => {}
        }
    }

    fn uses(&mut self, kind: LinkKind, name: &str, line: usize) {
        for provider in self
            .providers
            .of(kind, name, self.task)
            .into_iter()
            .flatten()
        {
            self.link(provider, kind, name, line);
        }
    }

    fn consume(&mut self, fields: &Fields, known: &Known, warnings: &mut Vec<Note>) {
        use LinkKind::{Endpoint, File, Interface, Module, Symbol};
        for value in fields
            .with(Role::Consumes)
            .filter(|value| !fields::is_nothing(value.text))
        {
            let mut matched = false;
            for name in interfaces::named(value.text) {
                let mut found = [Interface, Symbol, Endpoint, File, Module]
                    .into_iter()
                    .map(|kind| self.providers.of(kind, &name, self.task));
                for provider in found
                    .find(|found| found[0].is_some())
                    .into_iter()
                    .flatten()
                    .flatten()
                {
                    self.link(provider, Interface, &name, value.line);
                    matched = true;
                }
            }
            for id in known.named(value.text) {
                match self.plan.named(&id).first() {
                    Some(&provider) => self.link(
                        (provider, Firmness::Firm),
                        Interface,
                        &format!("task {id}"),
                        value.line,
                    ),
                    None => warnings.push(Note::at(
                        value.line,
                        format!("there is no task {id} to consume from; correct the id"),
                    )),
                }
                matched = true;
            }
            let is_outside = || {
                inline::Wording::of(value.text)
                    .find(&["existing", "current*"])
                    .is_some()
            };
            if !matched
                && !value.text.starts_with('<')
                && !is_outside()
                && !interfaces::is_everything(value.text)
            {
                let message = format!(
                    "no task introduces what task {} consumes here; check the name, or call it existing",
                    self.plan.key(self.task)
                );
                warnings.push(Note::at(value.line, message));
            }
        }
    }

    fn use_files(&mut self, mentioned: &Mentioned) {
        for (file, line) in mentioned {
            self.uses(LinkKind::File, file.trim_start_matches("../"), *line);
        }
        let task = &self.plan.tasks[self.task];
        for module in task
            .files
            .iter()
            .filter_map(|file| names::tested_module(file))
        {
            self.uses(LinkKind::Module, module, task.line);
        }
    }

    fn use_line(&mut self, line: &Line) {
        let is_code = match line.zone {
            Zone::Code => true,
            Zone::Prose => false,
            _ => return,
        };
        let (text, number) = (line.text(), line.number);
        if is_code && self.providers.has(LinkKind::Module) {
            names::imported(text)
                .into_iter()
                .for_each(|module| self.uses(LinkKind::Module, module, number));
        }
        if is_code && self.providers.has(LinkKind::File) {
            let files = path::dotted_words(text).map(|word| {
                word.trim_start_matches("../")
                    .trim_start_matches("./")
                    .trim_end_matches('.')
            });
            // Where a file is installed is not where it is written.
            files.for_each(|file| {
                self.uses(
                    LinkKind::File,
                    if file.starts_with('/') {
                        path::name(file)
                    } else {
                        file
                    },
                    number,
                )
            });
        }
        if self.providers.has(LinkKind::Endpoint) {
            for route in routes::endpoints(text) {
                let served = routes::with_prefixes(&route)
                    .find(|route| self.providers.knows(LinkKind::Endpoint, route));
                served
                    .into_iter()
                    .for_each(|route| self.uses(LinkKind::Endpoint, route, number));
            }
        }
        if self.providers.has(LinkKind::Selector) {
            members::hyphenated(text).for_each(|name| self.uses(LinkKind::Selector, name, number));
        }
        for piece in inline::pieces(text).take_while(|_| self.providers.has(LinkKind::Symbol)) {
            // Outside code, `Basket` may be only a word.
            let is_name = |name: &&str| {
                name.len() >= 3 && (is_code || piece.is_code || names::is_compound(name))
            };
            names::identifiers(piece.text)
                .filter(is_name)
                .for_each(|name| self.uses(LinkKind::Symbol, name, number));
        }
    }
}
