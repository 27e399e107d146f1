"""A real IMAP server on loopback, with one mailbox and a certificate of its own."""

import grp
import imaplib
import os
import pwd
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from config.servers.ports import free_port
from tests.installation import wait_until

PROGRAM = shutil.which("dovecot", path=f"{os.defpath}:/usr/sbin")
USERNAME, PASSWORD = "bills", 'pä"ss word'
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:~/Maildir
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


@dataclass
class Dovecot:
    certificate: Path
    tls_port: int
    starttls_port: int

    @contextmanager
    def client(self):
        trust = ssl.create_default_context(cafile=self.certificate)
        with imaplib.IMAP4_SSL("127.0.0.1", self.tls_port, ssl_context=trust) as client:
            client.authenticate("PLAIN", lambda _: f"\0{USERNAME}\0{PASSWORD}".encode())
            yield client

    def add(self, message):
        with self.client() as client:
            client.append("INBOX", None, None, message.as_bytes())

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.tls_port)) == 0


@contextmanager
def running():
    # Dovecot will not serve mail as root.
    account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        os.chown(folder / "home", account.pw_uid, account.pw_gid)
        (folder / "passwords").write_text(f"{USERNAME}:{{PLAIN}}{PASSWORD}\n", encoding="utf-8")
        subprocess.run(
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem "
            "-subj /CN=test -addext subjectAltName=IP:127.0.0.1",
            shell=True,
            cwd=folder,
            capture_output=True,
            check=True,
        )
        server = Dovecot(folder / "certificate.pem", free_port(), free_port())
        names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
        (folder / "conf").write_text(CONFIGURATION.format(folder=folder, **names, **vars(server)))
        with subprocess.Popen([PROGRAM, "-F", "-c", folder / "conf"]) as process:
            try:
                wait_until(server.is_listening, seconds=15)
                yield server
            finally:
                process.terminate()
