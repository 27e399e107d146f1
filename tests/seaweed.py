"""A real S3 server: SeaweedFS from conda-forge, on loopback and with its telemetry off."""

import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from config.servers.ports import LOOPBACK, free_port
from config.servers.programs import Bundle, program
from config.servers.supervisor import Service

SEAWEEDFS = Bundle("seaweedfs-4", "SeaweedFS", ("seaweedfs 4.*",))


@dataclass
class Seaweed:
    folder: Path
    port: int = field(default_factory=free_port)
    key: str = field(default_factory=secrets.token_hex)

    def service(self):
        self.folder.mkdir()
        credentials = [{"accessKey": "ledgerlane", "secretKey": self.key}]
        user = {"name": "ledgerlane", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        parts = ("master", "volume", "filer", "s3")
        options = {
            **{f"{part}.{port}": free_port() for part in parts for port in ("port", "port.grpc")},
            "dir": ".",
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 100,
            "volume.minFreeSpace": "100MiB",
            "volume.preStopSeconds": 0,
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.port": self.port,
            "s3.port.iceberg": 0,
            "s3.localSocket": "s3.sock",
        }
        return Service(
            name="SeaweedFS",
            command=[
                program("weed", SEAWEEDFS),
                "server",
                *(f"-{k}={v}" for k, v in options.items()),
            ],
            is_ready=self._takes_files,
            log=self.folder / "log",
            options={"cwd": self.folder, "env": {"PATH": os.defpath, "HOME": str(self.folder)}},
        )

    def new_bucket(self, name):
        """Returns Ledgerlane's settings for it."""
        self.client().create_bucket(Bucket=name)
        return {
            "S3_BUCKET": name,
            "S3_ENDPOINT_URL": f"http://{LOOPBACK}:{self.port}",
            "S3_ACCESS_KEY_ID": "ledgerlane",
            "S3_SECRET_ACCESS_KEY": self.key,
        }

    def names(self, bucket):
        pages = self.client().get_paginator("list_objects_v2").paginate(Bucket=bucket)
        return [each["Key"] for page in pages for each in page.get("Contents", [])]

    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=f"http://{LOOPBACK}:{self.port}",
            region_name="us-east-1",
            aws_access_key_id="ledgerlane",
            aws_secret_access_key=self.key,
            config=Config(retries={"max_attempts": 0}, proxies={}),
        )

    def _takes_files(self):
        try:
            if not self.client().list_buckets()["Buckets"]:
                self.client().create_bucket(Bucket="trial")
            return bool(self.client().put_object(Bucket="trial", Key="trial", Body=bytes(5000)))
        except (BotoCoreError, ClientError):
            return False
