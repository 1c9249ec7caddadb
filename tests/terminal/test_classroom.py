"""The classroom account of docs/ssh.md, on a real OpenSSH server of this test's own."""

import getpass
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

from tests.support.terminal import GRIDTUI, PAST_THE_LESSONS, Terminal

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(
    not SSHD and not os.environ.get("GRIDTUI_REQUIRE_SSHD"),
    reason="openssh-server is not installed",
)


class Server(NamedTuple):
    process: psutil.Process
    port: int
    options: list[str]

    def run(self, *arguments, program="ssh"):
        command = [program, *self.options, *arguments]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60
        )

    def visit(self, *arguments):
        return Terminal(*self.options, *arguments, program=("ssh",))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    keys = tmp_path_factory.mktemp("ssh")
    for name in ("host", "visitor"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    manual = (Path(__file__).parents[2] / "docs" / "ssh.md").read_text("utf-8")
    documented = re.search(r"```sshd\n(.*?)```", manual, re.DOTALL)[1]
    documented = documented.replace("User class", f"User {getpass.getuser()}")
    (keys / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {keys}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {keys}/visitor.pub\nAuthenticationMethods publickey\nUsePAM yes\n"
        "Subsystem sftp internal-sftp\n" + documented.replace("/opt/gridtui/bin/gridtui", GRIDTUI)
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # sshd's own, which its service would make

    command = [SSHD, "-D", "-E", "/dev/stderr", "-f", keys / "config"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("Server listening" in line for line in process.stderr)
        options = [
            f"Port={port}",
            f"IdentityFile={keys}/visitor",
            f"UserKnownHostsFile={keys}/known",
        ]
        options += ["StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes", "BatchMode=yes"]
        yield Server(process, port, ["-F", os.devnull, *(f"-o{option}" for option in options)])
        process.terminate()


def test_a_visitor_sees_the_grid_presses_keys_and_resizes(server):
    with server.visit("127.0.0.1") as terminal:
        terminal.wait_for("Take a lesson")
        terminal.press(*PAST_THE_LESSONS, "enter", "space", "r", "n", "n", "n")
        terminal.wait_for(r"Step 3 [\s\S]* G [\s\S]*wind")
        terminal.resize(120, 40)
        terminal.wait_until(lambda: "q quit" in terminal.line(39))
        terminal.press("q")
        assert terminal.wait_for_exit() == 0


def test_a_visitor_can_ask_for_ascii_and_other_colours(server):
    with server.visit("-t", "127.0.0.1", "ascii", "16") as terminal:
        terminal.wait_for(r"Take a lesson[\s\S]*q quit")
        assert terminal.output.isascii()
        assert b"8;5;" not in terminal.output


def test_a_visitor_cannot_run_a_command(server, tmp_path):
    marker = tmp_path / "ran"
    assert "needs a terminal" in server.run("127.0.0.1", f"touch {marker}").stderr
    with server.visit("-t", "127.0.0.1", f"touch {marker}") as terminal:
        terminal.wait_for("Take a lesson")
    assert not marker.exists()


def test_a_visitor_cannot_use_sftp(server):
    assert server.run("127.0.0.1", program="sftp").returncode != 0


def test_a_visitor_cannot_forward_a_port(server):
    inward = server.run("-W", f"127.0.0.1:{server.port}", "127.0.0.1")
    assert "administratively prohibited" in inward.stderr
    outward = server.run(
        "-N", "-oExitOnForwardFailure=yes", "-R", f"0:127.0.0.1:{server.port}", "127.0.0.1"
    )
    assert "forwarding failed" in outward.stderr


def test_a_killed_client_leaves_no_process(server):
    with server.visit("127.0.0.1") as terminal:
        terminal.wait_for("Take a lesson")
        terminal.press(*PAST_THE_LESSONS, "enter")
        terminal.wait_for("playing")
        visitors = [p for p in server.process.children(recursive=True) if p.name() == "gridtui"]
        terminal.process.kill()
        _, alive = psutil.wait_procs(visitors, timeout=30)
    assert visitors
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
