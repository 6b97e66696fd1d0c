import json
from types import SimpleNamespace

import pytest
from view_samples import make_samples

from lexspace.cli import main


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return make_samples(tmp_path_factory.getbasetemp())


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command in an empty folder, with its output piped at 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, status=0):
        returned = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert returned == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def ask(run):
    """A command's JSON, which may hold no NaN or infinity."""
    return lambda *arguments: json.loads(run(*arguments, "--json").out, parse_constant=pytest.fail)
