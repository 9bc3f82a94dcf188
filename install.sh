#!/bin/sh
# Installs all of plankit from its git URL: the tools, wrappers, skills, man pages and completions.
#
#   curl -fsSL URL/raw/main/install.sh | sh -s URL [PREFIX]
#
# PREFIX is ~/.local unless you give another. It needs Rust, GNU make and git.
set -eu

fail() {
    printf 'install.sh: %s\n' "$2" >&2
    exit "$1"
}

# Nothing runs until the last line has arrived, so a download that breaks off does no harm.
main() {
    case $#:${1-} in
    [12]:[!-]*) ;;
    *) fail 2 'usage: install.sh GIT_URL [PREFIX]' ;;
    esac
    command -v cargo >/dev/null || fail 3 'cargo is missing; install Rust from https://rustup.rs'
    for program in git make; do
        command -v "$program" >/dev/null || fail 3 "$program is missing; install it first"
    done
    prefix=${2:-${PREFIX:-$HOME/.local}}
    case $prefix in /* | [~]/*) ;; *) prefix=$PWD/$prefix ;; esac

    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    trap 'exit 130' INT TERM
    git clone --quiet -- "$1" "$work/plankit" || fail 3 "cannot clone $1"
    PREFIX=$prefix make -s -C "$work/plankit" install </dev/null
}

main "$@"
