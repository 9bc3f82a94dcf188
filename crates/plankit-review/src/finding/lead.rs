//! A finding's first line: its tag and its title.

use plankit_markdown::{Kind, Line, inline};

use crate::severity::Severity;
use crate::tag::{Tag, VAGUE};

pub(super) fn tag<'a>(line: &Line<'a>, text: &'a str) -> Option<Tag<'a>> {
    // A row of counts, such as `| Major | 2 |`, raises nothing; nor does `Major: 2`.
    let has_title = |tag: &Tag| tag.id.is_some() || tag.rest.contains(char::is_alphabetic);
    Tag::leading(text)
        .or_else(|| in_cell(line, text))
        .or_else(|| shouted(line, text))
        .filter(has_title)
}

/// `| 3 | Major | No retry limit |`
fn in_cell<'a>(line: &Line<'a>, text: &'a str) -> Option<Tag<'a>> {
    line.cells()
        .take(3)
        .filter(|_| line.kind == Kind::Row && text == line.content)
        .find_map(|cell| {
            let severity = Severity::of_section(cell)?;
            let rest = &text[inline::offset(text, cell) + cell.len()..];
            // A table of risks rates them high and low too.
            let is_plain = !inline::words(cell).any(|word| inline::is_one_of(word, VAGUE));
            Some(Tag {
                id: None,
                severity: Some(severity),
                is_plain,
                rest,
            })
        })
}

/// `- MAJOR no retry limit`, but not `- MAJOR issues are gone`.
fn shouted<'a>(line: &Line, text: &'a str) -> Option<Tag<'a>> {
    let (word, rest) = text
        .split_once(char::is_whitespace)
        .filter(|(word, _)| matches!(*word, "CRITICAL" | "MAJOR" | "MINOR"))?;
    let is_title =
        Severity::of_section(&format!("{word} {}", inline::words(rest).next()?)).is_none();
    (line.is_item() && is_title).then(|| Tag {
        id: None,
        severity: Severity::of_word(word),
        is_plain: true,
        rest,
    })
}

/// Whether a tag heads its line as a finding's does, and is not the subject of a sentence: "MAJ-1 is fixed".
pub(super) fn is_set_out(line: &Line, tag: Tag) -> bool {
    let rest = tag.rest.trim_start_matches(['*', '`', '_']).trim_start();
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let is_count = tag.id.is_none()
        && rest.len() < 60
        && inline::words(rest).next().is_some_and(is_number)
        && inline::words(rest.split('(').next().unwrap_or(rest))
            .all(|word| is_number(word) || Severity::of_section(word).is_some());
    let goes_on = rest.starts_with(|c: char| c.is_lowercase() || "/,&".contains(c));
    let is_bracketed = line.content.contains('[') && tag.rest.starts_with(']');
    is_bracketed || (!is_count && (!goes_on || shouted(line, line.text()).is_some()))
}

/// The remark in brackets that follows a tag, as in `MAJ-1 (resolved)`, and the rest of the line.
pub(super) fn after_tag<'a>(text: &'a str, tag: Option<Tag<'a>>) -> (&'a str, &'a str) {
    let rest = tag
        .map_or(text, |tag| tag.rest)
        .trim_start_matches([']', ')', '`', '.']);
    let remark = rest
        .trim_start()
        .strip_prefix('(')
        .and_then(|inside| inside.split_once(')'));
    remark
        .filter(|_| tag.is_some())
        .map_or(("", rest), |(remark, after)| {
            (remark, after.trim_start_matches(']'))
        })
}

/// The severity that closes a line: `(critical)`, `(Major, new)`, `[severity: major]` or `— **major**`.
pub(super) fn closing_severity(text: &str) -> Option<Severity> {
    closing_word(text).and_then(Severity::of_word)
}

/// Whether a heading or a bold line closes with a word that can only be a severity.
pub(super) fn closes_plainly(line: &Line) -> bool {
    let lead = if line.heading().is_some() {
        Some(line.content)
    } else {
        inline::bold_lead(line.text()).map(|(bold, _)| bold)
    };
    lead.and_then(closing_word)
        .is_some_and(|word| Severity::of_word(word).is_some() && !inline::is_one_of(word, VAGUE))
}

fn closing_word(text: &str) -> Option<&str> {
    let (_, clause) = text.rsplit_once(['(', '[', '—', '–'])?;
    let first = clause
        .split(',')
        .next()
        .filter(|_| clause.trim_end_matches('*').ends_with([')', ']']))
        .unwrap_or(clause);
    let mut words = inline::words(first).filter(|word| !word.eq_ignore_ascii_case("severity"));
    words.next().filter(|_| words.next().is_none())
}

/// The title in `rest`, which ends `text`: the part in bold if there is one, or a row's first cell of several words.
pub(super) fn title(line: &Line, text: &str, rest: &str, has_id: bool) -> String {
    let title = if line.kind == Kind::Row {
        let is_title = |cell: &String| {
            cell.contains(char::is_alphabetic) && Severity::of_section(cell).is_none()
        };
        let mut cells = if has_id { rest } else { text }
            .split('|')
            .map(inline::title)
            .filter(is_title);
        cells
            .clone()
            .find(|cell| cell.contains(' '))
            .or(cells.next())
            .unwrap_or_default()
    } else {
        let bold = match inline::bold_lead(text) {
            Some((_, after)) => text.get(text.len() - rest.len()..text.len() - after.len()),
            None => {
                inline::bold_lead(rest.trim_start_matches([':', ' ', '-'])).map(|(bold, _)| bold)
            }
        };
        inline::title(
            bold.filter(|bold| bold.contains(char::is_alphanumeric))
                .unwrap_or(rest),
        )
    };
    inline::shorten(&title, 300)
}
