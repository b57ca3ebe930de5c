"""A simulation of two untidy children, which knows what truly happened and drives the real referee."""
