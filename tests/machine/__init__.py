"""The installed product on an emulated Pi: `make machine`. See docs/emulated-pi.md."""
