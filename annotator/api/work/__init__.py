"""Scans, models and the jobs behind them."""
