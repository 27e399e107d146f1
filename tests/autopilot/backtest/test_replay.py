import csv
import datetime as dt
import io

import pytest
from click.testing import CliRunner

from autopilot.backtest.files import Ledger
from autopilot.backtest.generated import CAFE, as_csv, history
from autopilot.backtest.replay import Replay
from autopilot.backtest.summary import summarise
from autopilot.coding.settings import AutopilotSettings
from config.cli import main

END = dt.date(2026, 1, 1)


def replayed(rows, **options):
    ledger = Ledger.of(rows)
    replay = Replay(ledger.account_names, AutopilotSettings(), **options)
    return list(replay.play(ledger.bills)), replay


def said(answers):
    return [(each.codings, each.chance, each.auto) for each in answers]


def test_a_steady_small_business_earns_the_autopilot_from_the_bills_that_people_see():
    answers, replay = replayed(history(CAFE, until=END, days=730), strict=True)
    summary = summarise(answers, start=END - dt.timedelta(365), strict=True)
    assert summary.ours.auto_share > 0.8
    assert summary.ours.wrong_share <= 0.02
    assert summary.months[0][1].auto == 0
    assert summary.months[4][1].auto_share > 0.5
    seen = [each for each in answers if each.spot_check or not each.auto]
    assert replay.memory.lines == sum(len(each.codings) for each in seen)


def test_a_careless_business_does_not():
    answers, _ = replayed(history(CAFE, until=END, days=365, slips=0.15))
    assert summarise(answers, start=END - dt.timedelta(365)).ours.auto_share < 0.05


def test_no_answer_depends_on_its_own_days_accounts_or_on_later_days():
    rows = history(CAFE, until=END, days=330)
    day = rows[-40]["date"]
    blind = [
        row | {"account": "Dairy"} if row["date"] == day else row
        for row in rows
        if row["date"] <= day
    ]
    (hidden, replay), (whole, _) = replayed(blind), replayed(rows)
    assert replay.ranker.trees
    assert said(hidden) == said(whole[: len(hidden)])


@pytest.fixture
def backtest(tmp_path):
    def run(data, *options):
        (tmp_path / "h.csv").write_bytes(data)
        arguments = ["backtest", str(tmp_path / "h.csv"), "--out", "-", *options]
        result = CliRunner().invoke(main, arguments)
        return result, list(csv.DictReader(io.StringIO(result.stdout)))

    return run


def test_the_command_answers_for_each_row_in_whatever_order_the_file_has_them(backtest):
    rows = history(CAFE, until=END, days=120, slips=0)[::-1]
    result, answers = backtest(as_csv(rows), "--from", "2025-12-01")
    wanted = {n: row for n, row in enumerate(rows, 1) if row["date"] >= dt.date(2025, 12, 1)}
    assert [int(each["row"]) for each in answers] == list(wanted)
    automated = [each for each in answers if each["auto"] == "1"]
    assert len(automated) > len(answers) / 2
    assert all(each["account"] == wanted[int(each["row"])]["account"] for each in automated)
    assert "A supplier rule publishes" in result.stderr


def test_a_row_that_is_left_out_keeps_its_number_and_an_account_is_never_a_formula(backtest):
    table = (
        "date,supplier,amount,account\n2026-01-01,Acme,5.00,=Stock\n"
        "date,supplier,amount,account\n2026-01-02,Acme,6.00,\n2026-01-03,,7.00,=Stock\n"
    )
    _, answers = backtest(table.encode())
    assert [(each["row"], each["account"]) for each in answers] == [
        ("1", ""),
        ("3", "'=Stock"),
        ("4", "'=Stock"),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "empty"),
        ("date,supplier,amount\n2026-01-01,Acme,5\n", "account"),
        ("date,supplier,amount,account\n2020-01-01,Acme,5,Stock\n", "No bill is dated 2025-01-01"),
    ],
)
def test_a_file_that_cannot_be_replayed_is_refused_with_the_reason(backtest, table, message):
    result, _ = backtest(table.encode(), "--from", "2025-01-01")
    assert result.exit_code == 1
    assert message in result.stderr
