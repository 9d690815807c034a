import os

import pytest

from harken.daemon.runtime.apart import call_apart


def test_the_result_comes_from_another_process():
    assert call_apart("os:getppid") == os.getpid()


def test_what_the_function_prints_does_not_spoil_its_result():
    assert call_apart("builtins:print", "chatter") is None


def test_an_error_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        call_apart("operator:truediv", 1, 0)
