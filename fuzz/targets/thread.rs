//! Any thread gets a decision, and its final comment reads back as done.
#![no_main]

use plankit_review::panel::{Comment, Handoff, Panel, Step, Thread};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut thread) = Thread::from_markdown(text) else {
        return;
    };
    Handoff::check(
        &thread,
        &[],
        &["crates/tx/".to_owned()],
        "crate:",
        &mut Vec::new(),
    );
    let panel = Panel::of(&thread, &[], text.len().is_multiple_of(2));
    panel.instruction();
    if let (Step::Converge | Step::ForceConverge, Some(body)) =
        (panel.step, panel.comment(&panel.follow_ups(&[])))
    {
        thread.comments.push(Comment {
            body,
            ..Comment::default()
        });
        assert_eq!(Panel::of(&thread, &[], false).step, Step::Done);
    }
});
