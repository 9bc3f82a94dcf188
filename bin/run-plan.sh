#!/bin/sh
# Carry out a plan with any agent, running tasks together where that is safe
#
# Usage:
#   run-plan.sh PLAN [-j N] [--verify CMD] [--logs DIR] -- AGENT...
#
# GNU make schedules the graph of "group-tasks --strategy waves". AGENT gets one task
# on stdin, with its id in PLANKIT_TASK and the plan's path in PLANKIT_PLAN. The task is
# ticked when AGENT and CMD succeed and no fix-now concern is open. A failure holds
# back only what must wait for it. Run the same command again to do what is left.
#
# Options:
#   -j N          Run up to N tasks at once (default 1)
#   --verify CMD  A shell command that must succeed after each task
#   --logs DIR    Keep each task's output in DIR/ID.log (default PLAN.logs)
#
# Examples:
#   run-plan.sh plan.md -j 4 --verify 'make test' -- claude -p --permission-mode acceptEdits
#
# Exit status:
#   0 the plan is complete, 1 a task failed or work is left, 2 bad usage or a plan
#   with a TBD or a cycle, 3 an I/O failure, 130 interrupted

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

# fail MESSAGE. Ends the task's recipe, and frees its claim.
fail() {
    tool plan-ticks release --owner "$owner" -- "$plan" "$id" >/dev/null 2>&1
    say "failed $id: $1"
    exit 1
}

# give_up REASON. An agent may have ticked its own boxes, and a task that failed must not stay done.
give_up() {
    [ "$(tool plan-ticks show --get 'done' -- "$plan" "$id" 2>/dev/null)" != true ] || tool plan-ticks untick -- "$plan" "$id" >/dev/null 2>&1
    fail "$1; see $log"
}

# Make's recipe for a leaf.
run_task() {
    log=$logs/$id.log
    if ! title=$(tool plan-ticks claim --owner "$owner" --ttl 1d --get title -- "$plan" "$id" 2>"$work/$id.why"); then
        tool plan-ticks check -- "$plan" "$id" >/dev/null 2>&1 && exit 0
        say "skipped $id: $(tail -n 1 "$work/$id.why")"
        exit 1
    fi
    trap 'give_up interrupted' INT TERM HUP
    say "start  $id: $title"
    tool plan-ticks show --context -- "$plan" "$id" >"$work/$id.md" 2>"$log" || give_up "it could not be read"
    export PLANKIT_TASK="$id" PLANKIT_PLAN="$plan"
    "$@" <"$work/$id.md" >"$log" 2>&1 || give_up "the agent exited with $?"
    [ -z "$verify" ] || sh -c "$verify" </dev/null >>"$log" 2>&1 || { code=$? && say "$id" >>"$work/unverified" && give_up "the verification exited with $code"; }
    # A task with no id goes by its position, which a box added above it changes.
    if [ "$dialect" = checklist ] && [ "$(tool plan-ticks show --get title -- "$plan" "$id" 2>/dev/null)" != "$title" ]; then
        fail "the boxes have moved, so it is not ticked; give the tasks ids"
    fi
    tool plan-ticks tick -- "$plan" "$id" >/dev/null 2>>"$log" || give_up "its tick was refused"
    say "$id" >>"$work/ticked"
    say "done   $id: $title"
}

# Make's recipe for a parent.
finish_parent() {
    log=$logs/$id.log
    fields=$(tool plan-ticks show --format sh -- "$plan" "$id" 2>"$log") || give_up "it could not be read"
    if (eval "$fields" && [ "${steps_done-}" != "${steps_total-}" ]); then
        say "left   $id: only leaves are run, and this parent has open steps of its own; make them a child"
        exit 1
    fi
    tool plan-ticks tick -- "$plan" "$id" >/dev/null 2>"$log" || give_up "its tick was refused"
    say "$id" >>"$work/parents"
    say "done   $id, after its last child"
}

