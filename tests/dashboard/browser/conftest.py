from support.screens import screens

__all__ = ["screens"]
