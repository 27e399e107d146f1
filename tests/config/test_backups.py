import json
import zipfile

import pytest
from click.testing import CliRunner

from config.cli import main
from config.home import KEYS, Home
from invoices import generator
from tests.installation import Installation, add_business, decided, upload, wait_until
from tests.making import a_reading

PDF = generator.pdf(a_reading(), seed=2)


@pytest.fixture(scope="module")
def backup(live, tmp_path_factory):
    add_business(live.api, "backed-up")
    upload(live.api, "backed-up", PDF)
    wait_until(lambda: decided(live.api, "backed-up"))
    live.run("backup", path := tmp_path_factory.mktemp("backups") / "backup.zip")
    return path


def altered(backup, path, name, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return path


def refusal(home, *arguments):
    """Of a command that must stop before it starts a server."""
    settings = dict.fromkeys(["DATABASE_URL", *KEYS]) | {"LEDGERLANE_HOME": str(home)}
    result = CliRunner().invoke(main, list(map(str, arguments)), env=settings)
    assert result.exit_code == 1
    return result.output


def test_a_backup_is_private_and_leaves_no_draft(backup):
    assert [(path, path.stat().st_mode & 0o777) for path in backup.parent.iterdir()] == [
        (backup, 0o600)
    ]


def test_a_restored_home_has_the_keys_and_files_and_the_doctor_finds_one_that_rots(
    live, backup, tmp_path
):
    copy = Installation(tmp_path)
    copy.run("restore", backup)
    for name in KEYS.values():
        assert Home(copy.home).secret(name) == Home(live.home).secret(name)

    original = next(x for x in copy.home.glob("files/*/*/originals/*") if x.read_bytes() == PDF)
    original.write_bytes(PDF.replace(b"%PDF", b"%PDG"))
    (picture := next(original.parent.parent.glob("pages/*"))).unlink()
    code, output, _ = copy.attempt("doctor")
    results = {line[9:25].strip(): line[:8].strip() for line in output.splitlines()}
    assert (code, results["Stored files"]) == (1, "FAULT")
    assert {results[each] for each in ("PostgreSQL", "Redis", "OCR", "Keys", "Storage")} == {"ok"}
    assert f"{original.name} has changed" in output
    assert f"{picture.name} is missing" in output


def test_a_restore_overwrites_nothing(live, backup, tmp_path):
    code, _, errors = live.attempt("restore", backup)
    assert (code, "The database already has tables" in errors) == (1, True)
    key = Home(tmp_path).secret("encryption")
    assert "holds another installation" in refusal(tmp_path, "restore", backup)
    assert Home(tmp_path).secret("encryption") == key
    assert "is already there" in refusal(live.home, "backup", backup)


def test_a_backup_that_is_cut_short_damaged_or_of_a_later_format_is_refused(backup, tmp_path):
    home, path, data = tmp_path / "home", tmp_path / "other.zip", backup.read_bytes()
    path.write_bytes(data[:-100])
    assert "not a whole Ledgerlane backup" in refusal(home, "restore", path)
    path.write_bytes(data.replace(PDF, PDF[::-1]))
    assert "is damaged at files/" in refusal(home, "restore", path)
    altered(backup, path, "manifest.json", lambda _: json.dumps({"format": 2}))
    assert "a backup of format 2" in refusal(home, "restore", path)
    assert not home.exists()


def test_a_mistyped_home_is_not_backed_up_as_if_it_were_empty(tmp_path):
    assert "has no data in" in refusal(tmp_path / "hoem", "backup", tmp_path / "backup.zip")


@pytest.mark.simulation
def test_a_restore_that_fails_part_way_can_be_run_again_and_then_serves_the_same_books(
    live, backup, tmp_path
):
    broken = altered(backup, tmp_path / "broken.zip", "database/public.dump", lambda x: x[:-300])
    with Installation(tmp_path) as copy:
        assert "pg_restore failed" in copy.attempt("restore", broken)[2]
        copy.run("restore", backup)
        copy.start()
        assert decided(copy.api, "backed-up") == decided(live.api, "backed-up")
        upload(copy.api, "backed-up", PDF)
        wait_until(lambda: len(decided(copy.api, "backed-up")) == 2)
        assert decided(copy.api, "backed-up")[1]["state"] == "blocked"
        copy.run("doctor")
