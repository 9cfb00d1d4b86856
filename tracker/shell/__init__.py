"""The tracker as a process: clocks, threads, sockets and files around the pure core."""
