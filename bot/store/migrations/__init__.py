"""The scripts that bring a database from each format to the next.

Nothing here imports today's types, so a later change to them cannot change an upgrade.
"""
