"""The clock, durable files, text decoding, and errors for the command line."""
