#!/bin/sh
# Splits a pair of eights at a practice table with chosen cards: examples/curl.sh URL
set -eu
SERVER=${1:-http://127.0.0.1:8000}
API=${SERVER%/}/api/v1
TOKEN=

post() {
    path=$1
    shift
    answer=$(curl -sS --fail-with-body -X POST ${TOKEN:+-H "Authorization: Bearer $TOKEN"} "$API$path" "$@") ||
        { echo "$answer" >&2; exit 1; }
}
# The first string of this name in the last answer. For anything more, use jq.
field() { printf '%s\n' "$answer" | grep -o "\"$1\":\"[^\"]*\"" | head -n 1 | cut -d '"' -f 4; }

post /players -d "username=curl-$(date +%s)-$$"
TOKEN=$(field token)
post /tables -d name=Example -d practice=true -d 'script=8S 6C 8H TD 3D 9S 2C 7H KD'
TABLE=/tables/$(field id)

post "$TABLE/join" -d buy_in=100
post "$TABLE/bet" -d amount=10
for move in split double hit stand; do
    post "$TABLE/$move"
    echo "$move: stake $(field stake)"
done
post "$TABLE/leave"
