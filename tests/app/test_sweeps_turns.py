"""The order in which the pool hands out its seats. The seats here only take notes."""

import asyncio
from types import SimpleNamespace

import pytest

from app.work import foreground
from app.work.pool import ATTEMPTS, Job, Pool
from app.work.seats import Seat, SeatLostError
from app.work.sweeper import Pace

A, B, RUN = Job("a", "plan", is_sweep=True), Job("b", "plan", is_sweep=True), Job("run", "experiment")


class NotingSeat(Seat):
    def __init__(self, notes):
        super().__init__()
        self.notes = notes

    async def call(self, work, job_id, cargo):
        self.notes.append(job_id)
        await asyncio.sleep(0)
        return work(cargo)


def pool_of(seats):
    pool, notes = Pool(1), []
    pool.cluster = SimpleNamespace(seats=[NotingSeat(notes) for _ in range(seats)])
    return pool, notes


async def again_and_again(pool, job, times):
    for _ in range(times):
        await pool.do(job, str)


def test_sweeps_take_turns_and_a_run_goes_before_them_all():
    pool, notes = pool_of(1)

    async def run():
        with pool.reserving():
            await again_and_again(pool, RUN, 3)

    async def together():
        await asyncio.gather(again_and_again(pool, A, 3), again_and_again(pool, B, 3), run())

    asyncio.run(together())
    assert notes == ["a", "run", "run", "run", "b", "a", "b", "a", "b"]


def test_a_run_leaves_the_other_seats_to_sweeps():
    pool, notes = pool_of(2)
    with pool.reserving():
        asyncio.run(asyncio.wait_for(again_and_again(pool, A, 2), 30))
    assert notes == ["a", "a"]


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
