"""Reading users' files of beliefs, and writing tables and folders."""
