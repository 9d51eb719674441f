"""The event store and all that reads it. Every line of SQL is here or in `migrations`."""

from migrations import moved

moved.install()
