from tests.household import home

__all__ = ["home"]
