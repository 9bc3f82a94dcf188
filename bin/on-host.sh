#!/bin/sh
# Run one agent on another machine, and bring its changes back
#
# Examples:
#   run-plan.sh plan.md --agent claude -j 4 --hosts build1,build2
#
# Usage:
#   on-host.sh HOST TREE SETUP SETUP_FOLDER IGNORED_FILES <JOB
#
# This is the part of run-plan.sh --hosts that moves files. GNU parallel copies the git
# worktree TREE to HOST, runs the SETUP command and run-agent there, and fetches a patch,
# which is applied to TREE. The agent's report then goes to stdout, and its log to stderr.
# IGNORED_FILES names further files to send, one on each line.
#
# HOST needs sshd, rsync, perl, git, run-agent and the agent. PARALLEL_SSH replaces ssh.
#
# Exit status:
#   0  The agent's report came back.
#   2  The usage is wrong.
#   3  The host gave no result.

# On the host, where nothing of plankit is needed but run-agent.
if [ "${1-}" = --there ]; then
    set -e
    trap 'tar -cf result.tar log patch report' EXIT
    touch log patch report
    exec >>log 2>&1
    mkdir work
    tar -xf work.tar -C work
    git -C work init --quiet
    git -C work add --all --force
    (setup=$(cat setup) && folder=$(cat setup-in) && cd "work/$folder" && sh -c "$setup")
    git -C work add --all
    git -C work -c user.name=plankit -c user.email=plankit@localhost \
        commit --quiet --no-verify --no-gpg-sign --allow-empty --message 'Before the task'
    before=$(git -C work rev-parse HEAD)
    run-agent --job job >unsent-report || :
    git -C work add --all
    git -C work diff-index --cached --binary --patch "$before" >./patch
    mv unsent-report report
    exit
fi

case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
[ ! -L "$self" ] || self=$(readlink -f "$self")
# shellcheck source=bin/plankit-env.sh
. "${self%/*}/plankit-env.sh"

help_if_asked "$@"
[ $# = 5 ] || die 2 'this is for run-plan.sh --hosts to call; see --help'
host=$1 tree=$2
start_work
cat >"$work/job"
cp "$self" "$work/on-host.sh"
say "$3" >"$work/setup"
say "$4" >"$work/setup-in"
cd "$tree" || exit 3
{ git ls-files -z --cached --others --exclude-standard && printf %s "$5" | tr '\n' '\0'; } |
    tar -cf "$work/work.tar" --exclude .git --null -T - || exit 3

cd "$work" || exit 3
tar -cf job.tar on-host.sh job setup setup-in work.tar || exit 3
ssh="${PARALLEL_SSH:-ssh} -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15"
parallel --plain --ssh "$ssh" --sshlogin "1/$host" --workdir ... --transferfile {} \
    --return result.tar --cleanup 'tar -xf {} && sh on-host.sh --there' ::: job.tar >&2
tar -xf result.tar log patch report 2>/dev/null || die 3 "$host gave no result"
cat log >&2
[ ! -s patch ] || git -C "$tree" apply --whitespace=nowarn "$work/patch" || exit 3
cat report
