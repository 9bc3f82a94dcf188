//! Session ids, and handing a plan from one session to the next.

use plankit_tests::Project;

#[test]
fn the_id_is_the_variable_then_the_newest_transcript_then_a_fallback() {
    let (folder, uuid) = (
        ".claude/projects/-w-my-app",
        "0b1c2d3e-0000-4000-8000-0123456789ab",
    );
    let ask = "checkpoint session-id --phase thorough-plan --project-path /w/my_app";
    let project = Project::empty();
    project
        .run(&format!("{ask} --print-hash"))
        .prints("-w-my-app");
    project
        .run(&format!("{ask} | tr 0-9 N"))
        .says("unknown-thorough_plan-NNNNNNNNTNNNNNNZ");
    for (name, age) in [("old", 30), ("new", 20), ("old 2", 10)] {
        project.write(&format!("{folder}/{name}.jsonl"), "");
        project.age(&format!("{folder}/{name}.jsonl"), age);
    }
    project
        .run(&format!("CLAUDE_CODE_SESSION_ID=junk {ask}"))
        .prints("new");
    project
        .run(&format!("CLAUDE_CODE_SESSION_ID={uuid} {ask}"))
        .prints(uuid);
}

#[test]
fn a_handoff_points_to_the_plan_and_its_baseline_catches_a_divergence() {
    let project = Project::with("plan.md", "- [x] 1.1 Pour\n- [ ] 1.2 Frame\n");
    let note = project
        .run("checkpoint handoff plan.md --verify 'touch ran' --expect '0 failed' | tee note.md");
    note.says("plan-ticks 'plan.md'").omits("Pour");
    project
        .run("echo '12 passed, 0 failed' | checkpoint baseline note.md")
        .succeeds();
    project
        .run("echo '2 passed, 10 failed' | checkpoint baseline note.md")
        .exits(1)
        .warns("lacks \"0 failed\"");
    project
        .run("echo ok | checkpoint baseline plan.md")
        .refuses("Expected output");
    assert!(!project.has("ran"));
}
