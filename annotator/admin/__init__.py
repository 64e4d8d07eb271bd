"""The admin, where engineers launch and watch jobs."""
