# shellcheck shell=bash
# What the scripts in this folder share. Their first argument is the build folder.
set -u
build=$(realpath "$1")
cosim=$build/cosim/cli/cosim
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp "$build/scenarios/queue/corrected.32x" game.32x

fail() {
    echo "line ${BASH_LINENO[-2]}: $*"
    head -c 1000 err
    exit 1
}

# ends STATUS TEXT COMMAND...: the command ends with that status and says TEXT on standard error.
ends() {
    local status=0
    "${@:3}" >out 2>err || status=$?
    [ "$status" = "$1" ] || fail "${*:3}: status $status, not $1"
    [ -z "$2" ] || grep -qF -- "$2" err || fail "\"$2\" was not said"
}

run() {
    "$cosim" run "$@"
}
