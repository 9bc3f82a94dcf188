#!/bin/sh
# Runs each wrapper beside the Python helper that it replaces, and compares output, exit status and written headings.
# A difference fails unless docs/moving-from-quoin.md lists it, and so does a listed one that is gone.
# shellcheck disable=SC2016,SC2317 # The commands are expanded, and call the functions, only when they run.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

install_quoin
alike=0 listed=0 status=0

# Runs the commands $2 in a fresh folder, where `run NAME` is the helper or the wrapper as $1 says.
observe() (
    side=$1
    run() {
        name=$1
        shift
        if [ "$side" = helper ]; then "$python" "$helpers/$name.py" "$@"; else "$name.sh" "$@"; fi 2>/dev/null
        echo "exit $?"
    }
    rm -rf "$work/project"
    mkdir -p "$work/project/.workflow_artifacts/t"
    cd "$work/project"
    export HOME="$PWD"
    set +e
    eval "$2"
    true
)

compare() {
    observe helper "$1" >"$work/helper"
    observe wrapper "$1" >"$work/wrapper"
    cmp -s "$work/helper" "$work/wrapper"
}

fail() {
    printf 'FAILED: %s\n' "$1"
    diff "$work/helper" "$work/wrapper" || true
    status=1
}

same() { if compare "$1"; then alike=$((alike + 1)); else fail "they differ on: $1"; fi; }

# differs NAME COMMANDS TEXT, where the wrapper's result holds TEXT.
differs() {
    if compare "$2" || ! grep -qF -e "$3" "$work/wrapper"; then
        fail "$1 is not the difference that is listed"
    elif grep -qF "| $1 |" "$repository/docs/moving-from-quoin.md"; then
        listed=$((listed + 1))
    else
        fail "$1 is not listed in the docs"
    fi
}

# The wrapper's JSON has further fields, so both are cut down to the helper's. An id is compared without its number.
classify() {
    printf '%b' "$1" >review.md
    shift
    run classify_critic_issues --critic-response review.md "$@" |
        grep -E '^[A-Z]|^exit|"(structural_count|mechanical_count|severity|title|surface_family|class|source|surface_source)"' |
        sed 's/,$//' | sort
}
stage() {
    printf '## Stage decomposition\n\n%b' "$1" >.workflow_artifacts/t/architecture.md
    run path_resolve --task t --stage "$2"
}
tasks() {
    printf '%b' "$1" >plan.md
    run plan_tasks status --plan plan.md
}
save() { run thorough_plan_checkpoint --project-root "$PWD" --round 2 --phase revise --branch main "$@"; }
written() {
    find . -type f | sort | while read -r file; do
        echo "$file"
        grep '^## ' "$file" | grep -vx '## Task stage'
        grep -A1 -x -e '## Current stage' -e '## Active task' -e '## Branch' -e '## Session ID' "$file"
    done
}

rows='1. ✅ S-01: Build pipeline\n2. ⏳ S-02: Retry queue\n3. ⏳ S-03: Queue metrics\n'
export rows
same 'run path_resolve --task t'
same 'run path_resolve --task t --stage 2 --project-root .workflow_artifacts'
same 'run path_resolve --task t --stage 0; run path_resolve --task t --stage absent; run path_resolve'
same 'stage "$rows" retry-queue; stage "$rows" queue; stage "$rows" billing'
same 'mkdir -p a/b; cd a/b; run path_resolve --print-project-root; run path_resolve --task t'
same 'mkdir -p a/.workflow_artifacts; QUOIN_ARTIFACT_ROOT=$PWD/a run path_resolve --print-project-root'
same 'mkdir -p a/.workflow_artifacts; cd a; run path_resolve --task t --verify-root'
differs 'A stage table' 'stage "| Stage | Name |\n|---|---|\n| S-01 | Schema |\n" schema' stage-1
differs 'A stage marked 🚫' 'stage "1. 🚫 S-01: Schema\n" schema' stage-1
differs 'An exact name that is also part of another' 'stage "1. ⏳ S-01: Queue\n2. ⏳ S-02: Queue metrics\n" queue' stage-1
differs 'A task name with `..`' 'run path_resolve --task ../x' 'exit 2'
differs '`--print-project-root` with `--project-root`' 'mkdir a; run path_resolve --print-project-root --project-root a' project/a

