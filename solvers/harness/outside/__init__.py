"""Solvers from outside the package: functions, files, folders of them, and programs."""
