#!/bin/sh
# Classify a review's findings, in place of quoin's classify_critic_issues.py
#
# Examples:
#   classify_critic_issues.sh --critic-response critic-response-1.md
#
# Usage:
#   classify_critic_issues.sh --critic-response FILE [--plan FILE] [--enable-bailout]
#
# Line 1 is CONTINUE-LOOP or BAIL-TO-IMPLEMENT. The JSON of classify-critic follows.
#
# Exit status:
#   0  The review was read.
#   1  The review is empty or cannot be read.
#   2  The usage is wrong.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

review='' plan='' bailout=''
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage ;;
    --critic-response=*) review=${1#*=} ;;
    --critic-response) need_value "$@" && review=$2 && shift ;;
    --plan=*) plan=${1#*=} ;;
    --plan) need_value "$@" && plan=$2 && shift ;;
    --enable-bailout) bailout=$1 ;;
    *) die 2 "unknown argument $1; see --help" ;;
    esac
    shift
done
[ -n "$review" ] || die 2 "give --critic-response FILE"
tool classify-critic --verdict-line ${plan:+"--plan=$plan"} ${bailout:+"$bailout"} \
    -- "$review" || exit 1
