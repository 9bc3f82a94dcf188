#!/bin/sh
# Take a GitHub issue through three-critic planning, one step a call
#
# Usage:
#   plan-issue.sh ISSUE [OPTIONS]
#
# It reads the thread through gh and does what needs no judgement: the final comment,
# follow-up issues, the board move and unassigning. Otherwise it prints what must be
# written next. A board move runs "$PLANKIT_MOVE_STATUS ISSUE STATUS", by default
# move-issue-status.sh. A failed call is tried once more after 5 seconds.
#
# Options:
#   --dry-run              Print what would be done, and change nothing
#   --retried              Whatever is missing has had its one retry
#   --repo OWNER/NAME      The repository, if not the current one
#   --trust LOGIN          Count this login's comments too; may be repeated
#   --label-prefix PREFIX  Carry these labels over to follow-ups (default crate:)
#   --parity-path PREFIX   A parity-critical folder; may be repeated
#
# Examples:
#   plan-issue.sh 42 --dry-run
#   PLANKIT_PROJECT=my-org/3 plan-issue.sh 42
#
# Exit status:
#   0 planned, or a step is to be written; 1 sent to the backlog or blocked;
#   2 bad usage; 3 GitHub failed twice, and the issue is still assigned

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

issue='' dry_run='' retried='' both='' parity=''
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage ;;
    --dry-run) dry_run=1 ;;
    --retried) retried=$1 ;;
    --repo=*) export GH_REPO="${1#*=}" ;;
    --repo) need_value "$@" && export GH_REPO="$2" && shift ;;
    --trust | --label-prefix) need_value "$@" && both="$both $(quote "$1=$2")" && shift ;;
    --parity-path) need_value "$@" && parity="$parity $(quote "$1=$2")" && shift ;;
    *)
        case $issue${1#\#} in "$issue" | *[!0-9]*) die 2 "unknown argument $1; see --help" ;; esac
        [ -z "$issue" ] || die 2 "give one issue"
        issue=${1#\#}
        ;;
    esac
    shift
done
[ -n "$issue" ] || die 2 "run it as: plan-issue.sh ISSUE"
command -v gh >/dev/null || die 3 "gh is not installed; see https://cli.github.com"
command -v "${PLANKIT_MOVE_STATUS:-:}" >/dev/null || die 2 "PLANKIT_MOVE_STATUS must name one command, with no arguments"

# Set from the tools' results.
action='' posted='' comment='' kind='' parity_critical='' decision='' status='' unfiled='' instruction='' assigned=''
failed='' previewed=''

pause() { sleep "${PLANKIT_RETRY_DELAY:-5}"; }
give_up() { die 3 "could not $1, even on a retry; the issue is still assigned, so run this again"; }

# fetch WHAT FILE COMMAND...
fetch() {
    what=$1 file=$2
    shift 2
    "$@" >"$file" </dev/null || { pause && "$@" >"$file" </dev/null; } || give_up "read $what"
}

# change WHAT COMMAND... A write that reports failure may have landed, so it is never repeated here: the caller
# starts over from a fresh reading.
change() {
    what=$1
    shift
    if [ -n "$dry_run" ]; then
        say "Would $what."
    elif ! "$@" </dev/null; then
        case $failed in *"<$what>"*) give_up "$what" ;; esac
        failed="$failed<$what>"
        pause
        return 1
    fi
}

panel() { eval "tool classify-critic panel \"\$work/thread\" --issues \"\$work/issues\" $retried $both \"\$@\""; }

read_panel() {
    fields=$(panel --format sh "$@" 2>"$work/warnings") || { cat "$work/warnings" >&2 && exit 2; }
    eval "$fields"
}

post() {
    say "$comment" >"$work/body"
    change "post the comment" gh issue comment "$issue" --body-file "$work/body" || return
    [ -z "$dry_run" ] || cat "$work/body"
}

# A board that is set up wrongly is not mended by a retry.
# shellcheck disable=SC2317 # `change` calls it.
own_mover() { "$here/move-issue-status.sh" "$@" || { [ $? != 2 ] || exit 2; false; }; }

move() { change "move issue $issue to $1" "${PLANKIT_MOVE_STATUS:-own_mover}" "$issue" "$1"; }

# Unassigning comes last, so that an issue still assigned is one whose run did not finish.
hand_over() { move "$1" && change "unassign issue $issue" gh issue edit "$issue" --remove-assignee @me; }

file_follow_ups() {
    # The issues API answers at once, where a search can lag behind an issue just filed.
    fetch "the follow-ups" "$work/issues" gh api --paginate 'repos/{owner}/{repo}/issues?labels=plan-residual&state=all&per_page=100'
    read_panel
    [ -n "$unfiled" ] || return 0
    fetch "the labels" "$work/labels" gh label list --limit 5000 --json name --jq '.[].name'
    panel --get follow_ups.0.labels >"$work/wanted" 2>/dev/null
    while read -r label; do
        grep -qixF -e "$label" "$work/labels" || change "create the label $label" gh label create -- "$label" || return
    done <"$work/wanted"

    set --
    while [ -n "$unfiled" ]; do
        concern=$(panel --get "follow_ups.$unfiled.concern" 2>/dev/null)
        title=$(panel --get "follow_ups.$unfiled.title" 2>/dev/null)
        panel --get "follow_ups.$unfiled.body" >"$work/body" 2>/dev/null
        change "file a follow-up for $concern ($title)" gh issue create --title="$title" --body-file "$work/body" \
            --label "$(paste -s -d , "$work/wanted")" >"$work/url" || return
        cat "$work/url"
        if [ -n "$dry_run" ]; then number=0 previewed=1; else number=$(sed -n '$s|.*/||p' "$work/url"); fi
        set -- "$@" --filed "$concern=$number"
        read_panel "$@"
    done
    [ -z "$previewed" ] || read_panel
}

# Does all that the thread calls for, and ends the wrapper. Returns only after a failed write.
step() {
    fetch "issue $issue" "$work/thread" gh issue view "$issue" --json number,labels,comments,assignees
    : >"$work/issues"
    read_panel
    sed "s|$work/thread|issue $issue|" "$work/warnings" >&2
    if [ "$decision" != 'done' ]; then
        fields=$(eval "tool triage --handoff \"\$work/thread\" $both $parity --format sh" 2>/dev/null)
        eval "$fields"
        if [ "$action" = backlog ]; then
            { [ "$posted" = true ] || post; } && hand_over backlog || return
            [ "$posted" != true ] || say "The thread has its Triage Disagreement already. Only a new Triage Report answers it."
            say "$comment"
            exit 1
        fi
        read_panel
    fi

    case $decision in
    draft | critique | refute | revise)
        move "$status" || return
        say "Next: $decision (kind: ${kind:-unknown}, parity-critical: $parity_critical)"
        say "$instruction"
        say "Briefs: $briefs"
        exit 0
        ;;
    force-converge) file_follow_ups || return ;;
    esac
    [ -z "$comment" ] || post || return
    # Once handed over, the issue may have moved on, and must not be moved back.
    if [ -n "$comment$failed" ] || [ "$decision" = blocked ] || [ "$assigned" != false ]; then hand_over "$status" || return; fi
    say "Result: $decision"
    [ "$decision" = blocked ] || exit 0
    say "$instruction"
    exit 1
}

find_briefs plan-issue
start_work
while :; do step; done
