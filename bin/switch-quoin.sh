#!/bin/sh
# Switch an installed quoin's skills from its Python helpers to plankit's wrappers
#
# Examples:
#   switch-quoin.sh --dry-run
#   switch-quoin.sh --undo ./.claude
#
# Usage:
#   switch-quoin.sh [--dry-run] [--undo] [DIR]
#
# DIR is where quoin is installed, by default ~/.claude. In the Markdown under DIR/skills and
# DIR/memory, each "python3 .../scripts/NAME.py" call to one of the five replaced helpers
# becomes a call to NAME.sh. Any call that it leaves, there or elsewhere in quoin, is named.
# The .py files stay, since other quoin modules import them. The originals are kept in
# DIR/.plankit-undo. Run it again after upgrading quoin. After moving plankit, run it with
# --undo and then without.
#
# Options:
#   --dry-run  Show the changes, and make none
#   --undo     Put the original bytes back, in each file not edited since
#
# Exit status:
#   0  It is done.
#   1  --undo left a file alone, because it has been edited since.
#   2  The usage is wrong.
#   3  A file could not be read or written.

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

dry_run='' undo='' home=$HOME/.claude
for arg; do
    case $arg in
    -h | --help) usage ;;
    --dry-run) dry_run=1 ;;
    --undo) undo=1 ;;
    -*) die 2 "unknown option $arg; see --help" ;;
    *) home=$arg ;;
    esac
done
[ -d "$home/skills" ] || die 2 "$home has no skills folder; give quoin's own folder"
wrappers=$(cd "$here" && pwd)
start_work
cd "$home" || exit 3
kept=.plankit-undo count=0 status=0
names='path_resolve|classify_critic_issues|thorough_plan_checkpoint|get_session_uuid|plan_tasks'
helper="/scripts/($names)\\.py"

# put FROM TO. Replaces TO in one step, keeping its mode and any symlink to it.
put() {
    target=$(readlink -f "$2")
    new=$target.plankit-new
    { cp -p "$target" "$new" && cat "$1" >"$new" && mv "$new" "$target"; } || exit 3
}

# name_calls TEXT NAME
name_calls() {
    grep -nE "python3? +([^ ]*|\"[^\"]*|'[^']*|-[^ ]+ +[^ ]*)/($names)\\.py" "$1" | cut -d : -f 1 |
        while read -r line; do warn "$2:$line: this call is not switched; edit it by hand"; done
}

switch() {
    case $wrappers in *[!A-Za-z0-9_./-]*) wrappers=$(quote "$wrappers") ;; esac
    to="\\1$(say "${wrappers% }" | sed 's/[\\&#]/\\&/g')/\\4.sh"
    literal=$(say "$PWD" | sed 's/[][\\.*^$+?(){}|#]/\\&/g')
    python='(^|[^A-Za-z0-9_./-])(/[A-Za-z0-9_./-]*/)?python3? +'
    call_end="([^A-Za-z0-9.']|\\. |\\.?\$)"
    find -L skills memory -type f -name '*.md' 2>/dev/null | sort >"$work/files"
    while IFS= read -r file; do
        sed -E -e "s#$python\"([^\"]*)$helper\"#$to#g" \
            -e "s#$python($literal|\"[^\"]*\"|[^ \"']*)$helper$call_end#$to\\5#g" \
            "$file" >"$work/new" || exit 3
        name_calls "$work/new" "$file"
        ! cmp -s "$file" "$work/new" || continue
        count=$((count + 1))
        if [ -n "$dry_run" ]; then
            diff -U0 -L "$file" -L "$file" "$file" "$work/new"
            continue
        fi
        mkdir -p "$kept/${file%/*}" || exit 3
        { cp "$file" "$kept/$file.before" && cp "$work/new" "$kept/$file.after"; } || exit 3
        put "$work/new" "$file"
    done <"$work/files"
    find -L ./*.md agents commands core hooks scripts skills -type f 2>/dev/null |
        grep -E '\.(md|sh)$' | grep -v '^skills/.*\.md$' |
        while IFS= read -r other; do name_calls "$other" "$other"; done
    say "$count file(s) ${dry_run:+would be }switched."
}

restore() {
    find "$kept" -name '*.before' 2>/dev/null | sort >"$work/files"
    while IFS= read -r before; do
        file=${before#"$kept/"} file=${file%.before}
        if ! cmp -s "$file" "$kept/$file.after" && ! cmp -s "$file" "$before"; then
            warn "$file has changed since the switch, so it is left alone;" \
                "its original is $PWD/$before"
            status=1
            continue
        fi
        count=$((count + 1))
        [ -n "$dry_run" ] || { put "$before" "$file" && rm -f "$before" "$kept/$file.after"; }
    done <"$work/files"
    [ -n "$dry_run" ] || [ "$status" != 0 ] || rm -rf "$kept"
    say "$count file(s) ${dry_run:+would be }restored."
}

if [ -n "$undo" ]; then restore; else switch; fi
exit "$status"
