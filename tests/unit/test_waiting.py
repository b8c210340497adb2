"""Following many jobs at once."""

from wingroom.api.jobs import Job, Progress
from wingroom.client.waiting import JOBS_A_POLL, total, wait_for
from wingroom.times import now


class Gateway:
    """Its last job gains a vector each time it is asked after. The others finish only then."""

    def __init__(self, count):
        self.ids = [f"job_{number}" for number in range(count)]
        self.embedded = 0
        self.asked = 0

    def job(self, job_id):
        self.asked += 1
        assert self.asked < 20 * len(self.ids), "the last job is never asked after"
        if job_id == self.ids[-1]:
            self.embedded += 1
            stages = {"vectors": Progress(self.embedded, 3)}
        else:
            stages = {"pointers": Progress(int(self.embedded == 3), 1)}
        return Job(job_id, "ingest", "running", "shop", "ana", now(), stages, 0, 0, 0, None)


def test_progress_moves_while_the_oldest_jobs_stand_still():
    gateway, shown = Gateway(JOBS_A_POLL + 2), set()
    jobs = wait_for(
        gateway, gateway.ids, "done", lambda jobs: shown.add(total(jobs, "vectors").done)
    )
    assert {1, 2} <= shown
    assert [job.id for job in jobs] == gateway.ids
