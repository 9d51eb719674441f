"""The whole log for other systems. The staff API, webhooks and exports all read it from here."""
