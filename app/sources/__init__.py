"""Pictures in and out: cameras, streams and files."""
