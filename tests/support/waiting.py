import time


def until(condition, timeout=60, what=None):
    """Poll until `condition()` is truthy, and return it."""
    deadline, pause_s = time.monotonic() + timeout, 0.003
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(pause_s)
        # Asking ever less often leaves the processor to whatever is being waited for.
        pause_s = min(pause_s * 1.3, 0.05)
    return value
