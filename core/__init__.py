"""Mathematics and pure logic."""
