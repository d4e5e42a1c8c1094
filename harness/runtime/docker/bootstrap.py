"""A Debian base image made from the host's mirror, for machines that reach no registry.

It holds what `debootstrap --variant=minbase` would install. The host's apt downloads and verifies
the packages in a private folder and dpkg installs them inside a container, so unlike debootstrap
this needs no root on the host.
"""

import os
import re
import shutil
import ssl
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from harness.support.errors import EngineError
from harness.support.files import File, digest, digest_files
from harness.support.text import tail

RELEASE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
CERTIFICATES = "/usr/local/share/ca-certificates/conform-host.crt"
OTHER_WAYS = (
    "Without a registry the base is made with apt, from the host's Debian mirror or the one in "
    "CONFORM_MIRROR. Or `docker load` a Debian 13 image and name it in CONFORM_BASE."
)

DOCKERFILE = f"""\
FROM scratch AS seed
ADD seed.tar /
COPY overlay/ /
RUN export DEBIAN_FRONTEND=noninteractive && cd /debs && ln -s mawk /usr/bin/awk \\
 && for name in base-passwd base-files dpkg libc6 perl-base mawk debconf; \\
    do dpkg --force-depends --install "$name"_*.deb || exit; done \\
 && dpkg --force-depends --unpack *.deb && dpkg --force-depends --configure --pending \\
 && apt-get check && cd /usr/share && rm -rf /debs doc/* info/* locale/* man/* \\
 && mkdir -p man/man1 man/man7

FROM scratch
COPY --from=seed / /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \\
    SSL_CERT_FILE={CERTIFICATES} PIP_CERT={CERTIFICATES}
CMD ["bash"]
"""


@dataclass(frozen=True)
class Host:
    """How this machine reaches its packages."""

    mirror: str
    apt: dict[str, str]
    certificates: bytes

    @property
    def identity(self) -> str:
        return digest(DOCKERFILE, digest_files(self.overlay()))[:16]

    def proxies(self) -> dict[str, str]:
        """Passed as build arguments, which the engine keeps out of the image and its history."""
        found = {}
        for scheme in ("http", "https", "no"):
            name = f"{scheme}_proxy"
            value = self.apt.get(f"acquire::{scheme}::proxy", "")
            value = value if "://" in value else os.getenv(name) or os.getenv(name.upper(), "")
            if value:
                found[name] = value
        return found

    def overlay(self) -> list[File]:
        """What makes the base look like the official slim image and trust what the host trusts."""
        sources = (
            f"Types: deb\nURIs: {self.mirror}\nSuites: {RELEASE}\n"
            f"Components: main\nSigned-By: {KEYRING}\n"
        )
        settings = {
            "Acquire::Languages": "none",
            "Acquire::GzipIndexes": "true",
            "Acquire::https::CaInfo": CERTIFICATES,
            "Dir::Cache::pkgcache": "",
            "Dir::Cache::srcpkgcache": "",
        }
        for name in ("Acquire::Check-Valid-Until", "Acquire::Check-Date"):
            if name.lower() in self.apt:
                settings[name] = self.apt[name.lower()]
        apt = "".join(f'{name} "{value}";\n' for name, value in settings.items())
        apt += 'DPkg::Post-Invoke { "rm -f /var/cache/apt/archives/*.deb"; };\n'
        dpkg = "force-unsafe-io\n" + "".join(
            f"path-exclude /usr/share/{folder}/*\n" for folder in ("doc", "info", "locale", "man")
        )
        return [
            File("etc/apt/sources.list.d/debian.sources", sources.encode()),
            File("etc/apt/apt.conf.d/conform", apt.encode()),
            File("etc/dpkg/dpkg.cfg.d/conform", dpkg.encode()),
            File("usr/sbin/policy-rc.d", b"#!/bin/sh\nexit 101\n", executable=True),
            File(CERTIFICATES.lstrip("/"), self.certificates),
        ]


def inspect_host() -> Host:
    if not shutil.which("apt-get"):
        raise EngineError("cannot make a base image: this machine has no apt", OTHER_WAYS)
    pairs = re.findall(r'^(Acquire::\S+) "(.*)";$', _run("apt-config", "dump"), re.MULTILINE)
    bundle = ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
    return Host(
        mirror=_mirror(),
        apt={name.lower(): value for name, value in pairs},
        certificates=Path(bundle).read_bytes() if Path(bundle).is_file() else b"",
    )


