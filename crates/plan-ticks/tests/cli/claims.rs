use plankit_tests::json;

use crate::plan;

const FENCE: &str =
    "- [x] T1 Dig the holes\n- [ ] T2 Set the posts\n- [ ] T3 Hang the rails (depends on T2)\n";

#[test]
fn the_status_shows_who_held_what_when_a_worker_died() {
    let project = plan(FENCE);
    project
        .run("plan-ticks claim plan.md --owner left --get id")
        .prints("T2");
    let status = project.run("plan-ticks plan.md");
    status.gives(json!({"done": 1, "claims": [{"id": "T2", "owner": "left"}], "ready": [], "blocked": ["T3"]}));
    assert!(status.json()["claims"][0]["age_seconds"].is_u64());
    project
        .run("plan-ticks plan.md --format md")
        .says("In flight:\n- T2: Set the posts (left, ");
    project
        .run("plan-ticks claim plan.md --owner right")
        .exits(1)
        .gives(json!({"id": null, "reason": "wait"}));
}

#[test]
fn a_stale_record_never_reopens_a_ticked_task() {
    let claims = json!({"version": 1, "claims": [{"id": "T1", "owner": "old", "since": 1, "expires": 99999999999u64}]});
    let project = plan(FENCE).and("plan.md.claims", claims.to_string());
    project
        .run("plan-ticks plan.md")
        .gives(json!({"pending": ["T2", "T3"], "claims": []}));
}

#[test]
fn a_claim_ends_at_the_tick_on_release_or_when_it_expires() {
    let expired =
        json!({"version": 1, "claims": [{"id": "T2", "owner": "old", "since": 1, "expires": 2}]});
    let project = plan(FENCE).and("plan.md.claims", expired.to_string());
    project
        .run("plan-ticks claim plan.md --owner a --get id")
        .prints("T2");
    project
        .run("plan-ticks release plan.md T2 --owner b")
        .exits(1)
        .warns("claimed by a");
    project
        .run("plan-ticks release plan.md T2 --get released")
        .prints("T2");
    project
        .run("plan-ticks claim plan.md --owner b T2 && plan-ticks tick plan.md T2 T3")
        .succeeds();
    assert_eq!(project.list("."), ["plan.md"]);
    project
        .run("plan-ticks claim plan.md --owner b")
        .exits(1)
        .gives(json!({"reason": "finished"}));
}

#[test]
fn a_claim_waits_for_a_shared_file() {
    let project = plan(
        "- [ ] T1 [P] Edit src/a.rs\n- [ ] T2 [P] Edit src/a.rs\n- [ ] T3 [P] Edit src/b.rs\n",
    );
    project
        .run("for w in a b; do plan-ticks claim plan.md --owner $w --get id; done")
        .prints("T1\nT3");
}

#[test]
fn a_stuck_plan_is_not_a_finished_one() {
    let project = plan("- [ ] T1 A (depends on T2)\n- [ ] T2 B (depends on T1)\n");
    project
        .run("plan-ticks claim plan.md --owner a")
        .refuses("the cycle T1 -> T2 -> T1");
    project
        .run("plan-ticks plan.md")
        .gives(json!({"ready": [], "complete": false}))
        .warns("the cycle");
}

#[test]
fn a_damaged_claims_file_stops_a_claim_and_is_kept() {
    let project = plan(FENCE).and("plan.md.claims", "{");
    project
        .run("plan-ticks claim plan.md --owner a")
        .refuses("plan.md.claims:1:");
    project.run("plan-ticks tick plan.md T2").succeeds();
    assert_eq!(project.read("plan.md.claims"), "{");
}
