#!/bin/sh
# Plan a task with an agent: plan, critique and revise until it converges
#
# Usage:
#   thorough-plan.sh [OPTIONS] "REQUEST" --agent NAME
#   thorough-plan.sh [OPTIONS] "REQUEST" -- COMMAND...
#
# REQUEST says what to plan, and may start with small:, medium: or large:. To resume a run,
# give the same request or the run's name. It never implements the plan.
#
# NAME is claude, codex or an agent in plankit.toml, where each role can have its own.
# COMMAND is started afresh for each phase. It reads its brief on stdin, and finds the file
# to write in PLANKIT_OUTPUT, beside PLANKIT_PHASE, PLANKIT_ROUND and PLANKIT_MODEL.
#
# Options:
#   --agent NAME        The agent (default: the last one named, or agent in plankit.toml)
#   --from PLAN         Start with a critic, on a copy of this plan
#   --note TEXT         Give every later agent this instruction
#   --yes               Accept the guessed size of a request that has no tag
#   --continue          Revise for one more round
#   --canary            The same, adding a task that fails while the recurring fault remains
#   --accept            Finalize the plan as it is
#   --fresh             Start again, with the old plan and reviews moved aside
#   --task NAME         Name the task
#   --files LIST        Size it by the files that LIST names, one on each line
#   --folder DIR        Have agents read this folder too, such as a second repository
#   --project-root DIR  Keep the artifacts under DIR
#   --timeout TIME      Stop a phase after TIME, such as 30m
#   --enable-bailout    Stop early when only mechanical findings block
#
# Examples:
#   thorough-plan.sh "medium: add overdue fines" --agent claude
#   thorough-plan.sh "medium: overdue fines" --from docs/plans/fines.md --agent claude
#   thorough-plan.sh overdue-fines --continue --note "keep the v1 API as it is"
#
# Exit status:
#   0 the plan is final; 1 a person must decide; 2 bad usage; 3 the agent or the disk
#   failed; 130 or 143 stopped by a signal

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

phases() {
    while :; do
        message='' job=''
        fields=$(tool checkpoint begin --format sh)
        status=$?
        eval "$fields"
        [ -z "$message" ] || say "$message"
        [ -n "$job" ] || exit "$status"
        say "$job" | tool run-agent --job - | tool checkpoint finish --format md || exit
    done
}

[ "${1-}" != --phases ] || phases
help_if_asked "$@"
need checkpoint run-agent
share_tools
exec "${tools}checkpoint" thorough-plan --driver "$self" "$@"
