#!/bin/sh
# Save a checkpoint, in place of quoin's thorough_plan_checkpoint.py
#
# Examples:
#   thorough_plan_checkpoint.sh --project-root . --task pay-retry --round 1 --phase plan
#
# Usage:
#   thorough_plan_checkpoint.sh --project-root DIR --task NAME --round N
#       --phase plan|critic|revise [--sid ID] [--branch NAME] [--plan-path FILE]
#       [--critic-path FILE] [--session-state FILE]
#
# It prints the checkpoint's path. A failure goes to stderr and never stops the
# planning round; use "checkpoint save" to have it fail loudly.
#
# Exit status:
#   0  It always succeeds.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

case ${1-} in -h | --help) usage ;; esac
tool checkpoint save --get checkpoint_as_given "$@" || warn "no checkpoint was saved"
exit 0
