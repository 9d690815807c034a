import time


def wait_for(condition, what, patience=30):
    """Returns the condition's first true value. The patience only bounds a failure; it asserts no speed."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.02)
    return value
