"""Debian's source packages, from the archives that this machine takes its binary packages from.

apt runs on a configuration and state of its own, so it needs no root and changes none of the system's files.
"""
import functools
import re
import subprocess
from pathlib import Path


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout


def as_source_entries(text: str) -> str:
    """Turns a list of apt's sources, in the one-line form or in deb822, into one that asks only for source packages."""
    text = re.sub(r"(?m)^[ \t]*deb(?=[ \t])", "deb-src", text)
    return re.sub(r"(?mi)^Types:.*", "Types: deb-src", text)


def system_source_lists() -> list[Path]:
    settings = output_of("apt-config", "shell", "LIST", "Dir::Etc::SourceList/f", "PARTS", "Dir::Etc::SourceParts/d")
    main, parts = map(Path, re.findall(r"(?m)^(?:LIST|PARTS)='(.*)'$", settings))
    return [file for file in (main, *sorted(parts.glob("*.list")), *sorted(parts.glob("*.sources"))) if file.is_file()]


class SourceArchive:
    """Keeps apt's state in `folder`, which is new. It reads the archives' indexes when it is first asked."""

    def __init__(self, folder: Path):
        self.folder = folder

    @functools.cached_property
    def configuration(self) -> Path:
        for name in "sources", "lists/partial", "cache":
            (self.folder / name).mkdir(parents=True)
        for number, file in enumerate(system_source_lists()):
            (self.folder / "sources" / f"{number}{file.suffix}").write_text(as_source_entries(file.read_text()))
        file = self.folder / "apt.conf"
        file.write_text(f"""
            Dir::Etc::SourceList "/dev/null";
            Dir::Etc::SourceParts "{self.folder}/sources";
            Dir::State::Lists "{self.folder}/lists";
            Dir::Cache "{self.folder}/cache";
            #clear APT::Update;
        """)
        # A vendor's archive may have no sources. That matters only if a package is then not found.
        update = subprocess.run(["apt-get", "-c", file, "update"], check=False, capture_output=True, text=True)
        if update.returncode != 0:
            print(update.stderr, flush=True)
        return file

    def unpack(self, name: str, version: str, folder: Path) -> Path:
        """Downloads a source package into `folder`, and returns the tree with Debian's patches applied."""
        listed = output_of("apt-cache", "-c", self.configuration, "showsrc", "--only-source", name)
        wanted = f"{name}={version}"
        if f"\nVersion: {version}\n" not in listed:
            print(f"The archive no longer has {name} {version}, which is installed. Taking its newest.", flush=True)
            wanted = name
        output_of("apt-get", "-c", self.configuration, "source", "--only-source", wanted, cwd=folder)
        return next(path for path in folder.iterdir() if path.is_dir())
