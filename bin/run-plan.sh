#!/bin/sh
# Carry out a plan with an agent, and tick each task only on evidence
#
# Usage:
#   run-plan.sh PLAN [OPTIONS] --agent NAME
#   run-plan.sh PLAN [OPTIONS] -- COMMAND...
#
# Each task goes to an agent, and GNU make runs tasks together where that is safe. A task
# is ticked when its agent ends well, the work can be seen in the files, the verification
# passes and no fix-now concern is open. A failure holds back only what must wait for it.
# Run the same command again to do what is left.
#
# NAME is claude, codex or an agent in plankit.toml, and gets three attempts of an hour at
# each task, in worktrees if this is a git repository. COMMAND gets one attempt, in place,
# with no time limit. It reads its brief on stdin, and finds the task's id in PLANKIT_TASK
# and the plan's path in PLANKIT_PLAN.
#
# Options:
#   --agent NAME       The agent (default: agent in plankit.toml)
#   --model NAME       The model that the agent uses
#   -j, --jobs N       Run up to N tasks at once (default 1)
#   --verify CMD       A shell command that must succeed after each task
#   --attempts N       Try each task up to N times, showing it why it last failed
#   --timeout TIME     Stop an agent or a verification after TIME, such as 30m
#   --budget USD       Start nothing more once this much is spent
#   --wait             Wait for a usage limit to lift
#   --only ID,...      Run only these tasks
#   --next N           Run only the next N tasks
#   --skip-optional    Leave out the optional tasks
#   --allow-unchanged  Tick a task even if it names files to write and nothing changed
#   --worktrees        Give each task a git worktree, and land it only once it is verified
#   --in-place         Let agents work in the current folder, and commit nothing
#   --verify-at phase  Verify when a phase is done, and not after each task
#   --review           Have the combined diff reviewed, and blocking findings mended
#   --review-rounds N  Stop after N reviews (default 4)
#   --hosts HOST,...   Run the agents on other machines, through GNU parallel and ssh
#   --logs DIR         Keep each task's output in DIR/ID.log (default PLAN.logs)
#   --dry-run          Print what would run, and do nothing
#
# Examples:
#   run-plan.sh plan.md --agent claude -j 4 --verify 'make test'
#   run-plan.sh plan.md --next 1 -- opencode run
#
# Exit status:
#   0 the plan, or the chosen part, is complete; 1 work is left; 2 bad usage, or a plan
#   with a TBD or a cycle; 3 a usage limit, a missing login or an I/O failure;
#   130 or 143 stopped by a signal

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

# Set by `load`.
makefile='' jobs='' pause='' lines='' line='' job='' log='' host='' tree='' setup='' setup_in='' copied=''

# Make's recipe for the task $1: attempts, until one earns the tick or no more may begin.
attempts() {
    unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR
    unset PLANKIT_RUN PLANKIT_SELF
    while load tool plan-ticks begin "$PLANKIT_PLAN" "$1"; do
        say "$line"
        say "$job" | agent | tool plan-ticks finish "$PLANKIT_PLAN" "$1" --format md && return
    done
}

agent() {
    [ -n "$host" ] || exec "${tools}run-agent" --job -
    exec "$here/on-host.sh" "$host" "$tree" "$setup" "$setup_in" "$copied" 2>>"$log"
}

# Calls make for as long as some task can begin. Each failure has had its own line, so
# make's messages are dropped, and the recipes reach stderr through descriptor 9.
passes() {
    while load tool plan-ticks next-pass; do
        [ -z "$lines" ] || say "$lines"
        [ -n "$makefile" ] || return 0
        [ "$pause" = 0 ] || sleep "$pause"
        # shellcheck disable=SC2016 # This is for make's shell to expand.
        PLANKIT_SELF=$self make -s -r -k -j "$jobs" -f "$makefile" \
            PLANKIT_RUN='exec 2>&9 9>&- sh "$$PLANKIT_SELF" --attempts-at' 9>&2 2>/dev/null
    done
}

case ${1-} in
--attempts-at) attempts "$2" ;;
--passes) passes ;;
*)
    help_if_asked "$@"
    need plan-ticks run-agent
    share_tools
    exec "${tools}plan-ticks" run-plan --driver "$self" "$@"
    ;;
esac
