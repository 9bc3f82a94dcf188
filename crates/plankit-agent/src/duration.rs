//! Lengths of time, as people type them.

const UNITS: [(char, u64); 4] = [('d', 86_400), ('h', 3600), ('m', 60), ('s', 1)];

/// The seconds in `90`, `30s`, `15m`, `2h`, `1d` or `1h30m`.
pub fn parse_duration(text: &str) -> Result<u64, &'static str> {
    seconds(&text.trim().to_ascii_lowercase())
        .filter(|&seconds| seconds > 0)
        .ok_or("give a time such as 90, 15m or 2h")
}

fn seconds(text: &str) -> Option<u64> {
    if let Some(seconds) = number(text) {
        return Some(seconds);
    }
    let mut rest = text;
    let mut total = 0;
    for (letter, unit) in UNITS {
        if let Some((count, after)) = rest.split_once(letter) {
            total += number(count)? * unit;
            rest = after;
        }
    }
    rest.is_empty().then_some(total)
}

fn number(text: &str) -> Option<u64> {
    text.trim().parse::<u32>().ok().map(u64::from)
}

#[cfg(test)]
mod tests {
    use super::parse_duration;

    #[test]
    fn units_add_up() {
        let times = [
            ("90", 90),
            ("30s", 30),
            ("15m", 900),
            ("2H", 7200),
            ("1d", 86_400),
            ("1h30m", 5400),
            (" 1h 30m ", 5400),
        ];
        for (text, seconds) in times {
            assert_eq!(parse_duration(text), Ok(seconds), "{text}");
        }
    }

    #[test]
    fn what_could_mean_two_things_is_refused() {
        for text in [
            "",
            "0",
            "0m",
            "m",
            "-5",
            "1.5h",
            "1h30",
            "30m1h",
            "5ms",
            "99999999999d",
        ] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
