"""Who is on a track, and for how long, as pure logic."""
