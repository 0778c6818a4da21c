"""Uploaded files, both characters and spreadsheets. `worker` reads each in a child process."""
