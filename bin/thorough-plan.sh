#!/bin/sh
# Plan a task with any agent: plan, critique and revise until it converges
#
# Usage:
#   thorough-plan.sh [OPTIONS] "REQUEST" -- AGENT...
#
# REQUEST is as for triage. Each phase starts AGENT afresh, with a brief on stdin and
# PLANKIT_PHASE, PLANKIT_ROUND, PLANKIT_MODEL and PLANKIT_OUTPUT, the file to write.
# Run the same command again to resume. It never implements the plan.
#
# Options:
#   --yes               Accept the guessed size of a request that has no tag
#   --continue          Revise for one more round
#   --accept            Finalize the plan as it is
#   --fresh             Start again, with the old plan and reviews moved aside
#   --task NAME         Name the task
#   --files LIST        The files that it will touch, as evidence of its size
#   --project-root DIR  Keep the artifacts under DIR
#   --enable-bailout    Stop early when only mechanical findings block
#
# Examples:
#   thorough-plan.sh "medium: add retries to the mailer" -- claude -p --permission-mode acceptEdits
#   thorough-plan.sh --continue "large: stage 2 of pay-retry" -- codex exec --full-auto
#
# Exit status:
#   0 the plan is final, 1 a person must decide, 2 bad usage, 3 the agent or the disk failed

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

request='' yes='' answer='' name='' files='' root='' bailout=''
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in
    -h | --help) usage ;;
    --yes) yes=1 ;;
    --continue | --accept | --fresh)
        [ -z "$answer" ] || die 2 "choose one of --continue, --accept and --fresh"
        answer=${1#--}
        ;;
    --task) need_value "$@" && name=$2 && shift ;;
    --files) need_value "$@" && files=$2 && shift ;;
    --project-root) need_value "$@" && root=$2 && shift ;;
    --enable-bailout) bailout=$1 ;;
    --*) die 2 "unknown option $1; see --help" ;;
    *) request=${request:+$request }$1 ;;
    esac
    shift
