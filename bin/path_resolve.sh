#!/bin/sh
# Print a task's artifact folder, in place of quoin's path_resolve.py
#
# Usage:
#   path_resolve.sh --task NAME [--stage N|NAME] [--project-root DIR] [--verify-root]
#   path_resolve.sh --print-project-root [--start DIR]
#
# With --task the root is the current folder unless --project-root is given. Unlike
# path-resolve, it does not walk up.
#
# Examples:
#   path_resolve.sh --task pay-retry --stage 2
#
# Exit status:
#   0 found, 2 bad usage or an unknown stage, 3 a nested root under --verify-root

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

for arg; do
    case $arg in
    -h | --help) usage ;;
    --print-project-root) exec "${tools}path-resolve" "$@" ;;
    esac
done
exec "${tools}path-resolve" --project-root . "$@"
