"""What both ends of the link share. It is the only part of the firmware that the hub imports."""
