#!/bin/sh
# Print a task's artifact folder, in place of quoin's path_resolve.py
#
# Examples:
#   path_resolve.sh --task pay-retry --stage 2
#
# Usage:
#   path_resolve.sh --task NAME [--stage N|NAME] [--project-root DIR] [--verify-root]
#   path_resolve.sh --print-project-root [--start DIR]
#
# With --task the root is the current folder unless --project-root is given. Unlike
# path-resolve, it does not walk up.
#
# Exit status:
#   0  The folder was found.
#   2  The usage is wrong, or the stage is unknown.
#   3  --verify-root found that the root lies inside another.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

help_if_asked "$@"
need path-resolve
for arg; do
    [ "$arg" != --print-project-root ] || exec "${tools}path-resolve" "$@"
done
exec "${tools}path-resolve" --project-root . "$@"
