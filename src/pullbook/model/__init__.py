"""The language between the stages: items and events, times, addresses, and what each format can hold."""