head='## Verdict: REVISE\n\n## Issues\n\n### Major (significant gap, should address)\n'
export head
same 'classify "$head- **[MAJ-1] Workers share one cursor**\n  - Class: integration\n"'
same 'classify "$head- **[MAJ-1] Workers share one cursor**\n\n### Minor (improvement, use judgment)\n- **[MIN-1] An odd name**\n"'
same 'classify "$head- **[MAJ-1] The regex is too narrow**\n"'
same 'classify "## Verdict: PASS\n\n## Issues\n\nNone.\n"'
same 'run classify_critic_issues --critic-response absent.md; run classify_critic_issues'
differs 'A `*` or numbered finding' 'classify "$head* **[MAJ-1] A gap**\n1. **[MAJ-2] A hole**\n"' '"structural_count": 2'
differs '`## issues` in lower case' 'classify "## issues\n\n### Major\n- **[MAJ-1] A gap**\n"' '"structural_count": 1'
differs '`**Class:**`, or a class in backticks' 'classify "$head- **[MAJ-1] A gap**\n  - **Class:** \`integration\`\n"' integration
differs 'A fenced example' 'classify "$head\`\`\`\n- **[MAJ-1] A gap**\n\`\`\`\n"' '"structural_count": 0'
differs 'An empty review' 'classify ""' 'exit 1'
differs '"widen" in the prose of a finding' 'classify "$head- **[MAJ-1] A race**\n  - Fix: widen the lock\n"' '"structural_count": 1'
differs 'A nit' 'classify "$head\n### Nit\n- **[NIT-1] A comma**\n"' NIT
differs 'An id' 'classify "$head- **[MAJ-1] A gap**\n" >/dev/null; run classify_critic_issues --critic-response review.md | grep \"id\"' MAJ-1

same 'save --task t --sid s --plan-path plan.md --session-state "$PWD/state.md"; written'
same 'save --task t; written'
same 'printf "## Current stage\nold\n\n## Notes\n" >state.md; save --task t --sid s --session-state state.md; cat state.md'
same 'save --sid s; written'
differs 'A state file with no `## Current stage`' 'echo "## Notes" >state.md; save --task t --session-state state.md; cat state.md' round-2
differs 'An empty `## Current stage`' 'printf "## Current stage\n## Notes\n" >state.md; save --task t --session-state state.md; cat state.md' '## Notes'
differs 'A second task under one id' 'save --task t --sid s; save --task u --sid s; written' progress-s.1.md
differs 'An id with `/`' 'save --task t --sid a/b; written' progress-a%2Fb.md
differs 'An id `unknown-…`' 'save --task t --sid unknown-x; ls .workflow_artifacts/memory | paste -s - | sed s/$/./' checkpoints.

same 'run get_session_uuid --project-path /w/my_app.v2 --print-hash'
same 'run get_session_uuid --phase thorough-plan | tr 0-9 N'
same 'CLAUDE_CODE_SESSION_ID=0b1c2d3e-0000-4000-8000-0123456789ab run get_session_uuid'
same 'mkdir -p .claude/projects/-w; touch .claude/projects/-w/one.jsonl ".claude/projects/-w/one 2.jsonl"; run get_session_uuid --project-path /w'

same 'tasks "## Tasks\n1. ✓ T-01: A\n2. ⏳ T-02: B\n3. 🚫 T-03: C\n"'
same 'tasks "## Tasks\n1. ✅ T-01: A\n### ✓ T-02\n"'
same 'tasks "# Notes\n"; tasks "## Tasks\nNone yet.\n"; run plan_tasks status --plan absent.md; run plan_tasks'
differs 'An indented pending task' 'tasks "## Tasks\n1. ✓ T-01: A\n    2. ⏳ T-02: B\n"' 'PENDING|1|T-02'
differs 'A ticked box, or ✓ after the title' 'tasks "## Tasks\n- [x] T-01: A\n- T-02: B ✓\n"' 'ALLDONE|2'
differs 'An unclosed fence before a pending task' 'tasks "## Tasks\n1. ✓ T-01: A\n\`\`\`\n2. ⏳ T-02: B\n"' 'PENDING|1|T-02'

# The helper's own checkpoint resumes here.
resumed=$(observe helper 'touch .workflow_artifacts/t/current-plan.md; save --task t --sid s >/dev/null; checkpoint resume --task t --get stage_token')
[ "$resumed" = thorough-plan:round-2-revise ] || fail "the helper's checkpoint does not resume"

# The real skills are switched, and switched back.
# quoin's installer only asks that there be a command called claude.
mkdir "$work/site" "$work/stand-in"
printf '#!/bin/sh\n' >"$work/stand-in/claude" && chmod +x "$work/stand-in/claude"
HOME=$work/venv PATH=$work/stand-in:$PATH "$work/venv/bin/quoin" install --scope "project:$work/site" >"$work/install.log" 2>&1 </dev/null || cat "$work/install.log"
cp -R "$work/site/.claude" "$work/original"
calls() { grep -rEo 'python3 [^ ]*/(path_resolve|classify_critic_issues|thorough_plan_checkpoint|get_session_uuid|plan_tasks)\.py' "$work/site/.claude/skills" "$work/site/.claude/memory" | grep -c . || true; }
before=$(calls)
switch-quoin.sh "$work/site/.claude" >/dev/null
if [ "$before" = 0 ] || [ "$(calls)" != 0 ]; then fail "of $before calls in quoin's skills, $(calls) were not switched"; fi
switch-quoin.sh --undo "$work/site/.claude" >/dev/null
diff -r "$work/original" "$work/site/.claude" || fail 'the undo did not restore the skills'

echo "$alike comparisons alike, $listed differences as listed, $before calls in quoin's skills switched and restored."
exit "$status"
