"""What every game without sensors needs beside its own rules: undo, pause, calls, and reading requests."""