plan='' jobs=1 verify='' logs='' owner='' dialect=''
if [ "${1-}" = --recipe ]; then
    work=$PLANKIT_WORK recipe=$2 id=$3
    unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR PLANKIT_RUN PLANKIT_FINISH PLANKIT_SELF PLANKIT_WORK
    # shellcheck source=/dev/null
    . "$work/settings"
    if [ "$recipe" = task ]; then run_task "$@"; else finish_parent; fi
    exit
fi

while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in
    -h | --help) usage ;;
    -j) need_value "$@" && jobs=$2 && shift ;;
    -j*) jobs=${1#-j} ;;
    --verify) need_value "$@" && verify=$2 && shift ;;
    --logs) need_value "$@" && logs=$2 && shift ;;
    -*) die 2 "unknown option $1; see --help" ;;
    *)
        [ -z "$plan" ] || die 2 "give one plan, then -- and the agent"
        plan=$1
        ;;
    esac
    shift
done
if [ -z "$plan" ] || [ $# -lt 2 ]; then die 2 "run it as: run-plan.sh PLAN -- AGENT..."; fi
shift
case $jobs in '' | 0* | *[!0-9]*) die 2 "-j takes a whole number from 1" ;; esac
command -v "$1" >/dev/null || die 2 "the agent $1 is not a command; check its name"

start_work
tool plan-ticks lint --tbd-only -- "$plan" >/dev/null 2>"$work/lint" || { cat "$work/lint" >&2 && die 2 "the plan is not ready to run"; }
tool group-tasks --strategy waves --format make -- "$plan" >"$work/Makefile" || exit
case $plan in /*) ;; *) plan=$PWD/$plan ;; esac
logs=${logs:-$plan.logs}
mkdir -p "$logs" || exit 3

# A run that was killed outright leaves its claims behind.
host=$(uname -n)
tool plan-ticks --get claims.owner -- "$plan" 2>/dev/null | sort -u | while read -r owner; do
    case $owner in
    "run-plan:$host:"*) kill -0 "${owner##*:}" 2>/dev/null || tool plan-ticks release --owner "$owner" -- "$plan" >/dev/null 2>&1 ;;
    esac
done

# The settings reach the recipes in a file, since make would expand a $ in its own variables.
{
    say "plan=$(quote "$plan") logs=$(quote "$logs") verify=$(quote "$verify") owner=$(quote "run-plan:$host:$$")"
    say "dialect=$(tool plan-ticks --get dialect -- "$plan" 2>/dev/null)"
    say "set -- $(quote "$@")"
} >"$work/settings"
pending() { tool plan-ticks --get pending -- "$plan" 2>/dev/null; }
pending >"$work/before"
unset MAKEFLAGS GNUMAKEFLAGS MAKEFILES
# shellcheck disable=SC2016 # These are for make's shell to expand.
PLANKIT_SELF=$self PLANKIT_WORK=$work make -s -r -k -j "$jobs" -f "$work/Makefile" \
    PLANKIT_RUN='sh "$$PLANKIT_SELF" --recipe task' PLANKIT_FINISH='sh "$$PLANKIT_SELF" --recipe parent' 2>"$work/make.log"
status=$?
# Each failure has had its own line already.
grep -v '^make\(\[[0-9]*\]\)\{0,1\}: ' "$work/make.log" >&2

{ pending && cat "$work/ticked" "$work/parents"; } >"$work/accounted" 2>/dev/null
stray=$(grep -vxFf "$work/accounted" "$work/before" | paste -s -d ' ' -)
[ -z "$stray" ] || warn "something else ticked $stray, which this run neither ran nor verified; untick any that is not done"

if [ -s "$work/unverified" ]; then
    set -- --verify="$verify" --result="failed after $(paste -s -d ' ' "$work/unverified")"
elif [ -n "$verify" ] && [ -s "$work/ticked" ]; then
    set -- --verify="$verify" --result='passed after each task that this run ticked'
else
    set --
fi
tool plan-ticks report --final "$@" -- "$plan" && [ "$status" = 0 ]
