"""Where cubes are searched (threads, processes or a cluster), and the record of those that are done."""
