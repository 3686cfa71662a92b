# Finds or installs the programs that tests run against. Source it from bash.

apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need $1. Install it, put it on PATH and run this again." >&2
    exit 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_chromium() {
  command -v chromium chromium-browser google-chrome >/dev/null || apt_install chromium fonts-dejavu-core
}

# Debian keeps the server's programs off PATH.
postgres_programs() {
  local initdb
  initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
  [ -x "$initdb" ] && dirname "$initdb"
}

need_postgres() {
  postgres_programs >/dev/null || apt_install postgresql
}
