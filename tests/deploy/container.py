"""A fresh Debian in systemd-nspawn, so that nothing is ever installed on the machine itself."""

import contextlib
import os
import secrets
import shutil
import signal
import ssl
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.needs import ROOT, program
from tests.waiting import running, until

CLONE = "/root/melody-triangle"


def _output(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def _mirror():
    form = "--format=$(ORIGIN) $(CODENAME) $(REPO_URI)"
    for line in _output(program("apt-get"), "indextargets", form).splitlines():
        origin, *rest = line.split()
        if origin == "Debian" and "-" not in rest[0]:
            return rest
    pytest.skip("needs Debian's package lists: apt-get update")


@contextlib.contextmanager
def _own_cgroup():
    """Without a systemd outside, nothing else would keep the container's cgroups apart."""
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    roots = [m[1] for m in mounts if m[2] == "cgroup2" or "name=systemd" in m[3]]
    name = f"triangle-{secrets.token_hex(4)}"
    groups = [Path(root, name) for root in roots]
    for group in groups:
        group.mkdir()
    try:
        joins = "".join(f"echo $$ > {group}/cgroup.procs; " for group in groups)
        yield ["sh", "-c", f'{joins}exec "$@"', "-"]
    finally:
        for group in groups:
            for folder, _, _ in os.walk(group, topdown=False):
                with contextlib.suppress(OSError):
                    Path(folder).rmdir()


class Container:
    def __init__(self, root):
        if os.geteuid() != 0:
            pytest.skip("needs root, for systemd-nspawn")
        self.root = root
        self._nspawn = [program("systemd-nspawn"), "-q", "-D", root]
        self._nspawn += ["--register=no", "--keep-unit", "--console=pipe"]

    def __enter__(self):
        # In memory: writing and deleting a system's many small files takes minutes on a disk.
        _output("mount", "-t", "tmpfs", "-o", "mode=755", "container", self.root)
        return self

    def __exit__(self, *_):
        _output("umount", "--lazy", self.root)

    def make(self):
        suite, mirror = _mirror()
        options = ["--variant=minbase", "--include=systemd,dbus"]
        _output(program("mmdebstrap"), *options, suite, self.root, mirror)
        for name in _output("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
            self.at(f"{CLONE}/{name}").parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.at(f"{CLONE}/{name}"))

    def at(self, path):
        return self.root / str(path).lstrip("/")

    def run_online(self, *line):
        """Before it boots, reaching the registries in whatever way this machine does."""
        shutil.copy(ssl.get_default_verify_paths().cafile, self.at("/root/trusted.pem"))
        told = {k: v for k, v in os.environ.items() if k.upper().endswith(("_PROXY", "INDEX_URL"))}
        told |= dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), "/root/trusted.pem")
        settings = [f"--setenv={key}={value}" for key, value in told.items()]
        with _own_cgroup() as enter:
            return _output(*enter, *self._nspawn, *settings, f"--chdir={CLONE}", *line)

    @contextlib.contextmanager
    def booted(self):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with (
            _own_cgroup() as enter,
            running(*self._nspawn, "-b", "--private-network", line=enter, **quiet) as nspawn,
        ):

            def systemd():
                return [p for p in psutil.Process(nspawn.pid).children() if p.name() == "systemd"]

            self._init = until(systemd)[0]
            try:
                yield
            finally:
                self._init.send_signal(signal.SIGKILL)  # as staff do, at the wall
                nspawn.wait(30)

    def run(self, *line):
        enter = [program("nsenter"), f"--target={self._init.pid}", "--all"]
        path = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin"}
        return subprocess.run([*enter, *map(str, line)], capture_output=True, text=True, env=path)
