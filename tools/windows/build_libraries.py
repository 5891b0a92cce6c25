#!/usr/bin/env python3
"""Builds Kiln's libraries for Windows into ~/.cache/kiln/windows, in the versions that apt has installed for Linux.

Each has a stamp of its own, so only what is new or changed is built. tools/install.sh --windows runs this.
"""
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from debian_sources import SourceArchive, output_of

ROOT = Path(__file__).resolve().parents[2]
RECIPES = Path(__file__).resolve().parent / "libraries"
PREFIX = Path.home() / ".cache/kiln/windows"
WORK = PREFIX / "work"
COMPILER = "x86_64-w64-mingw32-g++-posix"
FLAGS = "-O2 -DNDEBUG -w"

# Their headers and CMake packages serve any system as they are.
HEADER_ONLY = [
    "libcli11-dev", "libexpected-dev", "libfmt-dev", "libglm-dev", "libstb-dev", "libtinygltf-dev",
    "libtinyobjloader-dev", "libvulkan-volk-dev", "nlohmann-json3-dev", "spirv-headers",
]
# Each has a recipe in libraries/, and stands after those whose headers it includes.
COMPILED = [
    "libvulkan-dev", "libglfw3-dev", "libimgui-dev", "libexif-dev", "liblodepng-dev", "libmimalloc-dev",
    "libimath-dev", "libopenexr-dev", "libtomlplusplus-dev", "libuv1-dev", "libxxhash-dev", "libzstd-dev",
    "libgtest-dev", "libspirv-cross-c-shared-dev", "glslang-dev", "spirv-tools",
]
# Debian builds these for MinGW, and they are linked in too. Only their licences are wanted.
PREBUILT = ["gcc-mingw-w64-base", "libz-mingw-w64", "mingw-w64-common"]


def source_of(package: str) -> tuple[str, str]:
    """The name and version of the source package that an installed package was built from."""
    words = output_of("dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}\n", package).split()
    return words[0], words[1]


def without_comments(recipe: Path) -> str:
    return re.sub(r"(?m)^\s*#.*\n", "", recipe.read_text())


def stamp_of(package: str) -> str:
    """Names all that the package's files in the prefix depend on."""
    parts = list(source_of(package))
    if package in COMPILED:
        recipe = without_comments(RECIPES / "CMakeLists.txt") + without_comments(RECIPES / f"{package}.cmake")
        parts += [output_of(COMPILER, "-dumpversion").strip(), FLAGS, hashlib.sha256(recipe.encode()).hexdigest()]
    return " ".join(parts)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def copy_headers(package: str) -> None:
    for line in output_of("dpkg-query", "--listfiles", package).splitlines():
        if line.startswith(("/usr/include/", "/usr/share/cmake/")) and Path(line).is_file():
            copy(Path(line), PREFIX / Path(line).relative_to("/usr"))


def copy_licence(package: str) -> None:
    """Writes share/NAME/copyright, as vcpkg does, with the common licences that Debian's file only points to."""
    text = Path("/usr/share/doc", package, "copyright").read_text()
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))):
        if Path(name).is_file():
            text += f"\n\n{name}:\n\n{Path(name).read_text()}"
    folder = PREFIX / "share" / source_of(package)[0]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "copyright").write_text(text)


def build(package: str, archive: SourceArchive) -> None:
    print(f"Building {source_of(package)[0]} for Windows", flush=True)
    folder = WORK / package
    folder.mkdir(parents=True)
    settings = {
        "PACKAGE": package,
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": str(PREFIX),
        "CMAKE_TOOLCHAIN_FILE": str(ROOT / "cmake/mingw-w64.cmake"),
    }
    for language in "C", "CXX":
        settings[f"CMAKE_{language}_FLAGS_RELEASE"] = FLAGS
        settings[f"CMAKE_{language}_COMPILER_LAUNCHER"] = "ccache"
    if "${SOURCE}" in without_comments(RECIPES / f"{package}.cmake"):
        settings["SOURCE"] = str(archive.unpack(*source_of(package), folder))
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    output_of("cmake", "-G", "Ninja", "-S", RECIPES, "-B", folder / "build", *definitions)
    jobs = len(os.sched_getaffinity(0))
    output_of("cmake", "--build", folder / "build", "--target", "install", "--parallel", str(jobs))
    shutil.rmtree(folder)


def install_missing() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    archive = SourceArchive(WORK / "apt")
    for package in HEADER_ONLY + COMPILED + PREBUILT:
        file, stamp = PREFIX / "stamps" / package, stamp_of(package)
        if file.exists() and file.read_text() == stamp:
            continue
        file.unlink(missing_ok=True)
        if package in COMPILED:
            build(package, archive)
        elif package in HEADER_ONLY:
            copy_headers(package)
        copy_licence(package)
        file.write_text(stamp)
    shutil.rmtree(WORK, ignore_errors=True)


def main() -> None:
    (PREFIX / "stamps").mkdir(parents=True, exist_ok=True)
    with open(PREFIX / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            install_missing()
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.output}\nThis failed: {' '.join(map(str, error.cmd))}")


if __name__ == "__main__":
    main()
