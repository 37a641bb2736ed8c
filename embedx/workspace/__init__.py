"""What is kept on disk, and the jobs that add to it."""
