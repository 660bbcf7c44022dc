from rig import Rig


def test_status_has_what_other_units_report_for_as_long_as_they_do(tmp_path, monkeypatch):
    folder = tmp_path / "problems"
    monkeypatch.setenv("FUNFAIR_PROBLEMS", str(folder))
    with Rig(tmp_path, "maze") as rig:
        assert rig.cabinet.state()["problems"] == []

        folder.mkdir()
        (folder / "changes.txt").write_text("one\ntwo\n")
        (folder / "changes.txt.new").write_text("half a li")
        assert rig.cabinet.state()["problems"] == ["one", "two"]

        (folder / "changes.txt").write_text("")
        assert rig.cabinet.state()["problems"] == []
