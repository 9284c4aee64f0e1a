"""The course. Each folder is a chapter, and each file in it one lesson."""
