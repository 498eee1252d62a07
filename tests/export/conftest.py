import pytest

from kmeans_lab.lab.options import VARIABLE


@pytest.fixture(autouse=True)
def far_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(VARIABLE, raising=False)


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail, and return its one line of explanation."""
    from kmeans_lab.cli import main

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        message = capsys.readouterr().err
        assert status != 0
        assert message.count("\n") == 1, message
        return message

    return run
