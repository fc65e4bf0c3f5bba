#!/bin/sh
# Installs or upgrades Foyer for this user, and keeps it running as a service. docs/running.md has the details.
set -eu

USAGE='Usage: sh install.sh GIT_URL [--ref BRANCH_OR_TAG] [--no-service]
       sh install.sh --back [--no-service]'
COMPILER='Where no prebuilt SQLite can be fetched, it is compiled with python3, make and a C++ compiler
(Debian: sudo apt install python3 make g++; macOS: xcode-select --install).'

say() { printf '%s\n' "$@"; }
fail() { say "$@" >&2; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
quoted() { printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"; }
absolute() { case $1 in /*) say "$1" ;; \~/*) say "$HOME/${1#??}" ;; *) say "$PWD/$1" ;; esac; }

# Runs the `foyer` of a release, or of a link to one.
foyer_in() {
  script=$root/$1/dist/gateway/cli/main.js
  shift
  "$node" "$script" "$@"
}

read_arguments() {
  url='' ref=HEAD back=false service=true
  while [ $# -gt 0 ]; do
    case $1 in
      --ref) [ $# -gt 1 ] || fail "$USAGE"; ref=$2; shift ;;
      --back) back=true ;;
      --no-service) service=false ;;
      -h | --help) say "$USAGE"; exit 0 ;;
      -*) fail "$USAGE" ;;
      *) [ -z "$url" ] || fail "$USAGE"; url=$1 ;;
    esac
    shift
  done
  if $back; then [ -z "$url" ]; else [ -n "$url" ]; fi || fail "$USAGE"
  if [ -d "$url" ]; then url=$(absolute "$url"); fi
}

check_machine() {
  if $service && [ "$(id -u)" = 0 ]; then
    fail 'Foyer should not run as root. Run this as an ordinary user. To make one:' \
      '  useradd --create-home --shell /bin/bash foyer && loginctl enable-linger foyer && su - foyer'
  fi
  has git || fail 'git is missing. Install it (Debian: sudo apt install git), and run this again.'
  { has node && has npm; } ||
    fail 'Node or npm is missing. Install Node 20.19 or later (Debian 13: sudo apt install nodejs npm), and run this again.'
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a === 20 && b >= 19) ? 0 : 1)' ||
    fail "Foyer needs Node 20.19 or later, and this is $(node --version). Install a newer one, and run this again."
  node=$(node -p process.execPath)
  major=$("$node" -p 'process.versions.node.split(".")[0]')
  { has python3 && has make && { has c++ || has g++; }; } || say "There is no complete compiler here. $COMPILER"
}

enter_folder() {
  root=$(absolute "${FOYER_INSTALL:-$HOME/.local/share/foyer}")
  mkdir -p "$root/releases"
  mkdir "$root/lock" 2>/dev/null || fail "Another installation is under way. If none is, remove $root/lock."
  trap 'rm -rf "$root/next" "$root/lock"' EXIT
  trap 'exit 1' HUP INT TERM
  # An upgrade keeps to the home that was chosen before.
  FOYER_HOME=$(absolute "${FOYER_HOME:-$(cat "$root/home" 2>/dev/null || say "$HOME/.foyer")}")
  export FOYER_HOME
  old=$(readlink "$root/current" || true)
}

# Builds beside the running release, which a failure therefore leaves as it is. Sets `new`.
build() {
  next=$root/next
  rm -rf "$next"
  git init --quiet "$next"
  git -C "$next" fetch --quiet --depth 1 -- "$url" "$ref" ||
    fail 'That could not be fetched. Check the address, the --ref and your access. Nothing has changed.'
  git -C "$next" checkout --quiet --detach FETCH_HEAD
  # SQLite's binding works only on the major version of Node that built it.
  new=releases/$(git -C "$next" rev-parse --short=12 HEAD)-node$major
  if [ -d "$root/$new" ]; then return; fi

  say "Building ${new#*/}. It takes a few minutes."
  (
    cd "$next" &&
      JOBS=${JOBS:-max} npm ci --include=dev --no-audit --no-fund &&
      npm prune --omit=dev --ignore-scripts --no-audit --no-fund &&
      "$node" -e 'new (require("better-sqlite3"))(":memory:")' &&
      foyer_in next --version
  ) >"$root/build.log" 2>&1 ||
    fail "$(tail -n 20 "$root/build.log")" '' "The build failed, and nothing has changed. All of its output is in $root/build.log." "$COMPILER"
  rm -rf "$next/.git"
  mv "$next" "$root/$new"
}

# It comes after the build, so that it misses as little as can be. Sets `backup`.
back_up() {
  [ -f "$FOYER_HOME/foyer.db" ] || return 0
  mkdir -p "$root/backups"
  chmod 700 "$root/backups"
  backup=$root/backups/$(date -u +%Y%m%dT%H%M%SZ)-before-${new#*/}.tar.gz
  # The old release knows the data best, unless it was built for another Node.
  if [ "${old##*-}" = "${new##*-}" ]; then maker=$old; else maker=$new; fi
  foyer_in "$maker" backup "$backup" ||
    fail "The backup failed, so nothing was upgraded. Mend that, and run this again. For a damaged database, stop Foyer and run: FOYER_HOME=$(quoted "$FOYER_HOME") $(quoted "$node") $(quoted "$root/$new/dist/gateway/cli/main.js") repair"
}

switch_release() {
  if [ -n "$old" ]; then ln -sfn "$old" "$root/previous"; fi
  ln -sfn "$new" "$root/current"
}

write_command() {
  say "$FOYER_HOME" >"$root/home"
  mkdir -p "$HOME/.local/bin"
  # It may be a link of npm's, and writing through that would destroy its target.
  rm -f "$HOME/.local/bin/foyer"
  cat >"$HOME/.local/bin/foyer" <<EOF
#!/bin/sh
[ -n "\${FOYER_HOME:-}" ] || export FOYER_HOME=$(quoted "$FOYER_HOME")
exec $(quoted "$node") $(quoted "$root/current/dist/gateway/cli/main.js") "\$@"
EOF
  chmod +x "$HOME/.local/bin/foyer"
}

# Keeps the last two releases and the last three backups.
tidy() {
  for path in "$root"/releases/*; do
    case releases/${path##*/} in "$new" | "$(readlink "$root/previous")") ;; *) rm -rf "$path" ;; esac
  done
  set -- "$root"/backups/*-before-*.tar.gz
  while [ $# -gt 3 ]; do rm -f "$1"; shift; done
}

# With the last backup that was taken before the release that is being left.
explain_restore() {
  for path in "$root"/backups/*-before-"${old#*/}".tar.gz; do backup=$path; done
  [ -f "$backup" ] || return 0
  say 'If the newer release has changed the format of the data, put that back too. What came since is then lost:' \
    "  foyer service uninstall && foyer restore --replace $(quoted "$backup") && foyer service install"
}

