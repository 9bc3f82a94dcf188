#!/bin/sh
# Print the session's id, in place of quoin's get_session_uuid.py
#
# Examples:
#   get_session_uuid.sh --phase thorough-plan
#
# Usage:
#   get_session_uuid.sh [--phase NAME] [--project-path DIR] [--print-hash]
#
# Exit status:
#   0  It always succeeds. When it finds no id, it prints unknown-PHASE-TIME.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

case ${1-} in -h | --help) usage ;; esac
tool checkpoint session-id "$@" || date -u +unknown-unknown-%Y%m%dT%H%M%SZ
exit 0
