"""The order in which the pool hands out its seats. The seats here only take notes."""

import asyncio
import threading
from collections import Counter
from types import SimpleNamespace

import pytest
from pytest import approx

from app.access.quotas import BusyError
from app.access.visitors import Visitor
from app.work import foreground, threads
from app.work.pool import ATTEMPTS, Job, Pool
from app.work.seats import Seat, SeatLostError
from app.work.sweeper import Pace

CLOCK = SimpleNamespace(now=0.0)
A, B, RUN = Job("a", "Ann", "plan", is_sweep=True), Job("b", "Bo", "plan", is_sweep=True), Job("run", "Ann", "data")


class NotingSeat(Seat):
    def __init__(self, notes):
        super().__init__()
        self.notes = notes

    async def call(self, work, job_id, cargo):
        self.notes.append(job_id)
        await asyncio.sleep(0)
        CLOCK.now += 0.02
        return work(cargo)


@pytest.fixture(autouse=True)
def only_work_takes_time(monkeypatch):
    for module in ("pool", "turns"):
        monkeypatch.setattr(f"app.work.{module}.time", SimpleNamespace(monotonic=lambda: CLOCK.now))


def pool_of(seats):
    pool, notes = Pool(1), []
    pool.cluster = SimpleNamespace(seats=[NotingSeat(notes) for _ in range(seats)])
    return pool, notes


async def again_and_again(pool, job, times):
    for _ in range(times):
        await pool.do(job, str)


def turns_of(seats, jobs):
    """How many of the first 200 turns each job gets, when all want more than that."""
    pool, notes = pool_of(seats)

    async def together():
        await asyncio.gather(*(again_and_again(pool, job, 200) for job in jobs))

    asyncio.run(together())
    return Counter(notes[:200])


@pytest.mark.parametrize("seats", [1, 2])
def test_many_runs_get_an_owner_no_more_time_than_one(seats):
    turns = turns_of(seats, [*(Job(f"many {k}", "Bo", "data") for k in range(10)), RUN])
    assert turns["run"] == approx(100, abs=3)
    assert all(turns[f"many {k}"] == approx(10, abs=1) for k in range(10))


def test_a_newcomers_short_run_passes_the_long_ones():
    pool, notes = pool_of(1)

    async def together():
        others = asyncio.gather(*(again_and_again(pool, Job("long", str(k), "data"), 20) for k in range(10)))
        while len(notes) < 100:
            await asyncio.sleep(0)
        await asyncio.gather(again_and_again(pool, RUN, 3), others)

    asyncio.run(together())
    assert notes[100:104].count("run") == 3


def test_runs_go_before_sweeps_without_starving_them():
    turns = turns_of(1, [A, RUN])
    assert turns["run"] == approx(4 * turns["a"], rel=0.15)
    assert turns_of(1, [A, B]) == approx({"a": 100, "b": 100}, abs=2)
    assert turns_of(2, [A, B, RUN]) == approx({"a": 50, "b": 50, "run": 100}, abs=3)


def test_one_owner_or_all_guests_cannot_take_every_thread(monkeypatch):
    monkeypatch.setattr(threads, "LONGEST_WAIT", 0.2)

    async def beside(visitors):
        computing, release = threads.Threads(), threading.Event()
        slow = [asyncio.create_task(computing.do(who, lambda: release.wait(30))) for who in visitors]
        await asyncio.sleep(0.01)
        assert await computing.do(Visitor("", "Ann", False, is_guest=False), int) == 0
        await asyncio.wait(slow[-1:])
        release.set()
        return Counter(type(each) for each in await asyncio.gather(*slow, return_exceptions=True))

    assert asyncio.run(beside([Visitor("", "Bo", False, is_guest=False)] * 8)) == {bool: 4, BusyError: 4}
    assert asyncio.run(beside([Visitor("", str(k), True, is_guest=True) for k in range(8)])) == {bool: 3, BusyError: 5}


def test_cargo_is_sent_once_and_again_if_the_worker_forgot_it():
    (pool, _), cargoes, answers = pool_of(1), [], iter([1, 2, None, 3])

    async def thrice():
        return [await pool.do(A, lambda cargo: cargoes.append(cargo) or next(answers)) for _ in range(3)]

    assert asyncio.run(thrice()) == [1, 2, 3]
    assert cargoes == ["plan", None, None, "plan"]


def test_work_that_kills_every_worker_fails_in_the_end():
    def deadly(_):
        raise SeatLostError

    pool, notes = pool_of(1)
    with pytest.raises(RuntimeError, match="died 5 times"):
        asyncio.run(pool.do(RUN, deadly))
    assert len(notes) == ATTEMPTS


def test_a_chore_waits_while_somebody_is_watching(monkeypatch):
    monkeypatch.setattr(foreground, "LONGEST_WAIT", 60)
    front = foreground.Foreground()

    async def watch():
        with front.working():
            chore = asyncio.create_task(asyncio.to_thread(front.give_way))
            await asyncio.wait([chore], timeout=0.05)
            assert not chore.done()
        await asyncio.wait_for(chore, 30)

    asyncio.run(watch())


def test_time_left_follows_the_recent_pace(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr("app.work.sweeper.time", SimpleNamespace(monotonic=lambda: clock.now))
    pace = Pace(total=2000, left=1000)
    assert (pace.share_done, pace.seconds_left) == (0.5, None)
    for effort in [1] * 100 + [10] * 30:
        clock.now += 1
        pace.advance(effort)
    assert (pace.share_done, pace.seconds_left) == (0.7, 60)
