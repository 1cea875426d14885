#!/bin/sh
# Runs Codex through rolecast. Arguments go to `codex`: ./codex.sh exec "Fix the failing test"
set -eu
export ROLECAST_API_KEY="${ROLECAST_API_KEY:-unused}"
url="${ROLECAST_URL:-http://127.0.0.1:4100}/v1"
# Under a role's name, Codex sends requests that suit any candidate, and not only its own default model.
exec codex -c model=codex/main -c model_provider=rolecast \
  -c "model_providers.rolecast={name=\"rolecast\", base_url=\"$url\", env_key=\"ROLECAST_API_KEY\"}" "$@"
