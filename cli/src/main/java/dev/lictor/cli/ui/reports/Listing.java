package dev.lictor.cli.ui.reports;

import dev.lictor.engine.kinds.ApiResource;

/** One list of reports. An empty namespace stands for all, or for a kind that has none. */
record Listing(ApiResource kind, String namespace) {}