explain_way_back() {
  if $back; then
    explain_restore
  elif [ -n "$old" ] && [ "$old" != "$new" ]; then
    say "To go back to ${old#*/}: FOYER_INSTALL=$(quoted "$root") sh $(quoted "$root/$new/install.sh") --back$($service || say ' --no-service')"
  fi
}

main() {
  read_arguments "$@"
  check_machine
  enter_folder
  backup=''
  if $back; then
    new=$(readlink "$root/previous") || fail "There is no earlier release in $root."
    [ "${new##*-node}" = "$major" ] ||
      fail "The earlier release was built for Node ${new##*-node}, and this is Node $major. Run this with that Node," \
        'or build it anew: give the GIT_URL, and its branch or tag with --ref. Nothing has changed.'
  else
    build
  fi

  if [ "$new" = "$old" ]; then
    say "Foyer is up to date (${new#*/})."
  else
    $back || back_up
    switch_release
  fi
  write_command

  if ! $service; then
    # shellcheck disable=SC2016
    say "Foyer ${new#*/} is installed. Start it with \`foyer start\`, or restart it if it runs." 'Then `foyer open` signs you in.'
  elif [ "$new" != "$old" ] || ! foyer_in current status >/dev/null 2>&1; then
    foyer_in current service install || fail "$(explain_way_back)"
  fi
  tidy
  { $back && $service; } || explain_way_back
  case :$PATH: in *":$HOME/.local/bin:"*) ;; *) say "The command is $HOME/.local/bin/foyer. Put that folder on your PATH." ;; esac
  if $service; then
    say '' "To sign in (\`foyer open\` gives another link):"
    foyer_in current open --no-browser
  fi
}

# Nothing runs before the whole script has arrived, and nothing reads from the pipe that brings it.
main "$@" </dev/null
