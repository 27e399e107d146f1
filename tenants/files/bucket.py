"""Files in an S3-compatible bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from tenants.files.store import Store
from tenants.outages import Outage, OutageError

# As MinIO, Ceph and others say that they are full.
FULL = {"XMinioStorageFull", "QuotaExceeded", "InsufficientStorage", "507"}


class BucketStore(S3Storage, Store):  # type: ignore[misc]
    file_overwrite = False
    # Whatever type an upload claimed, nothing in the bucket can be served as a page.
    object_parameters = {"ContentType": "application/octet-stream"}
    # No upload is larger than this, so each is one request and leaves no parts behind.
    transfer_config = TransferConfig(use_threads=False, multipart_threshold=64 * 1024 * 1024)
    client_config = Config(
        connect_timeout=5,
        retries={"mode": "standard"},
        max_pool_connections=32,
        # Not every S3 server knows the checksums that Amazon has added since 2025.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    @cached_property
    def connection(self) -> Any:
        """One for the process. The library makes one a thread, and each request has a thread."""
        return super().connection

    def walk(self, folder: str = "") -> Iterator[str]:
        with _as_outage():
            for each in self.bucket.objects.filter(Prefix=folder and f"{folder}/"):
                yield each.key

    def delete_folder(self, folder: str) -> None:
        for name in self.walk(folder):
            self.delete(name)

    def delete(self, name: str) -> None:
        with _as_outage():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with _as_outage():
            return bool(super().exists(name))

    def _open(self, name: str, mode: str = "rb") -> Any:
        with _as_outage():
            return super()._open(name, mode).open()  # Which downloads it now, not when it is read.

    def _save(self, name: str, content: File[Any]) -> str:
        with _as_outage():
            return str(super()._save(name, content))


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        is_full = isinstance(error, ClientError) and error.response["Error"].get("Code") in FULL
        raise OutageError(Outage.FULL if is_full else Outage.FILES) from error
