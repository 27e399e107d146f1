import psycopg
import pytest
import redis

pytest_plugins = ["tests.servers"]


def test_the_embedded_database_has_vectors_and_sorts_names_as_people_do(servers):
    with psycopg.connect(servers.database_url) as database:
        database.execute("CREATE EXTENSION IF NOT EXISTS vector")
        assert database.execute("SELECT '[0,3]'::vector <-> '[4,0]'").fetchone() == (5,)
        assert database.execute("SELECT 'acme' < 'Émile' AND 'Émile' < 'Zed'").fetchone() == (True,)
        database.rollback()


def test_neither_server_lets_anyone_in_without_its_password(servers):
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(servers.database_url, password="ledgerlane")
    assert redis.Redis.from_url(servers.redis_url).ping()
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url("redis://" + servers.redis_url.partition("@")[2]).ping()
