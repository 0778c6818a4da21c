"""Reading a command's options from whatever was typed. It knows no command.

Start at `reader`. `option` and `text` have the kinds of option to declare, and `values` their
readers. `grammar` has the kinds of phrase that it looks for in a `passage` of the line.
"""