done
if [ -z "$request" ] || [ $# -lt 2 ]; then die 2 'run it as: thorough-plan.sh "REQUEST" -- AGENT...'; fi
shift
command -v "$1" >/dev/null || die 2 "the agent $1 is not a command; check its name"

# Set by `load`.
description='' profile='' max_rounds='' needs_confirmation='' task='' stage=''
project_root='' task_dir='' plan='' architecture='' memory_dir=''
found='' finalized='' decision='' message='' next_phase='' next_round='' next_model=''
action='' now_ids='' later_ids=''

sized() { tool triage ${name:+"--task=$name"} ${files:+"--files=$files"} "$@" -- "$request"; }
run() { tool checkpoint "$@" --project-root "$project_root" --task="$task" --stage="$stage" --sid="$sid"; }

where_are_we() { load run resume --profile "$profile" ${max_rounds:+--max-rounds "$max_rounds"} ${bailout:+"$bailout"}; }

# A reviser edits in place, so the plan is copied first and put back if the reviser does not finish.
snapshot() { say "$task_dir/.plan-before-round-$next_round"; }

# Sets $kept to a name beside the file $1, with $2 in it, that no file has.
spare_name() {
    kept=${1%.md}.$2.md copy=1
    while [ -e "$kept" ]; do copy=$((copy + 1)) && kept=${1%.md}.$2-$copy.md; done
}

undo_phase() {
    spare_name "$output" unfinished
    if [ "$next_phase" = critic ] && [ -e "$output" ]; then
        mv "$output" "$kept" || exit 3
    elif [ "$next_phase" = revise ] && [ -e "$(snapshot)" ] && ! cmp -s "$(snapshot)" "$plan"; then
        { cp "$plan" "$kept" && mv "$(snapshot)" "$plan"; } || exit 3
    else
        return 0
    fi
    warn "the unfinished $next_phase is kept as $kept"
}

# Keeps a second run out, where flock exists. The lock ends with this process, however that ends.
hold_folder() {
    command -v flock >/dev/null || return 0
    exec 9>>"$task_dir/request.txt"
    flock -w 2 9 || die 3 "another run is planning $task; wait for it to end"
}

# stop STATUS MESSAGE
stop() {
    tail -n 20 "$work/log" >&2
    undo_phase
    rm -f "$(snapshot)"
    die "$1" "$2"
}

brief() {
    cat "$briefs/$role.md"
    printf '\n## This run\n\n- Round: %s\n- Profile: %s\n- Project: %s\n- Write: %s\n' "$next_round" "$profile" "$project_root" "$output"
    [ "$next_phase" = plan ] || say "- Plan: $plan"
    [ "$next_phase" != revise ] || say "- Review: $task_dir/critic-response-$((next_round - 1)).md"
    [ ! -f "$architecture" ] || say "- Architecture: $architecture"
    [ ! -f "$memory_dir/lessons-learned.md" ] || say "- Lessons from earlier work: $memory_dir/lessons-learned.md"
    [ -z "$narrowed" ] || [ -z "$issues" ] || say "- Deal with these findings alone: $issues"
    [ -z "$narrowed" ] || say "- An earlier attempt was cut short. Build on whatever it left in the file to write."
    [ "$next_phase" != revise ] || tool plan-ticks lint --format md -- "$plan" 2>/dev/null | sed -n 's/^- /- Also mend /p'
    printf '\n## Request\n\n%s\n' "$description"
}

wrote_nothing() { [ ! -s "$output" ] || cmp -s "$output" "$(snapshot)"; }

timed_out() {
    grep -q 'Stream idle timeout - partial response received' "$work/log" ||
        { { [ "$status" != 0 ] || wrote_nothing; } && grep -qi 'Stream idle timeout' "$work/log"; }
}

# Starts the agent, again with half the findings after each timeout, and then with those left over.
dispatch() {
    queued='' narrowed=''
    while :; do
        brief >"$work/brief"
        PLANKIT_PHASE=$next_phase PLANKIT_ROUND=$next_round PLANKIT_MODEL=$next_model PLANKIT_OUTPUT=$output \
            PLANKIT_ISSUES=$issues "$@" <"$work/brief" >"$work/log" 2>&1 9>&-
        status=$?
        if timed_out; then
            load run retry --round "$next_round" --issues="$issues"
            [ "$action" = retry ] || stop 1 "round $next_round keeps timing out; run it again, or with --accept"
            say "Round $next_round: the $role timed out; retrying${now_ids:+ with $now_ids}."
            issues=$now_ids queued=$later_ids${queued:+ $queued} narrowed=1
        elif [ "$status" != 0 ]; then
            stop 3 "the $role failed with status $status in round $next_round; run the same command to resume"
        elif [ -n "$queued" ]; then
            issues=$queued queued=''
        else
            return
        fi
    done
}

run_phase() {
    role=planner output=$plan issues='' review=''
    case $next_phase in
    # Until the save, whatever is in the plan's file is unfinished, even if it looks final.
    plan) : >"$task_dir/.planning" ;;
    critic)
        role=critic review=$task_dir/critic-response-$next_round.md output=$review
        undo_phase
        cp "$plan" "$work/plan" || exit 3
        ;;
    revise)
        role=reviser
        issues=$(tool classify-critic decide "$task_dir" --round $((next_round - 1)) --get open_ids 2>/dev/null | paste -s -d ' ' -)
        { cp -p "$plan" "$(snapshot).new" && mv "$(snapshot).new" "$(snapshot)"; } || exit 3
        ;;
    esac
    dispatch "$@"
    if [ "$next_phase" = critic ] && ! cmp -s "$work/plan" "$plan"; then
        spare_name "$plan" before-critic
        cp "$work/plan" "$kept" && warn "the plan changed while the critic ran; the earlier one is kept as $kept"
    fi
    ! wrote_nothing || stop 3 "the $role wrote nothing new to $output; run the same command to resume"
    if [ "$next_phase" = critic ]; then reader='classify-critic'; else reader='plan-ticks'; fi
    tool "$reader" -- "$output" >/dev/null 2>>"$work/log" || stop 3 "the $role wrote what cannot be read; run the same command to resume"

    run save --round "$next_round" --phase "$next_phase" --profile "$profile" ${max_rounds:+--max-rounds "$max_rounds"} \
        --branch="$branch" --plan-path "$plan" --critic-path "$review" --session-state "$session" >/dev/null || exit
    rm -f "$(snapshot)" "$task_dir/.planning"
    run ledger --phase "$next_phase" --model "$next_model" --note "round $next_round" >/dev/null || exit
}

