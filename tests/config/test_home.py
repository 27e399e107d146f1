from concurrent.futures import ThreadPoolExecutor

from config.home import Home


def test_the_home_is_the_folder_that_the_environment_names(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEDGERLANE_HOME", "books")
    assert Home.current().path == tmp_path / "books"


def test_a_secret_is_kept_and_differs_by_name_and_by_home(tmp_path):
    secret = Home(tmp_path / "a").secret("django")
    assert len(secret) >= 50
    assert Home(tmp_path / "a").secret("django") == secret
    assert Home(tmp_path / "a").secret("redis") != secret
    assert Home(tmp_path / "b").secret("django") != secret


def test_only_its_user_can_read_a_secret(tmp_path):
    home = Home(tmp_path / "home")
    home.secret("django")
    assert {path.stat().st_mode & 0o077 for path in (home.path, *home.path.rglob("*"))} == {0}


def test_all_who_race_for_a_new_secret_get_the_same_one(tmp_path):
    with ThreadPoolExecutor(16) as racers:
        for name in map(str, range(10)):
            assert len(set(racers.map(Home(tmp_path).secret, [name] * 16))) == 1
