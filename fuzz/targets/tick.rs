//! A tick is refused, or it sets its task alone, keeps the lines, and changes nothing when repeated.
#![no_main]

use plankit_plan::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(before) = Source::read(text, None) else {
        return;
    };
    let task = text.len() % before.plan.tasks.len();
    let done = !before.plan.tasks[task].done;
    let Ok(edited) = before.set_done(&[task], done) else {
        return;
    };
    assert_eq!(edited.lines().count(), text.lines().count());
    let after = Source::read(&edited, None).unwrap();
    let expected = before
        .plan
        .tasks
        .iter()
        .enumerate()
        .map(|(at, old)| (&old.id, old.done != (at == task)));
    assert!(
        after
            .plan
            .tasks
            .iter()
            .map(|new| (&new.id, new.done))
            .eq(expected)
    );
    assert_eq!(after.set_done(&[task], done).as_ref(), Ok(&edited));
});
