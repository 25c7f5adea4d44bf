"""Opens the store that the settings name."""

from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore


def open_store(settings: Settings) -> BlobStore:
    """The store that the services share."""
    if not settings.bucket:
        return BlobStore(settings.store)
    from ktrans.storage.bucket import BucketStore

    return BucketStore(settings.bucket, settings.store)
