"""The course. Each notebook has a folder here, with the same number and name.

`exercises.py` holds its checks, and `labs/NAME.py` holds `labs.NAME`. The other files are its own
pictures and helpers. Nothing imports a chapter by name: see `_folders.py`.
"""
