//! The planning loop, from the wrapper and from the skill.

use plankit_tests::repository;

use crate::model::{Step, say, shell, write};
use crate::stage::Stage;

const PLAN: &str =
    "# Mail\n\n## Tasks\n\n1. ⏳ T-01: Retry in src/mail.rs\n   - Acceptance: its test passes.\n";

fn do_the_phase(prompt: &str) -> Vec<Step> {
    let file = prompt
        .lines()
        .find_map(|line| line.strip_prefix("- Write: "))
        .unwrap();
    match file.rsplit('/').next().unwrap() {
        "critic-response-1.md" => vec![
            write(
                file,
                "## Major\n- **[MAJ-1] No limit**\n\n## Verdict: REVISE\n",
            ),
            say("Written."),
        ],
        "critic-response-2.md" => vec![say("## Verdict: PASS")],
        _ if prompt.contains("# Reviser") => vec![
            write(file, &format!("{PLAN}   - Three tries at most.\n")),
            say("Revised."),
        ],
        _ => vec![write(file, PLAN), say("Planned.")],
    }
}

#[test]
#[ignore = "run by make test-agents"]
fn claude_plans_and_codex_critiques_from_a_subfolder() {
    let stage = Stage::by_prompt(do_the_phase)
        .and("plankit.toml", "[roles.critic]\nagent = \"codex\"\n")
        .and(".workflow_artifacts/.keep", "")
        .and("src/mail.rs", "");
    stage
        .run("cd src && thorough-plan.sh 'medium: retry mail' --agent claude")
        .succeeds()
        .says("Round 2 complete — critic passed");
    let mut models: Vec<String> = stage
        .model
        .requests()
        .into_iter()
        .map(|request| request.model)
        .collect();
    models.dedup();
    let wanted = ["opus", "gpt", "sonnet", "gpt"];
    assert_eq!(models.len(), wanted.len(), "{models:?}");
    assert!(
        models
            .iter()
            .zip(wanted)
            .all(|(model, word)| model.contains(word)),
        "{models:?}"
    );
    stage
        .run("cat .workflow_artifacts/retry-mail/cost-ledger.md")
        .says(&format!("| plan | {} |", models[0]))
        .says(&format!("| revise | {} |", models[2]))
        .says("| critic | unknown |");
}

#[test]
#[ignore = "run by make test-agents"]
fn headless_claude_is_denied_none_of_the_skills_commands() {
    let begin = shell("checkpoint begin --task mail --format json");
    let stage = Stage::new([
        shell("checkpoint start 'small: mail' --format md"),
        begin.clone(),
        write(".workflow_artifacts/mail/current-plan.md", PLAN),
        shell("checkpoint finish --task mail --outcome done --format md"),
        begin,
        say("The plan is final."),
    ]);
    let plugin = repository().display();
    let call = format!(
        "claude -p '/plankit:thorough-plan small: mail' --plugin-dir '{plugin}' --permission-mode acceptEdits --output-format json </dev/null"
    );
    assert_eq!(
        stage.run(&call).json()["permission_denials"],
        plankit_tests::json!([])
    );
    assert!(stage.model.last_request().prompt.contains("You coordinate"));
    stage
        .run("cat .workflow_artifacts/mail/current-plan.md")
        .says("## Convergence Summary");
}

#[test]
#[ignore = "run by make test-agents"]
fn the_session_of_a_long_or_unusual_folder_is_found() {
    let stage = Stage::new([say("Hello.")]);
    for folder in ["bee 🐝 hive".to_owned(), "long/".repeat(50)] {
        let enter = format!(
            "mkdir -p '{folder}' && cd '{folder}' && export CLAUDE_CONFIG_DIR=$HOME/elsewhere"
        );
        let result = stage
            .run(&format!(
                "{enter} && claude -p Hello --output-format json </dev/null"
            ))
            .json();
        stage
            .run(&format!("{enter} && checkpoint session-id"))
            .prints(result["session_id"].as_str().unwrap());
    }
}

#[test]
#[ignore = "run by make test-agents"]
fn claude_installs_the_plugin_from_the_repository_as_a_marketplace() {
    let stage = Stage::new([say("Planned.")]);
    // The files that git would hand out, without the build.
    let copy = format!(
        "mkdir $HOME/plankit && cd '{}' && tar -cf - .claude-plugin bin hooks skills Cargo.toml | tar -xf - -C $HOME/plankit",
        repository().display()
    );
    stage.run(&copy).succeeds();
    stage.run("claude plugin validate $HOME/plankit && claude plugin marketplace add $HOME/plankit && claude plugin install plankit@plankit").succeeds();
    stage
        .run("claude -p '/plankit:thorough-plan small: mail' </dev/null")
        .says("Planned.");
    assert!(stage.model.last_request().prompt.contains("You coordinate"));
}
