import subprocess
import sys

import pytest

from semeval.__main__ import COMMANDS, main


@pytest.fixture
def run_pivotsim(capsys, monkeypatch):
    def run_main(*arguments):
        monkeypatch.setattr(sys, "argv", ["pivotsim", *map(str, arguments)])
        with pytest.raises(SystemExit):
            main()
        return "".join(capsys.readouterr())

    return run_main


@pytest.mark.parametrize("command", COMMANDS)
def test_every_listed_command_has_its_own_help(run_pivotsim, command):
    assert f"  {command} " in run_pivotsim("--help")
    assert f"{command} [OPTIONS]" in run_pivotsim(command, "--help")


def test_errors_name_the_options_of_the_subcommand(run_pivotsim):
    assert "Give --version" in run_pivotsim("fetch", "opus", "Books", "de-en")
    assert "--pair must be" in run_pivotsim("run", "--pair", "en", "de-fa-it")


def test_help_imports_no_numerical_library():
    script = "import sys, semeval.__main__ as m; [m.build_app(c) for c in m.COMMANDS]; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
