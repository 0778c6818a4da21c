"""The program, whose next write takes 1.8 s whenever a file called `slow` is put in its folder."""

import time
from pathlib import Path

from bot.store import Store
from tests.wire import unlucky

SLOW = Path("slow")


def main():
    mark_applied = Store.mark_applied

    def slowly(store, interaction_id):
        if SLOW.exists():
            SLOW.unlink()
            time.sleep(1.8)
        return mark_applied(store, interaction_id)

    Store.mark_applied = slowly
    return unlucky.main()
