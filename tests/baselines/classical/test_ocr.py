import socket

import pytest
from PIL import ImageDraw, ImageFont

from baselines.detection import ocr
from benchmark.errors import InputError
from benchmark.types import Context
from tests.baselines.classical.screens import drawn


def test_text_is_read_in_place_without_the_network_and_only_once(monkeypatch):
    pytest.importorskip("rapidocr")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("looked up a host"))
    image, font = drawn(size=(400, 400)), ImageFont.load_default(32)
    ImageDraw.Draw(image).text((60, 250), "Start game", "black", font)
    reader, other = ocr.Ocr(), ocr.Ocr()
    (line,) = reader.read(image, Context())
    assert line.text == "Start game" and line.score > 0.8
    assert line.corners == pytest.approx(ImageDraw.Draw(image).textbbox((60, 250), line.text, font), abs=10)
    assert other.read(image, Context()) == [line] and other.spent.calls == 0
    assert reader.read(drawn(size=(400, 400)), Context()) == []


def test_a_missing_package_gives_the_command(monkeypatch):
    monkeypatch.setattr(ocr.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"needs rapidocr.*pip install \."):
        ocr.Ocr().check()
