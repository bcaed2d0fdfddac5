"""Prints phrases and motives as they happen: python subscriber.py mqtt://127.0.0.1:1883"""

import asyncio
import sys

from motivic.events import Boundary, Motive
from motivic_stream import subscribe


async def main(broker: str) -> None:
    async for event in subscribe(broker, Boundary, Motive):
        match event:
            case Boundary(level="phrase"):
                print(f"{event.t:7.2f}  new phrase", flush=True)
            case Motive():
                print(f"{event.t:7.2f}  motive {event.id} {event.phase}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1]))
