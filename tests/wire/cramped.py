"""The program, with room for only three requests and one delivery."""

from bot import cli
from bot.dispatch import request
from bot.dispatch.throttling import Queue, Queues


def small_queues():
    queues = Queues()
    queues.requests, queues.deliveries = Queue(each=3, most=3), Queue(each=1, most=1)
    return queues


def main():
    request.Queues = small_queues
    return cli.main()
