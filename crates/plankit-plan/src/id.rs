//! Task ids: `7`, `7b`, `A1`, `1.1.4`, `T013.1`, `T-06.5`.

/// An id taken apart, so that ids can be put in order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id {
    /// The letters before the number, in upper case.
    pub prefix: String,
    /// The numbers between dots, then the place of a final letter in the alphabet.
    pub parts: Vec<u32>,
    lettered: bool,
}

/// The id that `text` starts with, and the rest.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(&u8) -> bool| {
        from + bytes[from..]
            .iter()
            .take(10)
            .take_while(|b| test(b))
            .count()
    };
    let letters = run(0, u8::is_ascii_alphabetic);
    let digits = letters + usize::from(letters > 0 && bytes.get(letters) == Some(&b'-'));
    let mut end = run(digits, u8::is_ascii_digit);
    if letters > 3 || end == digits {
        return None;
    }
    while end < 40
        && bytes.get(end) == Some(&b'.')
        && bytes.get(end + 1).is_some_and(u8::is_ascii_digit)
    {
        end = run(end + 1, u8::is_ascii_digit);
    }
    // A final letter may stand after a dot or a hyphen: `2.a`, `T012-B`.
    let letter = end + usize::from(matches!(bytes.get(end), Some(b'.' | b'-')));
    let goes_on = |at: usize| {
        bytes
            .get(at)
            .is_some_and(|&b| b.is_ascii_alphanumeric() || b == b'%')
    };
    if bytes.get(letter).is_some_and(u8::is_ascii_alphabetic) {
        let last = run(letter + 1, u8::is_ascii_digit);
        if !goes_on(last)
            && (letter == end || (last == letter + 1 && bytes.get(last) != Some(&b'-')))
        {
            end = last;
        }
    }
    (!goes_on(end)).then(|| text.split_at(end))
}

impl Id {
    pub fn parse(id: &str) -> Self {
        let number = id.trim_start_matches(|c: char| !c.is_ascii_digit());
        let mut parts: Vec<u32> = number
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|n| n.parse().ok())
            .collect();
        let letter = number.bytes().find(u8::is_ascii_alphabetic);
        parts.extend(letter.map(|letter| u32::from(letter.to_ascii_lowercase() - b'a') + 1));
        let prefix = id[..id.len() - number.len()]
            .trim_end_matches('-')
            .to_ascii_uppercase();
        Self {
            prefix,
            parts,
            lettered: letter.is_some(),
        }
    }

    /// Whether this could be the very next id after `previous`, or the first of a plan.
    pub fn follows(&self, previous: Option<&Self>) -> bool {
        let opens = |parts: &[u32]| parts.iter().all(|&part| part <= 1);
        let Some(previous) = previous.filter(|previous| previous.prefix == self.prefix) else {
            return opens(&self.parts)
                && previous.is_none_or(|previous| previous.prefix < self.prefix);
        };
        let shared = self
            .parts
            .iter()
            .zip(&previous.parts)
            .take_while(|(a, b)| a == b)
            .count();
        match (self.parts.get(shared), previous.parts.get(shared)) {
            (Some(&mine), Some(&theirs)) => {
                mine.checked_sub(theirs) == Some(1) && opens(&self.parts[shared + 1..])
            }
            (Some(_), None) => self.lettered || opens(&self.parts[shared..]),
            (None, _) => false,
        }
    }

    /// Whether this is numbered under `parent`, as `2.1` and `2a` are under `2`.
    pub fn extends(&self, parent: &Self) -> bool {
        self.prefix == parent.prefix
            && self.parts.len() > parent.parts.len()
            && self.parts.starts_with(&parent.parts)
    }

    pub fn is_lettered(&self) -> bool {
        self.lettered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_ends_where_its_title_begins() {
        let ids = [
            ("7B: x", "7B"),
            ("T013.1 x", "T013.1"),
            ("1.1.4.1 x", "1.1.4.1"),
            ("2. x", "2"),
            ("T1-T3", "T1"),
        ];
        for (text, id) in ids {
            assert_eq!(split(text).map(|(id, _)| id), Some(id));
        }
        for text in ["100% done", "3rd try", "Task", "html5"] {
            assert_eq!(split(text), None, "{text}");
        }
    }

    #[test]
    fn succession_allows_children_and_new_groups() {
        let follows = |id, previous| Id::parse(id).follows(Some(&Id::parse(previous)));
        assert!(
            follows("1.10", "1.9")
                && follows("2.1", "1.9")
                && follows("2b", "2")
                && follows("B1", "A4")
        );
        assert!(!follows("2", "4") && !follows("9", "1") && !follows("3", "3"));
    }
}
