#!/bin/sh
# One session through rolecast with curl: a call in each protocol, and then a score. Usage: ./curl.sh [SESSION]
set -eu
url="${ROLECAST_URL:-http://127.0.0.1:4100}/v1"
session="${1:-curl-$(date +%s)-$$}"

post() {
  curl --silent --show-error --fail-with-body "$url/$1" --data "$2" \
    --header "Authorization: Bearer ${ROLECAST_API_KEY:-unused}" \
    --header "Content-Type: application/json" \
    --header "X-Session-Id: $session"
  echo
}

hello='[{"role": "user", "content": "Hello"}]'
echo "Session: $session"
stream=$(post chat/completions '{"model": "notes/writer", "stream": true, "messages": '"$hello"'}') || true
printf '%s\n' "$stream"
# A stream has status 200 from its first byte on, so only its last event says that it is whole.
printf '%s\n' "$stream" | grep -q '^data: \[DONE\]' || { echo "The answer is not complete." >&2; exit 1; }
post responses '{"model": "notes/writer", "input": '"$hello"'}'
post messages '{"model": "notes/editor", "max_tokens": 100, "messages": '"$hello"'}'
post sessions/end '{"agent": "notes", "session": "'"$session"'", "score": 1}'
