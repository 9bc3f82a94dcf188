//! A tick is refused, or it sets only its task and perhaps its parents, and changes nothing when
//! repeated.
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
    // A record that has no status yet may gain a line for it.
    assert!(edited.lines().count().abs_diff(text.lines().count()) <= 1);
    let after = Source::read(&edited, None).unwrap();
    assert_eq!(after.plan.tasks.len(), before.plan.tasks.len());
    for (at, (old, new)) in before.plan.tasks.iter().zip(&after.plan.tasks).enumerate() {
        assert_eq!(old.id, new.id);
        if !before.plan.ancestors(task).any(|parent| parent == at) {
            assert_eq!(new.done, old.done != (at == task));
        }
    }
    assert_eq!(after.set_done(&[task], done).as_ref(), Ok(&edited));
});
