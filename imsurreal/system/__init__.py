"""Worker processes, files, standard streams and memory. Nothing here knows of words."""
