"""The largest inputs that are taken. Each is far above what a course really brings."""

MAX_PIXELS = 8192 * 8192
"""Of a frame or a still: more than 8K video or a 50-megapixel photo."""
MAX_HOURS = 24
MAX_SCRIPT_BYTES = 1 << 30
MAX_MESSAGE_BYTES = 1 << 30
"""A slide's stills travel in one message, and 50 photographic 4K stills come close to this."""
