# Runs steps side by side, and keeps their output apart. Source it from bash; it takes the EXIT trap.

job_folder=$(mktemp -d)

# step NAME COMMAND...: runs it now, and ends the script if it fails.
step() {
  local began=$SECONDS
  echo "==> $1"
  "${@:2}" || fail "$1"
  echo "==> $1: passed in $((SECONDS - began)) s"
}

# start NAME COMMAND...: runs it in the background, in a process group of its own.
start() {
  set -m
  step "$@" >"$job_folder/$1.log" 2>&1 </dev/null &
  set +m
  echo $! >"$job_folder/$1.pid"
}

# finish NAME...: waits for each, shows its output, and ends the script if it has failed.
finish() {
  local name status
  for name; do
    status=0
    wait "$(cat "$job_folder/$name.pid")" || status=$?
    rm "$job_folder/$name.pid"
    cat "$job_folder/$name.log"
    [ "$status" = 0 ] || exit "$status"
  done
}

fail() {
  echo "==> $1: FAILED" >&2
  exit 1
}

end_jobs() {
  local file
  for file in "$job_folder"/*.pid; do
    [ -e "$file" ] || continue
    kill -- "-$(cat "$file")" 2>/dev/null || true
    echo "==> $(basename "$file" .pid): not waited for" >&2
  done
  rm -rf "$job_folder"
}
trap end_jobs EXIT
