# As root, in a guest with systemd. The servers run as ordinary users.
arena=/opt/swoop/bin/arena
built=/opt/checkout/tests/bots/built
address=http://localhost:8000

soon() {
  for try in $(seq 300); do
    "$@" >/dev/null 2>&1 && return
    sleep 2
  done
  echo "never true: $*"
  return 1
}
is_healthy() { curl --silent --fail $address/healthz; }
has_played() { curl --silent "$address/api/v1/matches?bot=ada" | grep -q ada; }
none_of() { ! pgrep --full "$1"; }

# It takes an upload that must be built, and plays it on the ladder.
serves() {
  ARENA_TOKEN=$1 $arena push $built/make --server $address
  soon has_played
}

echo "== the systemd unit"
useradd --system swoop
install -d -o swoop /var/lib/swoop
echo 'rules: {target: 1}' >/var/lib/swoop/term.yaml
systemctl start swoop
soon is_healthy
journalctl -u swoop | grep 'http://.*/invit'
serves "$(cd /var/lib/swoop && runuser -u swoop $arena token ada)"
systemctl kill --kill-whom=main --signal=KILL swoop
soon sh -c 'test "$(systemctl show --value -p NRestarts swoop)" = 1'
soon has_played
systemctl stop swoop
test "$(systemctl show --value -p Result swoop)" = success
none_of /opt/swoop/bin
echo "it served, came back after a kill, and stopped cleanly"

echo "== the Dockerfile, under rootless podman"
useradd --create-home organiser
loginctl enable-linger organiser
runtime=/run/user/$(id -u organiser)
soon test -S "$runtime/bus"
cd /opt/checkout
podman() { runuser -u organiser -- env XDG_RUNTIME_DIR="$runtime" podman "$@"; }
podman --storage-driver overlay import --quiet /opt/base.tar debian:12-slim
eval "$(grep '^podman build' docs/hosting/running-the-server.md)"
eval "$(sed -n '/^podman run/,/swoop-arena$/p' docs/hosting/running-the-server.md)"
soon is_healthy
podman logs swoop | grep "$address/invit"
# The check builds it, and plays it in the sandbox.
ARENA_TOKEN=$(podman exec swoop arena token ada) $arena push $built/make --server $address
echo "it served, and accepted an upload"
