"""The pages of `/help`: a first screen for each audience, and a page for each topic and command.

Their text is in `help.md`.
"""