finalize() {
    tool plan-ticks lint -- "$plan" >/dev/null
    case $?:$answer in
    0:* | 1:accept) ;;
    1:*) die 1 "the plan fails the smoke gate, plan-ticks lint; mend it and run this again, or run it with --accept" ;;
    *) die 1 "the plan cannot be read; mend it and run this again, or run it with --fresh" ;;
    esac
    [ -z "$(find "$plan" -newer "$task_dir/critic-response-$next_round.md" 2>/dev/null)" ] ||
        warn "the plan was edited after its last review"
    tool classify-critic summary "$task_dir" --profile "$profile" --write --format md || exit
    run clear >/dev/null || warn "the checkpoints were not cleared; run: checkpoint clear --task $task"
    say "The plan is $plan. Nothing has been implemented."
    exit 0
}

load sized
asked_stage=$stage
load tool path-resolve --task="$task" ${stage:+"--stage=$stage"} ${root:+"--project-root=$root"} --fallback
find_briefs thorough-plan
start_work
sid=$(tool checkpoint session-id --phase thorough-plan --project-path "$project_root") || exit
branch=$(git -C "$project_root" rev-parse --abbrev-ref HEAD 2>/dev/null) || branch=unknown
session=$memory_dir/sessions/$(date +%Y-%m-%d)-$(say "$task" | tr / -)-orchestrator.md
asked_profile=$profile asked_rounds=$max_rounds
[ ! -d "$task_dir" ] || hold_folder

# A suggested name holds only a request's first words, so two requests can get the same one.
earlier=$(cat "$task_dir/request.txt" 2>/dev/null)
if [ -z "$name$asked_stage" ] && [ "$answer" != fresh ] && [ "$description" != "$task" ] && [ "${earlier:-$description}" != "$description" ]; then
    die 2 "$task is the name of another request ($earlier); give this one a name with --task, or go on with --task $task"
fi
where_are_we

output=$plan
[ "$next_phase" != revise ] || undo_phase
rm -f "$task_dir"/.plan-before-round-*

if [ "$found" = true ] && [ "$answer" != fresh ]; then
    if [ "$needs_confirmation" != true ] && [ "$profile" != "$asked_profile" ]; then
        die 2 "$task was started as $profile; use that tag to resume it, or --fresh to plan it as $asked_profile"
    fi
    say "Resuming $task${max_rounds:+, with its cap of $max_rounds round(s)}."
    rm -f "$task_dir/.planning"
    # --continue also answers a failed smoke gate, which is met at finalize.
    case $answer:$next_phase in
    accept:* | continue:ask | continue:finalize) run answer "$answer" >/dev/null || exit ;;
    esac
elif [ "$finalized" = true ] && [ "$answer" != fresh ] && [ ! -e "$task_dir/.planning" ]; then
    [ -z "$asked_stage" ] || [ -n "$stage" ] || die 1 "the stage was not found, and the task's own plan is final; give the stage's number"
    say "The plan $plan is final already, with the verdict in its summary; --fresh would plan it again."
    exit 0
elif [ -n "$answer" ] && [ "$answer" != fresh ]; then
    die 2 "$task has no run to $answer; leave --$answer out to start one"
elif [ "$needs_confirmation" = true ] && [ -z "$yes" ]; then
    sized --format md
    die 1 "confirm the size with --yes, or start the request with small:, medium: or large:"
else
    profile=$asked_profile max_rounds=$asked_rounds
    [ -d "$task_dir" ] || { mkdir -p "$task_dir" && hold_folder; } || exit 3
    say "$description" >"$task_dir/request.txt"
    moved=$(run answer fresh --get moved_to) || exit
    say "Planning $task as $profile.${moved:+ The earlier plan and reviews are in $moved.}"
fi
run ledger --phase thorough-plan --model none --note "$profile" >/dev/null || exit

while where_are_we; do
    [ -z "$decision" ] || say "$message"
    case $next_phase in
    ask) die 1 "a person must decide; run it again with --continue, --accept or --fresh" ;;
    finalize) finalize ;;
    *) run_phase "$@" ;;
    esac
done
