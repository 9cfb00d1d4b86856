"""The installer's hands: says each step, and takes it unless this is a dry run."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from wiring.files import drafted, replace
from wiring.problem import Problem


@dataclass(frozen=True)
class Machine:
    """With a `root`, files go below that folder and no program is run."""

    root: Path | None
    dry_run: bool

    def __post_init__(self) -> None:
        if self.real and not (shutil.which("apt-get") and shutil.which("systemctl")):
            raise Problem("This needs Debian or Ubuntu with systemd. Elsewhere, use: play")
        if self.real and os.geteuid() != 0:
            raise Problem("This changes the system, so run it with sudo, or try --dry-run.")

    @property
    def real(self) -> bool:
        return not (self.root or self.dry_run)

    @property
    def booted(self) -> bool:
        """False in an image that is being built, where services start at its first boot."""
        return self.dry_run or self.at(Path("/run/systemd/system")).exists()

    def at(self, path: Path) -> Path:
        return self.root / path.relative_to("/") if self.root else path

    def _may(self, step: str) -> bool:
        print(f"Would {step}" if self.dry_run else step[0].upper() + step[1:], flush=True)
        return not self.dry_run

    def write(self, path: Path, text: str) -> None:
        if self._may(f"write {self.at(path)}"):
            self.at(path).parent.mkdir(parents=True, exist_ok=True)
            replace(self.at(path), text.encode(errors="surrogateescape"))

    def copy(self, source: Path, path: Path) -> None:
        """Without the original's rights, which may keep the services out."""
        if self._may(f"copy {source} to {self.at(path)}"):
            for file in filter(Path.is_file, [source, *source.rglob("*")]):
                copy = self.at(path) / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                with drafted(copy) as draft:
                    shutil.copyfile(file, draft)

    def link(self, path: Path, target: Path) -> None:
        if self._may(f"link {self.at(path)} to {target}"):
            draft = self.at(path).with_name(f".{path.name}.new")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.unlink(missing_ok=True)
            draft.symlink_to(target)
            draft.replace(self.at(path))

    def remove(self, path: Path) -> None:
        there = self.at(path)
        if os.path.lexists(there) and self._may(f"remove {there}"):
            if there.is_dir() and not there.is_symlink():
                shutil.rmtree(there)
            else:
                there.unlink()

    def run(
        self, *words: str | Path, may_fail: bool = False, env: dict[str, str] | None = None
    ) -> None:
        line = list(map(str, words))
        if self.root or not self._may(f"run {shlex.join(line)}"):
            return
        status = subprocess.run(line, env=os.environ | (env or {}), cwd="/").returncode
        if status and not may_fail:
            raise Problem(
                f"{Path(line[0]).name} failed, as it says above. Mend that and run this again."
            )
