"""The phone app. It is packed into an APK alone, so it imports no other part of Anywheel."""
