#!/bin/sh
# Have agents write, criticize and revise a plan until a critic passes it
#
# Examples:
#   thorough-plan.sh "medium: add overdue fines" --agent claude
#   thorough-plan.sh "medium: overdue fines" --from docs/plans/fines.md --agent claude
#   thorough-plan.sh overdue-fines --continue --note "keep the v1 API as it is"
#
# Usage:
#   thorough-plan.sh [OPTIONS] "REQUEST" --agent NAME
#   thorough-plan.sh [OPTIONS] "REQUEST" -- COMMAND...
#
# REQUEST says what to plan. Start it with small:, medium: or large: to set its size, which
# decides how many rounds of criticism it may get. To resume a run, give the same request or
# the run's name. The result is a plan, and nothing is implemented.
#
# NAME is claude, codex or an agent that plankit.toml defines. There you can also give the
# planner, the critic and the reviser different agents.
#
# COMMAND is any program that reads its instructions on stdin. It is started afresh for each
# phase, and must write the file that PLANKIT_OUTPUT names. It also gets PLANKIT_PHASE,
# PLANKIT_ROUND and PLANKIT_MODEL.
#
# Options:
#   --agent NAME        Use this agent, and not the last one or the one in plankit.toml.
#   --from PLAN         Start with a critic, on a copy of this plan.
#   --note TEXT         Give this instruction to every later agent.
#   --yes               Accept the size that was guessed for a request that states none.
#   --continue          Revise for one more round.
#   --canary            Revise once more, adding a task that tests for the recurring fault.
#   --accept            Make the plan final as it is.
#   --fresh             Start again, and move the old plan and reviews aside.
#   --task NAME         Give the run this name.
#   --files LIST        Guess the size from the files that LIST names, one on each line.
#   --folder DIR        Let agents read this folder too, such as a second repository.
#   --project-root DIR  Keep the plan and the reviews under DIR.
#   --timeout TIME      Stop a phase after TIME, such as 30m.
#   --enable-bailout    Stop early if every blocking finding needs only a mechanical fix.
#
# Exit status:
#   0    The plan is final.
#   1    You must decide how to go on. The last message gives the choices.
#   2    The usage is wrong.
#   3    The agent or the disk failed, or a tool is missing. Run the same command to resume.
#   130  Ctrl-C stopped the run. Another signal gives 143.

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
        [ -z "$message" ] || (say "$message")
        [ -n "$job" ] || exit "$status"
        say "$job" | tool run-agent --job - | tool checkpoint finish --format md || exit
    done
}

[ "${1-}" != --phases ] || phases
help_if_asked "$@"
need checkpoint run-agent
share_tools
exec "${tools}checkpoint" thorough-plan --driver "$self" "$@"
