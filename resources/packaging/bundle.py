"""Makes the archive of `./dev bundle`.

usage: bundle.py ENVIRONMENT BUILD OUTPUT

It runs on the Python of ENVIRONMENT, the conda environment that BUILD was made with.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

NEWEST_GLIBC = (2, 28)
# The only libraries that are taken from the system.
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv))\.so")
PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforms/libqoffscreen.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/libbradient.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "platforminputcontexts/libibusplatforminputcontextplugin.so",
    "platformthemes/libqxdgdesktopportal.so",
    "iconengines/libqsvgicon.so",
    "imageformats/libqsvg.so",
]
FONTS = [
    "Inter-Regular.otf",
    "Inter-Italic.otf",
    "Inter-Medium.otf",
    "Inter-SemiBold.otf",
    "Inter-Bold.otf",
    "DejaVuSans.ttf",
    "DejaVuSansMono.ttf",
    "DejaVuSansMono-Bold.ttf",
    "DejaVuSansMono-Oblique.ttf",
    "NotoSansCJKsc-VF.ttf",
]
DATA = ["share/qt6/translations/qtbase_zh_CN.qm", "share/X11/xkb", "share/X11/locale"]
# These are only headers, and so are compiled in.
COMPILED_IN = ["cli11", "nlohmann_json", "utfcpp"]
# A package that has no licence file of its own, and another from the same source that has.
LICENCE_FROM = {"libfreetype6": "freetype"}
# A package whose licence is at the top of a header.
LICENCE_IN = {"utfcpp": "include/utf8.h"}
# The programs decode files with tokenize, in any encoding. os.py is how Python recognises its library.
LIST_PYTHON_FILES = """
import encodings, os, sys, tokenize, warnings
for name in os.listdir(encodings.__path__[0]):
    try:
        __import__("encodings." + name.removesuffix(".py"))
    except ImportError:
        pass
print("\\n".join(filter(None, (getattr(module, "__file__", None) for module in sys.modules.values()))))
"""
QT_CONF = "[Paths]\nPrefix = ..\nPlugins = lib/qt6/plugins\nTranslations = share/qt6/translations\n"


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


class Bundle:
    def __init__(self, environment: Path, top: Path) -> None:
        self.environment = environment
        self.top = top
        self.own = top / "share/tileplan/bundle"
        # The files of the environment that were copied.
        self.taken: set[Path] = set()

    def files(self) -> list[Path]:
        return sorted(path for path in self.top.rglob("*") if path.is_file())

    def take(self, source: Path, target: Path | None = None) -> Path:
        """Copies a file or a folder of the environment, by default to the same place in the bundle."""
        target = target or self.top / source.relative_to(self.environment)
        if source.is_dir():
            for inner in source.iterdir():
                self.take(inner, target / inner.name)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
            self.taken.add(source.resolve())
        return target

    def add_qt(self) -> None:
        for name in [f"lib/qt6/plugins/{plugin}" for plugin in PLUGINS] + DATA:
            self.take(self.environment / name)
        for font in FONTS:
            self.take(self.environment / "fonts" / font, self.own / "fonts" / font)
        shutil.copy(Path(__file__).with_name("fonts.conf"), self.own)
        (self.top / "bin/qt.conf").write_text(QT_CONF)

    def add_python(self) -> None:
        for name in run(sys.executable, "-I", "-S", "-c", LIST_PYTHON_FILES).splitlines():
            self.take(Path(name))
        library = self.top / Path(sysconfig.get_path("stdlib")).relative_to(self.environment)
        # The programs write no byte code, and unpacking may change the times of the files.
        run(sys.executable, "-m", "compileall", "-q", "-s", self.top, "--invalidation-mode", "unchecked-hash", library)

    def add_libraries(self) -> None:
        """Adds what the binaries need, and has them look for it in the bundle first."""
        pending = [path for path in self.files() if is_binary(path)]
        while pending:
            binary = pending.pop()
            for name in run("patchelf", "--print-needed", binary).split():
                if not GLIBC.match(name) and not (self.top / "lib" / name).exists():
                    pending.append(self.take(self.environment / "lib" / name))
            run("strip", "--strip-unneeded", binary)
            # Unlike RUNPATH, RPATH comes before LD_LIBRARY_PATH.
            to_libraries = os.path.relpath(self.top / "lib", binary.parent)
            run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{to_libraries}", binary)
            for major, minor in re.findall(r"Name: GLIBC_(\d+)\.(\d+)", run("readelf", "--version-info", binary)):
                if (int(major), int(minor)) > NEWEST_GLIBC:
                    sys.exit(f"error: {binary} needs glibc {major}.{minor}")

    def add_licences(self) -> None:
        packages = [json.loads(path.read_text()) for path in sorted((self.environment / "conda-meta").glob("*.json"))]
        by_name = {package["name"]: package for package in packages}
        folder = self.top / "share/doc/tileplan/licences"
        lines = []
        for name, package in by_name.items():
            files = [self.environment / file for file in package["files"]]
            if name not in COMPILED_IN and self.taken.isdisjoint(files):
                continue
            lines.append(f"{name} {package['version']}: {package['license']}\n")
            shipped = Path(by_name[LICENCE_FROM.get(name, name)]["extracted_package_dir"]) / "info/licenses"
            installed = [file for file in files if file.is_relative_to(self.environment / "share/licenses")]
            installed += [self.environment / LICENCE_IN[name]] if name in LICENCE_IN else []
            if shipped.is_dir():
                shutil.copytree(shipped, folder / name)
            elif installed:
                for file in installed:
                    self.take(file, folder / name / file.name)
            else:
                sys.exit(f"error: the licence of {name} was not found. Delete {self.environment}, and try again")
        (folder / "packages.txt").write_text("".join(lines))


def main() -> None:
    environment, build, output = (Path(word).resolve() for word in sys.argv[1:])
    version = run(build / "bin/tileplan", "--version").split()[-1]
    name = f"tileplan-{version}-linux-{platform.machine()}"
    top = build / name
    shutil.rmtree(top, ignore_errors=True)
    for component in ["cli", "editor", "clang"]:
        run("cmake", "--install", build, "--prefix", top, "--component", component)
    bundle = Bundle(environment, top)
    bundle.add_qt()
    bundle.add_python()
    bundle.add_libraries()
    bundle.add_licences()
    archive = output / f"{name}.tar.xz"
    run("tar", "--create", "--file", archive, "--use-compress-program", "xz -T0 -3", "--owner=0", "--group=0",
        "--numeric-owner", "--mode=a+rX,go-w", "--directory", build, name)
    print(archive)


if __name__ == "__main__":
    main()
