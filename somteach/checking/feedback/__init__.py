"""The verdicts put into words for the student. Start at tutor.py."""
