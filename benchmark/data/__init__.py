"""Data set readers, splits and the bundled samples."""

from benchmark.data.android_dumps import parse_foreground, parse_hierarchy
from benchmark.data.apks import Apk, load_apks
from benchmark.data.apps import AndroidApp, AppSet
from benchmark.data.coco import load_coco, load_ige, load_xr_mini
from benchmark.data.coco_json import entry_cutoff, read_predictions, read_truth
from benchmark.data.dataset import Dataset, DatasetInfo, Skipped
from benchmark.data.drawing import contact_sheet, draw_boxes
from benchmark.data.export import write_ige
from benchmark.data.formats import summarise
from benchmark.data.image_folder import load_images
from benchmark.data.mud import load_mud
from benchmark.data.partition import Partition
from benchmark.data.recordings import Recording, load_recordings
from benchmark.data.rico import load_rico
from benchmark.data.rico_traces import load_rico_traces
from benchmark.data.sim_apps import SimApp, load_sim_apps, load_sim_validation_apps
from benchmark.data.splits import make_split
from benchmark.data.store_pages import read_store_pages
from benchmark.data.views import ELEMENT_CLASSES, View
from benchmark.data.web_apps import WebApp, load_web, load_web_apps
from benchmark.data.xr_apps import XrAppSet, load_webxr_live
from benchmark.data.xr_truth import load_webxr
from benchmark.data.yolo import load_yolo

__all__ = [
    "ELEMENT_CLASSES",
    "AndroidApp",
    "Apk",
    "AppSet",
    "Dataset",
    "DatasetInfo",
    "Partition",
    "Recording",
    "SimApp",
    "Skipped",
    "View",
    "WebApp",
    "XrAppSet",
    "contact_sheet",
    "draw_boxes",
    "entry_cutoff",
    "load_apks",
    "load_coco",
    "load_ige",
    "load_images",
    "load_mud",
    "load_recordings",
    "load_rico",
    "load_rico_traces",
    "load_sim_apps",
    "load_sim_validation_apps",
    "load_web",
    "load_web_apps",
    "load_webxr",
    "load_webxr_live",
    "load_xr_mini",
    "load_yolo",
    "make_split",
    "parse_foreground",
    "parse_hierarchy",
    "read_predictions",
    "read_store_pages",
    "read_truth",
    "summarise",
    "write_ige",
]
