from harness.support.errors import extra_command


def test_the_advice_fits_the_installer(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    assert extra_command("serve") == "pip install '.[serve]'"
    (tmp_path / "pipx_metadata.json").write_text("{}")
    assert extra_command("serve") == "pipx install --force '.[serve]'"
