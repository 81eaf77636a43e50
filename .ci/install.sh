# Sourced by the suites: installs what a bare Debian machine lacks.

apt_install() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=""
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq >&2
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Prints the folder of a conda-forge environment that holds the packages.
conda_env() {
  local name=$1 folder
  shift
  folder="${XDG_CACHE_HOME:-$HOME/.cache}/ctrlx-mcp-ci/$name-$(echo "$@" | cksum | cut -d' ' -f1)"
  if [ ! -e "$folder/.complete" ]; then
    rm -rf "$folder"
    micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2 || return
    touch "$folder/.complete"
  fi
  echo "$folder"
}
