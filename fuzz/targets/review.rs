//! Any text is read or refused, and a review with a blocking finding never converges.
#![no_main]

use plankit_review::{Decision, Judgement, Limits, Profile, Review, Summary};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(review) = Review::read(text) else {
        return;
    };
    let limits = Limits {
        round: 2,
        cap: 5,
        bail_plan: Some(text),
    };
    let judgement = Judgement::of(&review, Some(&review), Profile::Large, limits);
    let is_clear = review.blockers().next().is_none() && review.doubts().next().is_none();
    assert!(judgement.decision != Decision::Converged || is_clear);
    Summary::of(Profile::Large, 1, &[review], None).written_into(text);
});
