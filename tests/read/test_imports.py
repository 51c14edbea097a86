import subprocess
import sys


def test_finding_files_and_reading_settings_load_no_reader():
    """A command that finds everything in the cache should not wait for them."""
    script = "import sys, pullbook.read.files.finding, pullbook.config.settings; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "pullbook.read.files.finding" in loaded.split()
    assert not {"pullbook.read.formats", "httpx", "selectolax", "yaml"} & set(loaded.split())
