"""A real console process, among real processes or stand-ins that speak their snapshots."""

import contextlib
import json
import shutil
import subprocess
import threading
import time
from urllib.parse import urlsplit

from tests.installation import ask, codes_in
from tests.waiting import private_config, running, until
from wiring.codec import decode
from wiring.link import Outbox, drain, listen
from wiring.messages import Area, Done, Health, Mount, Request, Visitor, Voice
from wiring.service import HEARS
from wiring.settings.layers import load

ROLES = ("tracker", "mapper", "generator")
SIZES = {"phone": (390, 844), "laptop": (1366, 768), "projector": (1920, 1080)}
ROOM = (
    Mount(calibration="first", height=2.4, pitch=22, roll=0),
    Area(kind="tracked", outline=(-1, 1.5, 1, 1.5, 3, 5.5, -3, 5.5)),
    Area(kind="gestures", outline=(-0.4, 1.6, 0.4, 1.6, 1.6, 4.4, -1.6, 4.4)),
    Area(kind="furniture", outline=(2, 4.9, 2.6, 4.9, 2.6, 5.4, 2, 5.4)),
)


def voice(id, **more):
    return Voice(**{"id": id, "entropy": 0.3, "redundancy": 0.3, "colour": id} | more)


def room(*spots):
    return [*ROOM, *(Visitor(id=id, x=x, y=y) for id, (x, y) in enumerate(spots, 1))]


def chromium(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


class StandIn(threading.Thread):
    """Keeps saying `says`, or nothing while that is None, and answers requests."""

    def __init__(self, role, network):
        super().__init__(daemon=True)
        self.says, self.heard, self.asked, self.going = [], None, {}, True
        self._link, self._outbox = listen(getattr(network, role)), Outbox(role)
        self._to = [getattr(network, other) for other, heard in HEARS.items() if role in heard]

    def run(self):
        done = []
        while self.going:
            for snapshot in map(decode, drain(self._link)):
                if snapshot.header.sender == "console":
                    self.heard = snapshot
                    for request in snapshot.all(Request):
                        self.asked[request.number] = request.action
                        done = [Done(run=snapshot.header.run, number=request.number)]
            if (says := self.says) is not None:
                for address in self._to:
                    self._outbox.send(address, [*says, *done, Health(dropped=0)])
            time.sleep(0.02)
        self._link.close()
        self._outbox.close()

    def all(self, kind):
        return self.heard.all(kind) if self.heard else []


class Gallery(contextlib.ExitStack):
    def __init__(self, folder, settings="", real=(), stand_ins=None, **options):
        super().__init__()
        self.state, self.config = folder / "state", private_config(folder, settings)
        self.network, self.options = load(self.config).network, options
        self._real, self.processes, self.port = real, {}, 0
        self._stand_ins = set(ROLES) - set(real) if stand_ins is None else stand_ins

    def __enter__(self):
        try:
            for role in self._stand_ins:
                setattr(self, role, stand_in := StandIn(role, self.network))
                stand_in.start()
                self.callback(stand_in.join)
                self.callback(setattr, stand_in, "going", False)
            for role in self._real:
                self.start(role)
            self.start_console()
        except BaseException:
            self.close()
            raise
        return self

    def start(self, role, *more, **options):
        where = "--config", self.config, "--state-dir", self.state
        process = running(role, *where, *more, **self.options | options)
        self.processes[role] = self.enter_context(process)
        return self.processes[role]

    def start_console(self):
        process = self.start("console", "--port", self.port, stdout=subprocess.PIPE, text=True)
        self.printed = process.stdout.readline().removeprefix("Console: ").strip()
        self.port = urlsplit(self.printed).port
        self.url = f"http://127.0.0.1:{self.port}"

    def stop(self, role):
        self.processes[role].terminate()
        assert self.processes[role].wait(30) == 0

    def ask(self, method, path, body=None, **headers):
        return ask(self.port, method, path, body, **headers)

    def post(self, path, body=None):
        status, answer = self.ask("POST", path, body)
        assert status == 200, answer
        return json.loads(answer)

    def change(self, **values):
        named = {name.replace("_", ".", 1): value for name, value in values.items()}
        self.post("/api/settings", {"values": named})

    @property
    def settings(self):
        return load(self.config, self.state)

    @property
    def health(self):
        return json.loads(self.ask("GET", "/health")[1])

    @property
    def codes(self):
        return codes_in(self.health)

    def started(self):
        roles = {*self._real, *self._stand_ins}
        until(lambda: set(self.health["processes"]) >= roles, 90)
        until(lambda: not any(role in self.health["sentence"] for role in roles))
        return self
