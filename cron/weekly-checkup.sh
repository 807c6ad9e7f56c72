#!/bin/bash
# Runs the checkup from a scheduler. Hermes's cron drops stderr, and replaces the output of a
# script that fails with a misleading alert, so everything goes to stdout and the status is 0.
# `weekly-checkup install` writes this file with the next line filled in.
checkup=(weekly-checkup --scheduled)

if ! command -v "${checkup[0]}" >/dev/null; then
  echo "The weekly checkup did not run: ${checkup[0]} is missing."
  echo "Install hermes-lean again, then run: weekly-checkup install"
  exit 0
fi
"${checkup[@]}" "$@" 2>&1 || echo "The weekly checkup did not finish (status $?)."
exit 0
