import pytest

from terrain import FileError, files


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    path = tmp_path / "a.toml"
    path.write_bytes(f'name = "café"{newline}size = 2{newline}'.encode(encoding))
    assert files.read_toml(path) == {"name": "café", "size": 2}


def test_another_encoding_is_refused_unless_there_is_a_fallback(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes("one\ncafé".encode("cp1252"))
    with pytest.raises(FileError, match=r"a\.toml: line 2 is not UTF-8"):
        files.read_text(path)
    assert files.read_text(path, fallback="cp1252") == "one\ncafé"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1\nwidth = 4ft", r"line 2.*: width = 4ft"),
        ("a =\N{THIN SPACE}1", r"a =\\u20091"),
        ("a = " + "9" * 5000, "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply|not valid TOML"),
    ],
    ids=["bare unit", "thin space", "long number", "deep"],
)
def test_bad_toml(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    with pytest.raises(FileError, match=message):
        files.read_toml(tmp_path / "a.toml")


def test_unreadable_files(tmp_path, monkeypatch):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(FileError, match="cannot be read"):
            files.read_text(path)
    monkeypatch.setattr(files, "LARGEST_FILE", 4)
    (tmp_path / "a").write_text("12345")
    with pytest.raises(FileError, match="over the limit"):
        files.read_text(tmp_path / "a")


def test_unwritable_places(tmp_path):
    with pytest.raises(FileError, match="is a folder"):
        files.write_text(tmp_path, "")
    with pytest.raises(FileError, match="there is no folder"):
        files.write_text(tmp_path / "absent" / "a", "")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a"
    files.write_text(path, "old")

    def write_half():
        with files.replacing(path) as draft:
            draft.write_text("ne")
            raise OSError(28, "No space left on device")

    with pytest.raises(FileError, match="No space left"):
        write_half()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a", "old")]


def test_writing_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    files.write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
