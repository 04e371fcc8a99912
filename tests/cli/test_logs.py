import subprocess
import sys

SCRIPT = """
from indexer.logs import configure_logging, throttled_logger
configure_logging()
log = throttled_logger("indexer.test", per_minute=3)
for _ in range(100):
    log.info("said %s", "a\\nERROR \\x1b[2J\\u202eb")
"""


def test_a_strangers_text_can_neither_forge_nor_flood_the_log():
    log = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True).stderr
    lines = log.splitlines()
    assert 3 <= len(lines) <= 6  # a new minute may begin
    assert all(r"said a\nERROR \x1b[2J\u202eb" in line for line in lines)
