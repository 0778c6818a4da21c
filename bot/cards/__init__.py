"""Answers, drawn as embeds. Cards never see a record, only a view of one."""
