"""Plays one whole fight through `bosswright serve`.

    python3 examples/client.py [BOSSWRIGHT] [PACK] [FIGHT]
"""

import json
import subprocess
import sys


class Server:
    def __init__(self, program, pack):
        self.process = subprocess.Popen(
            [program, "serve", pack], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, op, **fields):
        """Sends a request, draws the events that it brings about, and returns its reply."""
        print(json.dumps({"op": op, **fields}), file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            message = json.loads(line)
            if "event" in message:
                draw(message)
            elif message["ok"]:
                return message
            else:
                raise RuntimeError(message["error"])
        raise RuntimeError("the server stopped")

    def close(self):
        self.process.stdin.close()
        self.process.wait()


def draw(event):
    if event["event"] == "action":
        print(f"round {event['round']}: {event['actor']} uses {event['name']}")
    elif event["event"] == "damage":
        print(f"  {event['actor']} takes {event['amount']}")


def main(program="bosswright", pack="ember", fight="kiln_tyrant"):
    server = Server(program, pack)
    reply = server.ask("start", fight=fight, level=24, seed=7)
    while reply["outcome"] is None:
        party = [actor for actor in server.ask("state")["actors"] if actor["side"] == "party"]
        if any(hero["hp"] * 2 < hero["max_hp"] for hero in party):
            reply = server.ask("auto")  # Auto-play knows how to heal.
        else:
            reply = server.ask("order", action=server.ask("orders")["orders"][0])
    server.close()
    print(f"{reply['outcome']} in round {reply['round']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
