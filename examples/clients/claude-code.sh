#!/bin/sh
# Runs Claude Code through rolecast. Arguments go to `claude`: ./claude-code.sh -p "Fix the failing test"
set -eu
export ANTHROPIC_BASE_URL="${ROLECAST_URL:-http://127.0.0.1:4100}"
export ANTHROPIC_AUTH_TOKEN="${ROLECAST_API_KEY:-unused}"
# Claude Code keeps its own model names, and the agent's `aliases` map them to roles.
exec claude "$@"
