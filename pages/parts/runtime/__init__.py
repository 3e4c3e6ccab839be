"""What keeps the app running: settings, caches, queues of work, visitors and the server."""
