#!/bin/sh
# Tests each part of the project that exists so far.
# shellcheck source=/dev/null
set -eu

# expect WANTED COMMAND...
expect() {
    wanted=$1
    shift
    got=$("$@")
    [ "$got" = "$wanted" ] || { echo "FAIL: $* gives $got, not $wanted" && exit 1; }
}

if [ -e lib/fine.sh ]; then
    . ./lib/fine.sh
    expect 60 fine_for 3
    expect 500 fine_for 365
fi
if [ -e lib/money.sh ]; then
    . ./lib/money.sh
    expect 0.60 dollars 60
    expect 5.00 dollars 500
fi
if [ -e owed.sh ]; then
    expect 'You owe 0.60' sh owed.sh 3
fi
echo 'All tests pass.'
