"""guibench's own tasks."""

from collections.abc import Mapping
from types import MappingProxyType

from benchmark.tasks.detection_task import DetectionTask
from benchmark.tasks.exploration_task import ExplorationTask
from benchmark.tasks.retrieval_task import RetrievalTask
from benchmark.tasks.task import Task
from benchmark.tasks.xr_testing_task import XrTestingTask

OWN_TASKS: Mapping[str, Task] = MappingProxyType(
    {task.name: task for task in (DetectionTask(), ExplorationTask(), RetrievalTask(), XrTestingTask())}
)
