"""Schemathesis, with the ids of a real lecture, so that its requests get past "not found"."""

import subprocess

from tests.gateway.studio import TITLE
from tests.rpc.processes import KTRANS

EXAMPLES = 12
ROUNDS = [
    "--exclude-operation-id-regex=^(log_out|delete_course|delete_job)$",
    "--include-operation-id-regex=^(delete_course|delete_job)$",
]
"""Deleting takes away what the other operations need. Logging out takes no input, and would end the token."""


def test_no_generated_request_causes_a_server_error(studio, reviewed, tmp_path):
    owner, block = reviewed.rendered().browser, reviewed.blocks(0)[TITLE]
    token = owner.ok("POST", "/tokens", {})["secret"]
    (tmp_path / "schemathesis.toml").write_text(f"""
        [parameters]
        course_id = "{reviewed.course_id}"
        job_id = "{reviewed.id}"
        time = {reviewed.outline()["keyframes"][0]["time"]}
        track_id = {block["track_id"]}
        token_id = "{owner.ok("POST", "/tokens", {})["token"]["id"]}"
        language = "zh"
    """)
    command = [KTRANS.with_name("schemathesis"), "run", f"{studio.url}/api/openapi.json", "--checks=not_a_server_error"]
    command += [f"--header=Authorization: Bearer {token}", f"--max-examples={EXAMPLES}", "--phases=coverage,fuzzing"]
    command += ["--generation-deterministic", "--suppress-health-check=all", "--request-timeout=240"]
    for selection in ROUNDS:
        run = subprocess.run([*command, selection], cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout[-6000:] + studio.tail()
    assert studio.metric("ktrans_http_seconds_count", route="delete_course", status="204") > 0, "it never got in"
