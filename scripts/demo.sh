#!/bin/sh
# Takes a copy of examples/library through the tools, showing each command and its output.
# shellcheck disable=SC2016 # The commands are shown as typed, and expanded when they run.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

step() { printf '\n# %s\n' "$1"; }
show() {
    printf '$ %s\n' "$1"
    eval "$1" 2>&1
}

cp -R "$repository/examples/library" "$work"
cd "$work/library"
mkdir .workflow_artifacts

step 'Size the request, and make its folder.'
show 'triage "add overdue fines, with a database migration" --task fines --format md'
show 'dir=$(triage "large: add overdue fines" --task fines | path-resolve - --create)'

step 'The planner writes a plan, and a critic reviews it.'
show 'cp plan.md "$dir/current-plan.md" && cp critic-response-1.md "$dir"'
show 'classify-critic critic-response-1.md --format md'
show 'checkpoint save --task fines --sid first --profile large --round 1 --phase critic --get stage_token'

step 'The session is killed. Another picks the run up.'
show 'checkpoint resume --task fines --sid second --format md'

step 'The second review passes.'
show 'cp critic-response-2.md "$dir"'
show 'classify-critic decide "$dir" --profile large --format md'
show 'classify-critic summary "$dir" --profile large --write --format md'
show 'checkpoint clear --task fines --format md'

step 'Check what the plan claims, and group its tasks.'
show 'group-tasks plan.md --strategy waves --fix --format md'

step 'Tick the first group, and let make run the rest.'
show 'plan-ticks tick plan.md 1 2 3 --format md'
show 'plan-ticks plan.md --format md'
show 'run-plan.sh plan.md -j 2 -- cat'
show 'plan-ticks check plan.md --format md'
