"""What is stored: people, edits and undo, snapshots for matching, exports and visits."""
