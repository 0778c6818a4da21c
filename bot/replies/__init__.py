"""The only package that sends, defers or edits.

A card's type says who may see it, so there is no flag to get wrong.
"""

from bot.replies.answers import HOLDING, FollowUp, Replies
from bot.replies.calls import FAILURES, Sent, Undelivered, make, survive_timeouts
from bot.replies.channels import (
    PostAllowance,
    deliver_by_dm,
    deliver_to_channel,
    post,
    require_deliverable,
)

__all__ = [
    "FAILURES",
    "HOLDING",
    "FollowUp",
    "PostAllowance",
    "Replies",
    "Sent",
    "Undelivered",
    "deliver_by_dm",
    "deliver_to_channel",
    "make",
    "post",
    "require_deliverable",
    "survive_timeouts",
]
