"""Two web and two worker processes that share no folder, on PostgreSQL, Redis and S3."""

import io
import json
import re
import zipfile
from itertools import cycle
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from config.servers.ports import free_port
from invoices import generator
from tests.cluster import a_cluster
from tests.config.test_metrics import value
from tests.installation import Installation, add_business, api_at, decided, upload, wait_until
from tests.making import a_reading

pytestmark = pytest.mark.simulation


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with a_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.machine().run("migrate")
        yield cluster


@pytest.fixture(scope="module")
def hay(cluster):
    """A firm, served by both web processes."""
    token = cluster.add_firm("hay")
    webs, workers = cluster.start_two_of_each()
    apis = [api_at(web, "hay", token) for web in webs]
    return SimpleNamespace(token=token, webs=webs, workers=workers, apis=apis)


def with_bills(hay, slug, count):
    """Each file, by its document's id. They go to each web process in turn."""
    add_business(hay.apis[0], slug)
    pdfs = [generator.pdf(a_reading(f"{n + 1} bolts at 2.00"), seed=2) for n in range(count)]
    files = {upload(api, slug, pdf): pdf for api, pdf in zip(cycle(hay.apis), pdfs)}
    wait_until(lambda: len(decided(hay.apis[1], slug)) == count, seconds=600)
    return files


def logged(machine, **wanted):
    lines = map(json.loads, re.findall(r"(?m)^{.*}$", machine.output))
    return [line for line in lines if wanted.items() <= line.items()]


def test_what_one_process_takes_in_any_other_can_read_and_serve(cluster, hay):
    files = with_bills(hay, "cafe", 12)

    link = urlsplit(hay.webs[0].sign_in_link()).path
    with hay.webs[0].client(host="hay.localhost") as first:
        assert first.get(link).status_code == 302
    with hay.webs[1].client(host="hay.localhost", cookies=first.cookies) as second:
        for pk, pdf in files.items():
            assert second.get(f"/b/cafe/documents/{pk}/pages/1/").content[:2] == b"\xff\xd8"
            for api in hay.apis:
                assert api.get(f"businesses/cafe/documents/{pk}/original/").content == pdf

    def have_both_read():
        upload(hay.apis[0], "cafe", b"Not a bill.")  # One worker may have been slower to start.
        read = {"firm": "firm_hay", "job": "invoices.read_document", "outcome": "done"}
        return all(logged(worker, **read) for worker in hay.workers)

    wait_until(have_both_read)
    for machine in (*hay.webs, *hay.workers):
        assert not machine.home.exists()
        assert link.split("/")[-2] not in machine.output
        assert not logged(machine, level="error")


def test_either_web_process_reports_the_work_of_all(cluster, hay):
    def totals(web):
        token = {"Authorization": f"Bearer {cluster.settings['METRICS_TOKEN']}"}
        with web.client(headers=token) as prometheus:
            text = prometheus.get("/metrics").text
        reads = value(text, "job_seconds_count", name="invoices.read_document", outcome="done")
        return value(text, "request_seconds_count", status="202"), reads

    uploads, _ = totals(hay.webs[0])
    with_bills(hay, "garage", 4)
    wait_until(lambda: [totals(web) for web in hay.webs] == [(uploads + 4, uploads + 4)] * 2)


def test_a_business_is_exported_from_the_bucket_and_erased_from_it(cluster, hay):
    before = set(cluster.s3.names("books"))
    files = with_bills(hay, "bakery", 2)
    for _ in range(2):
        upload(hay.apis[0], "bakery", b"The same bytes, which must not share a name.")
    assert len(set(cluster.s3.names("books")) - before) == 6

    archive = zipfile.ZipFile(io.BytesIO(hay.apis[0].post("businesses/bakery/export/").content))
    for pk, pdf in files.items():
        assert archive.read(f"files/document-original/{pk}-invoice.pdf") == pdf
    assert hay.apis[1].post("businesses/bakery/erase/", json={"name": "Bakery"}).status_code == 204
    wait_until(lambda: set(cluster.s3.names("books")) == before)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"SECRET_KEY": "", "ENCRYPTION_KEY": ""}, "Set SECRET_KEY and ENCRYPTION_KEY"),
        ({"ENCRYPTION_KEY": "another"}, "This process's ENCRYPTION_KEY must be the same"),
        ({"S3_BUCKET": ""}, "This database's files are not in"),
        ({"S3_SECRET_ACCESS_KEY": "mistyped"}, "The file storage does not answer, or refuses"),
        ({"S3_ACCESS_KEY_ID": ""}, "S3_BUCKET needs S3_ACCESS_KEY_ID"),
    ],
)
def test_a_process_that_is_set_up_differently_refuses_to_start(cluster, changes, refusal):
    machine = cluster.machine(**changes)
    code, _, errors = machine.attempt("worker")
    assert (code, errors[: len(refusal) + 7]) == (1, f"Error: {refusal}")
    assert not machine.home.exists()


def test_the_doctor_names_each_server_that_is_away(cluster):
    away = f"127.0.0.1:{free_port()}"
    machine = cluster.machine(REDIS_URL=f"redis://{away}", S3_ENDPOINT_URL=f"http://{away}")
    code, output, _ = machine.attempt("doctor", "--quick")
    faults = [line.split()[1] for line in output.splitlines() if line.startswith("FAULT")]
    assert (code, faults) == (1, ["Redis", "Storage"])


def test_a_backup_taken_under_load_moves_to_other_servers_and_to_one_machine(
    cluster, hay, tmp_path
):
    files, backup = with_bills(hay, "mill", 2), str(tmp_path / "backup.zip")
    with cluster.machine().spawn("backup", backup) as backing_up:
        while backing_up.poll() is None:
            upload(hay.apis[0], "mill", b"Not a bill.")
    assert backing_up.returncode == 0

    elsewhere = {"DATABASE_URL": cluster.new_database("copy"), **cluster.s3.new_bucket("copy")}
    elsewhere["REDIS_URL"] = cluster.settings["REDIS_URL"].removesuffix("0") + "1"
    assert "overwrites nothing" in cluster.machine().attempt("restore", backup)[2]
    cluster.machine(**elsewhere).run("restore", backup)
    cluster.machine(**elsewhere).run("doctor")
    web = cluster.start("web", **elsewhere)
    with Installation(tmp_path) as laptop:
        laptop.run("restore", backup)
        laptop.start()
        wait_until(web.is_healthy)
        for api in (api_at(each, "hay", hay.token) for each in (web, laptop)):
            assert decided(api, "mill") == decided(hay.apis[0], "mill")
            for pk, pdf in files.items():
                assert api.get(f"businesses/mill/documents/{pk}/original/").content == pdf
