"""A whole table in one process, with a virtual playset in place of the plastic one."""
