"""The one owner of the gallery, engine, snapshot, settings and undo."""
