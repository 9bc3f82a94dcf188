//! The wrappers that replace the Python helpers, and the script that switches to them.

use plankit_tests::samples::{PLAN, revise};
use plankit_tests::{Project, repository};

#[test]
fn path_resolve_does_not_walk_up() {
    let project = Project::with(".workflow_artifacts/x", "").and("sub/x", "");
    project
        .run("cd sub && path_resolve.sh --task t --stage 2")
        .succeeds()
        .says("/sub/.workflow_artifacts/t/stage-2\n");
    project
        .run("cd sub && path_resolve.sh --print-project-root")
        .prints(project.root.to_str().unwrap());
}

#[test]
fn the_classifier_prints_its_verdict_line_and_fails_on_an_empty_review() {
    let project = Project::with("review.md", revise(&["A gap"])).and("empty.md", "");
    project
        .run("classify_critic_issues.sh --critic-response review.md")
        .succeeds()
        .says("CONTINUE-LOOP\n{")
        .says("MAJ-1");
    project
        .run("classify_critic_issues.sh --critic-response empty.md")
        .exits(1)
        .omits("CONTINUE");
    project.run("classify_critic_issues.sh").exits(2);
}

#[test]
fn the_checkpoint_and_session_wrappers_fail_open() {
    let (project, save) = (
        Project::empty(),
        "thorough_plan_checkpoint.sh --project-root . --task t --sid s --round 1",
    );
    project
        .run(&format!("{save} --phase plan"))
        .prints(".workflow_artifacts/memory/checkpoints/thorough-plan-progress-s.md");
    project
        .run(&format!("{save} --phase nap"))
        .prints("")
        .warns("no checkpoint was saved");
    project
        .run("get_session_uuid.sh --nonsense")
        .succeeds()
        .says("unknown-unknown-");
}

#[test]
fn an_indented_pending_task_is_not_all_done() {
    let status =
        |plan: &str| Project::with("plan.md", plan).run("plan_tasks.sh status --plan plan.md");
    status("## Tasks\n1. ✓ T-01: A\n").prints("ALLDONE|1");
    status("## Tasks\n1. ✓ T-01: A\n    2. ⏳ T-02: B\n")
        .exits(1)
        .says("PENDING|1|T-02\n");
    status("# Notes\n")
        .exits(2)
        .says("UNKNOWN|no Tasks section\n");
}

#[test]
fn a_wrapper_finds_the_tools_through_a_symlink_and_a_path_with_spaces() {
    let project = Project::with("plan.md", PLAN).env("FROM", repository().to_str().unwrap());
    let install = r#"mkdir 'my bin' && cp "$FROM"/bin/* 'my bin' && ln -s "$PLANKIT_BIN/plan-ticks" 'my bin' && ln -s 'my bin/plan_tasks.sh' link"#;
    project.run(install).succeeds();
    project
        .run("env -i PATH=/usr/bin:/bin sh link status --plan plan.md")
        .says("PENDING|1|T-01");
}

#[test]
fn switching_rewrites_five_calls_and_undo_restores_the_bytes() {
    let skill = "Run `python3 /h/.claude/scripts/path_resolve.py --task x`\r\npython3 /h/.claude/scripts/other.py\n\
                 $(python3 \"$HOME/.claude/scripts/get_session_uuid.py\" --phase p)";
    let (path, helper) = (
        ".claude/skills/plan/SKILL.md",
        ".claude/scripts/path_resolve.py",
    );
    let project = Project::with(path, skill).and(helper, "kept");
    project
        .run("switch-quoin.sh --dry-run")
        .succeeds()
        .says("1 file(s) would be switched");
    assert_eq!(project.read(path), skill);
    project
        .run("switch-quoin.sh && switch-quoin.sh")
        .prints("1 file(s) switched.\n0 file(s) switched.");
    project
        .run(&format!("cat {path}"))
        .says("/path_resolve.sh --task x`\r\npython3 /h")
        .says("/get_session_uuid.sh --phase p)");
    project.run("switch-quoin.sh --undo").succeeds();
    assert_eq!([project.read(path), project.read(helper)], [skill, "kept"]);
    project
        .run(&format!(
            "switch-quoin.sh && echo mine >> {path} && switch-quoin.sh --undo"
        ))
        .exits(1)
        .warns("left alone");
}

#[test]
fn switching_takes_a_whole_call_or_names_it() {
    let calls = "/usr/bin/python3 ~/scripts/plan_tasks.py\npython \"$H\"/scripts/plan_tasks.py a\n\
                 python3 ~/scripts/plan_tasks.py.bak\npython3 -u ~/scripts/plan_tasks.py\n";
    let project = Project::with("q/skills/a.md", calls);
    project
        .run("switch-quoin.sh q")
        .succeeds()
        .warns("a.md:3: this call")
        .warns("a.md:4: this call");
    let wrapper = project.run("head -n 1 q/skills/a.md").stdout;
    assert!(!wrapper.contains("python") && !wrapper.starts_with("/usr/bin//"));
    let rest = calls.split_inclusive('\n').skip(2).collect::<String>();
    assert_eq!(
        project.read("q/skills/a.md"),
        format!("{wrapper}{} a\n{rest}", wrapper.trim_end())
    );
}
