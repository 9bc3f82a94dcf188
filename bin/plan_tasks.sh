#!/bin/sh
# Say whether a quoin plan is finished, in place of quoin's plan_tasks.py
#
# Examples:
#   plan_tasks.sh status --plan .workflow_artifacts/pay-retry/current-plan.md
#
# Usage:
#   plan_tasks.sh status --plan FILE
#
# Exit status:
#   0  Every task is done. It prints ALLDONE|total.
#   1  Some are left. It prints PENDING|count|ids.
#   2  The plan cannot be read. It prints UNKNOWN|reason.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

case $#:${1-}:${2-} in
3:status:--plan) need plan-ticks && exec "${tools}plan-ticks" quoin-status -- "$3" ;;
1:-h: | 1:--help:) usage ;;
esac
say 'UNKNOWN|usage'
die 2 "run it as: plan_tasks.sh status --plan FILE"
