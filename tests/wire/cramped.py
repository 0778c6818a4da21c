"""The program, with room for only three requests and one delivery."""

from bot import cli
from bot.dispatch import desk
from bot.dispatch.queues import Queue, Queues


def small_queues():
    queues = Queues()
    queues.requests, queues.deliveries = Queue(each=3, most=3), Queue(each=1, most=1)
    return queues


def main():
    desk.Queues = small_queues
    return cli.main()
