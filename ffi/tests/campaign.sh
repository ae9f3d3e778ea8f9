#!/usr/bin/env bash
# campaign.sh PACK FIGHT PARTY_JSON: runs campaign.c under valgrind, after `cargo build --workspace`.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
built="${CARGO_TARGET_DIR:-$root/target}/debug"
pack=$1
[ ! -e "$pack" ] || pack=$(realpath "$pack")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

compile() { cc -std=c11 -g -Wall -Wextra -Werror -pthread -I "$root/ffi" "$root/ffi/tests/campaign.c" "$@"; }
compile -o "$folder/shared" -L "$built" -Wl,-rpath,"$built" -lbosswright_ffi
"$root/ffi/seal" "$built/libbosswright_ffi.a" "$folder/libbosswright.a"
compile -o "$folder/static" -s "$folder/libbosswright.a" -lstdc++ -lm -ldl

cd "$folder"
for step in begin finish; do ./static $step "$pack" "$2" "$3"; done
rm campaign.json fight.suspended unbroken.log
for step in begin finish; do
    valgrind --quiet --error-exitcode=1 --leak-check=full ./shared $step "$pack" "$2" "$3"
done
