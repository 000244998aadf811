#!/bin/sh
# Adds the bundle in this folder to the desktop's menu, for this user. Run it again if the folder moves.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications" "$share/icons/hicolor/scalable/apps"
cp "$here/pareto-planner.svg" "$share/icons/hicolor/scalable/apps/"
{
  grep -v '^Exec=' "$here/pareto-planner.desktop"
  printf 'Exec="%s/pareto-planner" %%f\n' "$here"
} >"$share/applications/pareto-planner.desktop"
echo "Pareto Planner is now in the menu."
