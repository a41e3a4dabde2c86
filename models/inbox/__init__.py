"""What is kept while the inbox is on: cards of visitors and new looks, and visits' pictures."""