def check_architecture(of_engine: str) -> None:
    """apt fetches this machine's kind of packages."""
    own = _run("dpkg", "--print-architecture").strip()
    if {"armhf": "arm", "i386": "386", "ppc64el": "ppc64le"}.get(own, own) != of_engine:
        message = f"cannot make a base image: this machine is {own}, and the engine is {of_engine}"
        raise EngineError(message, OTHER_WAYS)


def _mirror() -> str:
    mirror = os.getenv("CONFORM_MIRROR") or _host_mirror()
    if mirror.startswith("mirror+file:"):  # Debian's cloud images keep a list of mirrors
        mirror = Path(urlsplit(mirror).path).read_text().split()[0]
    if urlsplit(mirror).password:
        raise EngineError(
            "cannot make a base image: the mirror's password would be stored in it",
            "Name a mirror that needs no password in CONFORM_MIRROR.",
        )
    return mirror.rstrip("/")


def _host_mirror() -> str:
    system = Path("/etc/os-release").read_text()
    release = re.search(r"^VERSION_CODENAME=(\w+)", system, re.MULTILINE)
    if release and re.search(r"^ID=debian$", system, re.MULTILINE):
        form = "$(RELEASE) $(COMPONENT) $(REPO_URI)"
        # With no lists to read, apt answers ten times sooner, and this is asked on every run.
        no_lists = (
            "-oDir::State::Lists=/nonexistent",
            "-oDir::State::status=/dev/null",
            "-oDir::Cache=/nonexistent",
        )
        targets = _run("apt-get", "indextargets", "--no-release-info", *no_lists, "--format", form)
        pattern = rf"^(?:{release[1]}|stable|testing|unstable|sid) main (\S+)$"
        mirrors: list[str] = re.findall(pattern, targets, re.MULTILINE)
        if mirrors:  # other vendors reuse Debian's release names, but not its folder's
            return min(mirrors, key=lambda uri: not uri.rstrip("/").endswith(("/debian", ".list")))
    raise EngineError("cannot make a base image: this machine names no Debian mirror", OTHER_WAYS)


def build_context(host: Host) -> list[File]:
    with tempfile.TemporaryDirectory(prefix="conform-base-") as name:
        folder = Path(name)
        seed = folder / "seed"
        seed.mkdir()
        _download(host, folder, into=seed / "debs")
        for package in sorted((seed / "debs").glob("*.deb")):
            _run("dpkg-deb", "--extract", str(package), str(seed))
        with tarfile.open(folder / "seed.tar", "w") as archive:
            archive.add(seed, ".", filter=_owned_by_root)
        return [
            File("Dockerfile", DOCKERFILE.encode()),
            File("seed.tar", (folder / "seed.tar").read_bytes()),
            *(File(f"overlay/{f.path}", f.content, f.executable) for f in host.overlay()),
        ]


def _download(host: Host, folder: Path, into: Path) -> None:
    for empty in (folder / "lists/partial", folder / "parts", into / "partial"):
        empty.mkdir(parents=True)
    (folder / "status").touch()
    (folder / "sources.list").write_text(f"deb [signed-by={KEYRING}] {host.mirror} {RELEASE} main")
    # The host's hooks would act on its own package lists, so they are cleared.
    (folder / "apt.conf").write_text(
        "#clear APT::Update;\n#clear DPkg;\n#clear APT::Default-Release;\n"
        f'Dir::State "{folder}"; Dir::State::status "{folder}/status";\n'
        f'Dir::Cache "{folder}"; Dir::Cache::Archives "{into}";\n'
        f'Dir::Etc::SourceList "{folder}/sources.list"; Dir::Etc::SourceParts "{folder}/parts";\n'
        f'Dir::Etc::PreferencesParts "{folder}/parts"; Dir::Log "{folder}";\n'
        'Debug::NoLocking "true"; Acquire::Languages "none"; Acquire::Retries "3";\n'
        'Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";\n'
    )
    apt = ("apt-get", "--quiet", "--yes", "--config-file", str(folder / "apt.conf"))
    _run(*apt, "update", "--error-on=any")
    _run(
        *apt, "install", "--download-only", "--no-install-recommends", "?priority(required)", "apt"
    )


def _owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    return entry


def _run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise EngineError(
            f"cannot make a base image: {command[0]} failed\n{tail(done.stderr, 10)}", OTHER_WAYS
        )
    return done.stdout
