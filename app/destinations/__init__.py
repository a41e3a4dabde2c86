"""Where events go. Nothing is sent anywhere until the user sets it up."""
