"""Mail through a real SMTP server, metrics through promtool, and the page in Chromium."""

import email
import email.policy
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from hermes import ROOT

JOB = [{"id": "1", "name": "<script>x\nBcc: b@example.com", "last_status": "error"}]
POLICY = """
lang: zh
notify:
  ca_file: {ca}
  mail: {{server: localhost, port: 8025, security: {security}, from: a@example.com, to: me@example.com, password: {{env: PW}}}}
"""


class Inbox(list):
    async def handle_DATA(self, _server, session, envelope):
        self.append(
            (
                session.authenticated,
                envelope.rcpt_tos,
                email.message_from_bytes(envelope.content, policy=email.policy.default),
            )
        )
        return "250 OK"


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_arrives_over_verified_tls_with_login(bare, security):
    authority, context, inbox = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Inbox()
    authority.issue_cert("localhost").configure_cert(context)
    tls = {"tls_context": context} if security == "starttls" else {"ssl_context": context, "auth_require_tls": False}

    def check(*details):
        return AuthResult(success=tuple(details[-1]) == (b"a@example.com", b"right-word"), handled=False)

    def send(trusted, password):
        bare.write("ca.pem", trusted.cert_pem.bytes())
        bare.write(".env", f"PW={password}")
        return bare.run("weekly-checkup", "--scheduled", "--agent", "none")

    bare.write("cron/jobs.json", json.dumps(JOB))
    bare.write("lean/policy.yaml", POLICY.format(ca=bare.path / "ca.pem", security=security))
    smtp = Controller(inbox, hostname="127.0.0.1", port=8025, authenticator=check, **tls)
    smtp.start()
    try:
        assert "certificate" in send(trustme.CA(), "right-word")
        assert "535" in (refused := send(authority, "wrong-word")) and "wrong-word" not in refused
        assert "授权码" in refused
        assert send(authority, "right-word") == send(authority, "right-word") == ""
    finally:
        smtp.stop()
    ((authenticated, recipients, mail),) = inbox
    assert authenticated and recipients == ["me@example.com"] and "1 个问题" in mail["Subject"]
    assert "<script>x Bcc" in mail.get_body("plain").get_content()
    assert "&lt;script&gt;" in (page := mail.get_body("html").get_content()) and "<script" not in page


def test_a_port_that_waits_for_tls_is_named_after_one_try(bare):
    with socket.create_server(("127.0.0.1", 8025)):
        bare.write("ca.pem", trustme.CA().cert_pem.bytes())
        bare.write(".env", "PW=a-word")
        bare.write("lean/policy.yaml", POLICY.format(ca=bare.path / "ca.pem", security="starttls"))
        assert "`security: tls`" in bare.run("weekly-checkup", "--test-delivery", "--agent", "none")


def test_promtool_accepts_the_metrics_and_the_rules(home):
    metrics = home.run("weekly-checkup", "--format", "prometheus", "--all-profiles")
    assert all(name in metrics for name in re.findall(r"hermes_lean_\w+", (ROOT / "cron/alerts.yaml").read_text()))
    subprocess.run(["promtool", "check", "metrics"], input=metrics.encode(), check=True)
    subprocess.run(["promtool", "check", "rules", ROOT / "cron/alerts.yaml"], check=True)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_fits_the_screen(home, tmp_path, width):
    home.write("cron/jobs.json", json.dumps(JOB))
    home.run("weekly-checkup", "--scheduled", "--now", (datetime.now(UTC) - timedelta(days=7)).isoformat())
    (tmp_path / "report.html").write_text(home.run("weekly-checkup", "--format", "html"))
    (tmp_path / "frame.html").write_text(f"""
        <iframe src="report.html" width="{width}" onload="const page = this.contentDocument;
        page.querySelectorAll('details').forEach(part => part.open = true);
        document.title = [page.documentElement.scrollWidth <= {width}, page.scripts.length,
                          page.querySelectorAll('.map').length, page.querySelectorAll('polyline').length > 4,
                          page.querySelector('.bar').getBoundingClientRect().bottom < 400]"></iframe>""")
    flags = ["--headless", "--disable-gpu", "--allow-file-access-from-files", f"--user-data-dir={tmp_path}/browser"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    shown = subprocess.check_output(
        [shutil.which("chromium"), *flags, "--dump-dom", tmp_path / "frame.html"], timeout=120
    )
    assert b"<title>true,0,5,true,true</title>" in shown
