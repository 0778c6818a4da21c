"""Reading a command's options from whatever was typed. It knows no command.

Start at `reader`. `option` and `text` have the kinds of option to declare, and `grammar` the kinds
of phrase.
"""
