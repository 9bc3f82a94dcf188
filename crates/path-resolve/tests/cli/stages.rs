use plankit_tests::{Outcome, Project};

const LIST: &str = "1. ✅ S-01: Build pipeline\n2. ⏳ S-02: Retry queue\n3. 🚫 S-03: Retry queue metrics\n4. S-04: Queue audit\n";

fn look_up(rows: &str, stage: &str) -> Outcome {
    Project::with(
        ".workflow_artifacts/t/architecture.md",
        format!("# T\n\n## Stage Decomposition\n\n{rows}\n## Risks\n"),
    )
    .run(&format!(
        "path-resolve --task t --get stage --stage {stage}"
    ))
}

#[test]
fn an_exact_name_beats_whole_words_and_any_glyph_is_a_row() {
    look_up(LIST, "RETRY_queue").prints("2").is_quiet();
    look_up(LIST, "metrics").prints("3").is_quiet();
}

#[test]
fn rows_may_be_a_table_or_headings() {
    look_up(
        "| Stage | Name |\n|---|---|\n| S-01 | Schema |\n| S-02 | Retry queue |\n",
        "retry-queue",
    )
    .prints("2");
    look_up(
        "### Stage 1: Schema\n### Stage 2 — Retry queue\n",
        "retry-queue",
    )
    .prints("2");
}

#[test]
fn part_of_a_word_matches_only_with_a_warning() {
    look_up(LIST, "ui")
        .prints("1")
        .warns("architecture.md:5: \"ui\" is only part of a word in stage 1 (Build pipeline)");
}

#[test]
fn a_number_needs_no_architecture() {
    for stage in ["2", "S-02", "stage-2"] {
        Project::empty()
            .run(&format!("path-resolve --task t --stage {stage}"))
            .succeeds()
            .says("/t/stage-2\n");
    }
}

#[test]
fn a_miss_is_refused_or_falls_back_to_the_task() {
    look_up(LIST, "billing").refuses("no stage is called \"billing\"");
    look_up(LIST, "queue")
        .refuses("stage 2 (Retry queue), stage 3 (Retry queue metrics), stage 4 (Queue audit)");
    look_up(LIST, "0").refuses("counted from 1");
    Project::empty()
        .run("path-resolve --task t --stage x")
        .refuses("architecture.md: not found");
    Project::empty()
        .run("path-resolve --task t --stage x --fallback")
        .succeeds()
        .says("/t\n")
        .warns("not found");
}
