"""The project as data: what its objects are, how each part is read and written, and how an edit is undone."""
