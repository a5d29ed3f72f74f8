"""Serving the grading page, and working in it as a person does."""

import asyncio
import subprocess
import sys
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from panelist.tasks.judge.people.grade_store import GradeStore, person
from panelist.tasks.judge.people.page_server import PageServer
from panelist.tasks.judge.people.session import GradingSession


@contextmanager
def served(run, grader_id, port=0, **address):
    """Serves from a thread of this process, and yields the grader's link."""
    server = PageServer(GradingSession(GradeStore(run), person(run, grader_id)), port, **address)
    loop, ready, stop = asyncio.new_event_loop(), threading.Event(), asyncio.Event()
    thread = threading.Thread(target=loop.run_until_complete, args=[server.serve(ready.set, stop)])
    thread.start()
    try:
        assert ready.wait(30)
        yield server.link
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
        loop.close()


@contextmanager
def grade_command(home, run_id, grader_id, *flags):
    """Runs `panelist grade`, and yields the process and the link that it printed."""
    main = [sys.executable, "-c", "from panelist.cli.main import main; main()"]
    command = [*main, "grade", run_id, "--grader", grader_id, "--home", str(home), *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            link = process.stdout.readline().strip()
            assert link, process.stderr.read()
            yield process, link
        finally:
            process.terminate()


class GradingPage:
    def __init__(self, page, link):
        self.page = page
        page.goto(link)
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def text(self, element_id):
        return self.page.locator(f"#{element_id}").text_content()

    @property
    def is_finished(self):
        return self.page.locator("#finished").is_visible()

    @property
    def criteria(self):
        rows = self.page.locator("[data-criterion]").all()
        return [row.get_attribute("data-criterion") for row in rows]

    def fill(self, levels, reason="", claims=None, sources=()):
        """With the mouse. `levels` is one level for every criterion shown, or one for each.

        Without `claims`, every claim is marked as made.
        """
        rows = self.page.locator("[data-claim]").all()
        claims = claims or {row.get_attribute("data-claim"): True for row in rows}
        for claim, made in claims.items():
            row = self.page.locator(f'[data-claim="{claim}"]')
            row.locator(f'label:has([value="{"yes" if made else "no"}"])').click()
        if isinstance(levels, str):
            levels = dict.fromkeys(self.criteria, levels)
        for criterion, level in levels.items():
            row = self.page.locator(f'[data-criterion="{criterion}"]')
            row.locator(f'label:has([type=radio][value="{level}"])').click()
            if reason:
                row.locator("textarea").fill(reason)
            for source in sources:
                row.get_by_role("checkbox", name=source).check()

    def save(self):
        self.page.locator("#save").click()
        self.settle()

    def grade_all(self, levels_for, reason=""):
        """`levels_for(answer)` gives what `fill` takes. Returns the answers in the order met."""
        answers = []
        while not self.is_finished:
            before = self.text("count")
            answers.append(self.page.locator("#answer .formatted").text_content())
            self.fill(levels_for(answers[-1]), reason)
            self.save()
            assert self.text("count") != before, self.text("problem") or self.text("status")
        return answers
