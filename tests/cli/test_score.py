import json
from pathlib import Path

import pytest

from tests.commands import ORACLE, result, runs

A, B = [100, 100, 50, 50], [400, 300, 60, 40]


def write(boxes, predictions, image=1, first_id=1, categories=("button",), **fields):
    truth = {
        "images": [{"id": image, "file_name": "a.png", "width": 960, "height": 540}],
        "categories": [{"id": at, "name": name} for at, name in enumerate(categories, 1)],
        "annotations": [
            {"id": at, "image_id": image, "category_id": 1, "bbox": box, **fields}
            for at, box in enumerate(boxes, first_id)
        ],
    }
    rows = [{"image_id": 1, "category_id": 1, "bbox": A, "score": 0.9} | row for row in predictions]
    Path("truth.json").write_text(json.dumps(truth)), Path("found.json").write_text(json.dumps(rows))


def score(bench, options=""):
    scored = json.loads(bench(f"score truth.json found.json --json {options}").out)
    return scored["metrics"], " ".join(scored["warnings"])


@pytest.mark.parametrize(
    ("files", "ap", "warning"),
    [
        ({"boxes": [A, B], "predictions": [{}, {"bbox": B, "score": 0.8}], "first_id": 0}, 1, ""),
        ({"boxes": [A], "predictions": [{}], "image": "1"}, 1, ""),
        ({"boxes": [A], "predictions": []}, 0, ""),
        ({"boxes": [A], "predictions": [{"bbox": B}, {}]}, 0.5, "tied scores"),
        (
            {"boxes": [A], "predictions": [{}, {"category_id": 2}], "categories": ["button", "lever"]},
            1,
            "in a category with no truth",
        ),
        ({"boxes": [A], "predictions": [{"category_id": 2}], "categories": ["Button", "button "]}, 1, "read as one"),
        ({"boxes": [A], "predictions": [{"category_id": None, "label": "BUTTON"}]}, 1, ""),
    ],
)
def test_awkward_files_get_their_right_score(bench, files, ap, warning):
    write(**files)
    metrics, warnings = score(bench)
    assert list(metrics) == ["AP", "AP50", "AP75", "APs", "APm", "APl", "AR1", "AR10", "AR100", "ARs", "ARm", "ARl"]
    assert (metrics["AP"], metrics["APs"]) == (ap, None)
    assert warning in warnings
    assert bool(warning) == bool(warnings)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"image_id": 2}, "prediction 1 names image 2"),
        ({"category_id": 2}, "names category 2, but the truth's known ids are 1"),
        ({"bbox": [100, 150, 50, -50]}, "[x, y, width, height]"),
    ],
)
def test_predictions_that_cannot_be_meant_are_refused(bench, row, message):
    write([A], [row])
    error = bench("score truth.json found.json", code=2).err
    assert message in error
    assert "found.json" in error


def test_the_cap_of_a_hundred_is_warned_of_and_can_be_raised(bench):
    boxes = [[at % 15 * 60, at // 15 * 50, 40, 40] for at in range(150)]
    write(boxes, [{"bbox": box} for box in boxes])
    metrics, warnings = score(bench, "--metric coco --metric interactability")
    assert (round(metrics["AP"], 4), metrics["interactability/F1@0.75"]) == (0.6634, 1)
    assert "max_detections" in warnings
    assert score(bench, "--max-detections 200")[0]["AP"] == 1


def test_corner_boxes_are_warned_of_and_can_be_declared(bench):
    write([[800, 400, 100, 100]], [{"bbox": [800, 400, 900, 500]}])
    assert "look like corners" in score(bench)[1]
    assert score(bench, "--box-format xyxy")[0]["AP"] == 1


def test_files_as_windows_saves_them_score_alike(bench):
    write([A, B], [{}])
    clean = score(bench)
    for name, encoding in (("truth.json", "utf-16"), ("found.json", "utf-8-sig")):
        Path(name).write_text(json.dumps(json.loads(Path(name).read_text()), indent=1), encoding, newline="\r\n")
    assert score(bench) == clean


def test_free_text_labels_match_by_meaning_and_the_cutoff_and_protocol_apply(bench):
    write([A], [{"label": "cup"}, {"label": "cup", "bbox": B, "score": 0.2}], categories=["mug"])
    key = "semantics/P@0.75"
    assert score(bench, "--metric semantics embedder=exact")[0][key] == 0
    assert [score(bench, f"--metric semantics {more}")[0][key] for more in ("", "--cutoff 0.5", "protocol=paper")] == [
        0.5,
        1,
        1,
    ]


def test_the_published_coco_result(bench, real_data):
    scored = json.loads(
        bench("score", real_data / "coco/truth.json", real_data / "coco/predictions.json", "--json").out
    )
    assert scored["metrics"]["AP"] == pytest.approx(0.504581, abs=1e-6)


def test_compare_gives_the_paired_difference_and_the_apps_that_moved(bench, monkeypatch):
    bench(f"{ORACLE} split=all output=a")
    monkeypatch.setenv("FAIL_ON", "griddle_shift")
    bench(f"{ORACLE} split=all output=b")
    a, b, key = runs("a")[0], runs("b")[0], "interactability/F1@0.75"
    compared = json.loads(bench(f"compare {a} {b} --json").out)["interactability"]
    assert compared["differences"][key] == pytest.approx(result(b)["metrics"][key] - 1)
    assert compared["intervals"][key][0] < compared["differences"][key] < compared["intervals"][key][1] == 0
    assert (compared["apps"][0]["app"], compared["apps"][1]["difference"]) == ("griddle_shift", 0)
    assert "griddle_shift" in bench(f"compare {a} {b}").out

    bench(f"{ORACLE} split=all output=b protocol=paper")
    assert "another protocol" in bench(f"compare {a} {b}", code=2).err
    bench(f"{ORACLE} split=app output=c")
    assert "different truth" in bench(f"compare {a} {runs('c')[0]}", code=2).err
    assert "no scored run" in bench(f"compare {a} .", code=2).err
