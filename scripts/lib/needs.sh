# Finds or installs the programs that tests run against. Source it from bash.

apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need $1. Install it, put it on PATH and run this again." >&2
    exit 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  [ -n "${apt_is_updated-}" ] || "${as_root[@]}" apt-get update -qq
  apt_is_updated=yes
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_chromium() {
  command -v chromium chromium-browser google-chrome >/dev/null || apt_install chromium fonts-dejavu-core
}

# It only makes tests faster, so a system that has no package of it goes without.
want_headless_shell() {
  command -v chromium-headless-shell >/dev/null || ! apt-cache show chromium-headless-shell >/dev/null 2>&1 ||
    apt_install chromium-headless-shell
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

# Debian keeps it off the PATH of all but root.
need_nginx() {
  PATH=$PATH:/usr/sbin command -v nginx >/dev/null || apt_install nginx
}

need_openssl() {
  command -v openssl >/dev/null || apt_install openssl
}

# It gives one process a hosts file of its own. The loader complains of a library that it cannot find.
need_nss_wrapper() {
  [ -z "$(LD_PRELOAD=libnss_wrapper.so env true 2>&1)" ] || apt_install libnss-wrapper
}
