"""A short-lived process that tries the named port once, and prints what it found as JSON."""

import json
import signal
import sys

from generator.midi.devices import HUNG_S, Port
from generator.midi.messages import all_sound_off


def main() -> None:
    signal.alarm(HUNG_S)
    system, wanted, silence = json.loads(sys.argv[1])
    port = Port(system, wanted)
    if port.look() and silence:
        for message in all_sound_off():
            port.send(message)
    report = {
        "open": [port.name] if port.name else [],
        "offered": port.offered,
        "trouble": port.trouble,
    }
    port.close()
    print(json.dumps(report), flush=True)


if __name__ == "__main__":
    main()
