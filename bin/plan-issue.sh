#!/bin/sh
# Plan an issue with one agent that drafts and three that criticize
#
# Examples:
#   plan-issue.sh 42 --agent claude --triage --save plan.md
#   plan-issue.sh thread.md --agent claude --triage --save plan.md
#   PLANKIT_PROJECT=my-org/3 plan-issue.sh 42 --dry-run
#
# Usage:
#   plan-issue.sh ISSUE|FILE [OPTIONS] --agent NAME
#   plan-issue.sh ISSUE|FILE [OPTIONS] -- COMMAND...
#   plan-issue.sh ISSUE|FILE [OPTIONS]
#
# ISSUE is the number of a GitHub issue, which is reached through gh. FILE is a Markdown
# file that starts with the request. The draft, the criticisms and the final plan are added
# to the issue or the file as comments.
#
# With an agent, one call takes the issue to its final plan. The agents only read, and each
# one's last message is checked before it is posted. Without an agent, a call does what
# needs no judgement, and prints what must be written next. After a kill, run it again.
#
# To move the issue on a project board, it runs "$PLANKIT_MOVE_STATUS ISSUE STATUS". By
# default that is move-issue-status.sh.
#
# Options:
#   --agent [NAME]         Use this agent, or with no name the one in plankit.toml.
#   --triage               Have the agent write the Triage Report, if the issue has none.
#   --save PLAN            Save the final plan, for run-plan.sh to carry out.
#   --timeout TIME         Stop an agent after TIME, such as 30m.
#   --dry-run              Print what would be done, and change nothing.
#   --retried              Say that a missing comment has had its one retry.
#   --repo OWNER/NAME      Use this repository, and not the current one.
#   --trust LOGIN          Count this user's comments too. It may be repeated.
#   --label-prefix PREFIX  Copy labels that start so to follow-ups. The default is crate:.
#   --parity-path PREFIX   Name a folder that must match the reference. It may be repeated.
#
# Exit status:
#   0    The issue is planned, or the next step is yours to write.
#   1    The issue was sent to the backlog, or is blocked.
#   2    The usage is wrong.
#   3    GitHub or an agent failed, or a tool is missing. The issue is still assigned.
#   130  Ctrl-C stopped the run. Another signal gives 143.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

# Set by `load`.
action='' issue='' host='' label='' labels='' title='' parent='' url='' column=''
pause='' message='' status=0

api() { gh api "$@" ${host:+--hostname "$host"}; }

# shellcheck disable=SC2016 # The dollars in quotes are GraphQL's.
act() {
    case $action in
    read-issue) gh issue view "$issue" --json number,labels,comments,assignees,id,url,title,body ;;
    read-viewer) api graphql -f query='query Viewer { viewer { login } }' -q .data.viewer.login ;;
    # The issues API answers at once, where a search can lag behind an issue just filed.
    read-filed) api --paginate "repos/{owner}/{repo}/issues?labels=$label&state=all&per_page=100" ;;
    read-labels) gh label list --limit 5000 --json name --jq '.[].name' ;;
    create-label) gh label create -- "$label" ;;
    file) gh issue create --title="$title" --body-file "$work/body" --label "$labels" ;;
    link)
        api graphql -f parent="$parent" -f url="$url" -f query='
            mutation Link($parent: ID!, $url: String!) {
              addSubIssue(input: {issueId: $parent, subIssueUrl: $url}) { issue { id } }
            }'
        ;;
    comment) gh issue comment "$issue" --body-file "$work/body" ;;
    move) "${PLANKIT_MOVE_STATUS:-$here/move-issue-status.sh}" "$issue" "$column" ;;
    unassign) gh issue edit "$issue" --remove-assignee @me ;;
    agents) RUN_AGENT=${tools}run-agent MAKEFLAGS='' make -s -r -j 8 -f "$work/Makefile" ;;
    esac
}

actions() {
    work=$PLANKIT_WORK
    while load tool classify-critic next-action "$status"; do
        [ -z "$message" ] || (say "$message")
        [ "$action" != exit ] || exit "$status"
        [ -z "$pause" ] || sleep "$pause"
        act >"$work/output" 2>"$work/errors"
        status=$?
    done
}

[ "${1-}" != --actions ] || actions
help_if_asked "$@"
need classify-critic
find_briefs plan-issue
share_tools
exec "${tools}classify-critic" plan-issue --driver "$self" --briefs "$briefs" "$@"
