# What the passes on other platforms share. Each has a scratch folder, and a wheel of the checkout.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
tools=$checkout/.venv/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
umask 022
chmod 755 "$scratch"
cd "$scratch"

"$tools/pip" wheel --quiet --no-deps --wheel-dir dist "$checkout"
wheel=$(echo "$scratch"/dist/*.whl)

# install_for PLATFORM DIR: the product and its dependencies. pip cannot judge another's markers.
install_for() {
  "$tools/uv" pip install --quiet --system-certs --python "$tools/python" --link-mode copy \
    --python-platform "$1" --target "$2" -c "$checkout/constraints.txt" "$wheel"
  "$tools/python" -m compileall -qq -j0 -x /tests/ "$2" || true # or emulation would do it, slowly
}

# debian ARCHITECTURE VARIANT DIR PACKAGE...: a root file system, from this machine's own mirror.
debian() {
  local mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  mmdebstrap --quiet --architectures="$1" --variant="$2" --include="${*:4}" \
    --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr bookworm "$3" "$mirror"
}

# initrd BUSYBOX KERNEL_DIR "MODULE..." <SCRIPT: writes ./initrd, which loads those and runs that.
initrd() {
  local root module
  root=$(mktemp -d -p "$scratch") && chmod 755 "$root"
  mkdir "$root"/{proc,sys,dev,tmp,modules}
  cp "$1" "$root/busybox"
  {
    echo '#!/busybox sh'
    echo '/busybox mount -t proc p /proc; /busybox mount -t sysfs s /sys; /busybox mount -t devtmpfs d /dev'
    for module in virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci $3; do
      find "$2" -name "$module.ko" -exec cp {} "$root/modules" \;
      echo "/busybox insmod /modules/$module.ko 2>/dev/null"
    done
    cat
  } >"$root/init"
  chmod +x "$root/init"
  (cd "$root" && find . | cpio --quiet -o -H newc) >initrd
}

# boot SECONDS KERNEL_DIR "KERNEL_WORDS" QEMU...: in software, with no network. It must say "status 0".
boot() {
  timeout "$1" "${@:4}" -accel tcg -nic none -display none -monitor none -serial stdio -no-reboot \
    -kernel "$2"/boot/vmlinuz-* -initrd initrd -append "$3 quiet loglevel=0 mitigations=off panic=-1" \
    </dev/null | stdbuf -o0 tr -d '\r' | tee console
  grep -qx 'status 0' console
}

# as_nobody ROOT BUSYBOX KERNEL_DIR SCRIPT SECONDS "KERNEL_WORDS" QEMU...
# Runs SCRIPT as an ordinary user. The guest reads ROOT's /usr and /etc, and ./guest as /opt.
as_nobody() {
  local root=$1 share=security_model=none,readonly=on,multidevs=remap
  cp -r "$here"/{in-guest,../bots/built} guest
  initrd "$2" "$3" "netfs fscache 9pnet 9pnet_virtio 9p" <<INIT
/busybox mount -t tmpfs -o mode=1777 t /tmp; /busybox ip link set lo up
/busybox ln -s usr/bin usr/sbin usr/lib usr/lib64 /
for folder in usr etc opt; do
  /busybox mkdir /\$folder
  /busybox mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 \$folder /\$folder
done
/usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups /usr/bin/env -i HOME=/tmp/home \\
  LANG=C.UTF-8 PATH=/opt/venv/bin:/usr/bin sh -c \\
  'mkdir \$HOME; cd \$HOME; uname -srm; sh -e /opt/in-guest/$4; echo status \$?' 2>&1 </dev/null | /busybox cat
/busybox poweroff -f
INIT
  boot "$5" "$3" "$6" "${@:7}" -m 2048 \
    -virtfs "local,path=$root/usr,mount_tag=usr,$share" \
    -virtfs "local,path=$root/etc,mount_tag=etc,$share" \
    -virtfs "local,path=$scratch/guest,mount_tag=opt,$share"
}

# guest_venv PLATFORM: ./guest/venv, which is /opt/venv in the guest, over Debian's own Python.
guest_venv() {
  /usr/bin/python3 -m venv --without-pip guest/venv
  install_for "$1" guest/venv/lib/python3.11/site-packages
  printf '#!/bin/sh\nexec /opt/venv/bin/python -P -m arena "$@"\n' >guest/venv/bin/arena
  chmod +x guest/venv/bin/arena
}
