"""All that needs Kivy."""
