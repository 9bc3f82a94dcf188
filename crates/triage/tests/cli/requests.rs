use plankit_tests::{Outcome, Project, json};

fn triage(request: &str) -> Outcome {
    Project::with("request", request).run("triage < request")
}

#[test]
fn a_tag_a_cap_or_a_guess_sets_the_profile() {
    for (request, profile, source, max_rounds) in [
        ("fix a typo in the hive log", "small", "auto", None),
        ("small: fix a typo in the hive log", "small", "tag", None),
        ("medium: export harvests as CSV", "medium", "tag", Some(4)),
        (
            "large: move the hive records to a new store",
            "large",
            "tag",
            Some(5),
        ),
        (
            "max_rounds: 6 write a migration that splits the hives table",
            "large",
            "auto",
            Some(6),
        ),
        (
            "strict: merge the two apiary databases",
            "large",
            "tag",
            Some(5),
        ),
        (
            "strict: max_rounds: 3 relabel the jars",
            "large",
            "tag",
            Some(3),
        ),
        (
            "small: max_rounds: 2 show the queen's age",
            "small",
            "tag",
            None,
        ),
    ] {
        triage(request).omits("max_rounds: ").gives(json!({
            "profile": profile, "source": source, "max_rounds": max_rounds, "needs_confirmation": source == "auto",
            "strict": profile == "large", "critic_loop": profile != "small",
        }));
    }
}

#[test]
fn each_profile_has_its_models_and_gates() {
    let row = |critic: Option<&str>, revise: Option<&str>, gate: &str| {
        json!({
            "models": {"plan": "opus", "critic": critic, "revise": revise},
            "gates": {"plan": "smoke", "post_implement": gate, "pre_merge": "full"},
        })
    };
    triage("small: x").gives(row(None, None, "standard"));
    triage("medium: x").gives(row(Some("opus"), Some("sonnet"), "standard"));
    triage("large: x").gives(row(Some("opus"), Some("opus"), "full"));
}

#[test]
fn only_a_leading_tag_is_a_tag() {
    triage("SMALL:fix it").gives(json!({"profile": "small", "description": "fix it"}));
    triage("max_rounds: 2 large: small: x")
        .gives(json!({"profile": "large", "max_rounds": 2, "description": "small: x"}));
    triage("smaller: icons").gives(json!({"source": "auto"}));
    triage("make it large: bold").gives(json!({"source": "auto"}));
    triage("large: max_rounds: 2").refuses("describes no task");
}

#[test]
fn an_invalid_cap_gives_the_default_and_a_warning() {
    for cap in ["0", "-2", "many", "2.5"] {
        triage(&format!("medium: max_rounds: {cap} go"))
            .gives(json!({"max_rounds": 4}))
            .warns("must be a whole number");
    }
}

#[test]
fn the_task_and_stage_come_from_the_qualifier_or_are_suggested() {
    triage("large: stage 2 of pay-retry").gives(json!({"task": "pay-retry", "stage": 2}));
    triage("stage retry queue of mailer").gives(json!({"task": "mailer", "stage": "retry queue"}));
    triage("Add retries to the mailer!")
        .gives(json!({"task": "add-retries-mailer", "stage": null}));
    triage("stage 1 of ../etc").refuses("holds `..`");
}

#[test]
fn an_untagged_request_is_sized_with_its_evidence() {
    for (request, profile, evidence) in [
        ("fix a typo in the auth guide", "small", "typo"),
        ("retry a failed upload of hive weights", "medium", "retry"),
        ("fix the OAuth callback", "large", "oauth"),
        ("frobnicate the widget", "medium", "nothing in the request"),
    ] {
        let outcome = triage(request);
        outcome.gives(json!({"profile": profile}));
        assert!(
            outcome.json()["reasons"][0]
                .as_str()
                .unwrap()
                .contains(evidence),
            "{request}"
        );
    }
}

#[test]
fn files_are_weighed() {
    for (files, profile) in [
        ("db/migrations/004_add.sql", "large"),
        ("docs/auth.md\ntests/auth_test.go", "small"),
        ("a/x.go\r\na/y.go\r\nb/z.go\r\nb/z_test.go\r\n", "medium"),
    ] {
        Project::with("list", files)
            .run("triage 'tidy up' --files list --get profile")
            .prints(profile);
    }
}

#[test]
fn shell_output_is_safe_to_eval() {
    let project = Project::with("request", "small: it's $(touch pwned)\n`touch pwned`");
    project
        .run(r#"eval "$(triage --format sh < request)"; echo "$models_plan $description""#)
        .says("opus it's $(touch");
    assert!(!project.has("pwned"));
}
