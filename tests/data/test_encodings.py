"""Class names and file names, as editors and archivers save them."""

import zipfile

import pytest

from benchmark.data import load_images, load_xr_mini
from benchmark.data.text import decode

WESTERN = ["café\n", "Tür\ngröße\n", "niño\ncoche\n", "botão\nícone\n", "l’app – ok\n", "x" * 300_000 + " café\n"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in WESTERN for encoding in ("cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("人\n汽车\n自行车\n", "gbk"),
        ("按鈕\n汽車\n腳踏車\n", "big5"),
        ("ボタン\n画像\n", "shift_jis"),
        ("버튼\n자동차\n", "cp949"),
    ],
    ids=lambda value: value[:9],
)
def test_a_file_reads_as_it_was_written(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("größe", "cp437"), ("café", "utf-8"), ("数据图片按钮", "gbk"), ("ボタンの画像", "cp932")]
)
def test_a_zips_unmarked_names_read_as_they_were_written(tmp_path, name, encoding):
    raw, archive = name.encode(encoding), tmp_path / "frames.zip"
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.write(load_xr_mini().image_path(0), "Q" * len(raw) + ".jpg")
    archive.write_bytes(archive.read_bytes().replace(b"Q" * len(raw) + b".jpg", raw + b".jpg"))
    assert [image.file_name for image in load_images(archive).truth.images] == [f"{name}.jpg"]
