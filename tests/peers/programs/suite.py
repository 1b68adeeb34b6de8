"""The programs of a folder that holds NPBench: their descriptions, files and inputs."""

import json
import pickle
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy

_ON_BOTH = """adi arc_distance azimint_hist cavity_flow channel_flow compute conv2d_bias deriche
    fdtd_2d floyd_warshall gemver go_fast hdiff heat_3d jacobi_1d jacobi_2d mandelbrot1 nbody resnet
    softmax stockham_fft vadv"""
_ON_GPU = "azimint_naive correlation covariance doitgen gesummv lenet gemm"
_LOOPS_OVER_SCALARS = "durbin lu syrk trisolv spmv"

LISTS = {
    "gpu": dict.fromkeys(f"{_ON_BOTH} {_ON_GPU}".split(), "L")
    | dict.fromkeys(_LOOPS_OVER_SCALARS.split(), "S"),
    "cpu": dict.fromkeys(_ON_BOTH.split(), "M"),
}


@dataclass(frozen=True)
class Program:
    npbench: Path
    name: str
    preset: str

    def __str__(self) -> str:
        return f"{self.name}:{self.preset}"

    @cached_property
    def info(self) -> dict[str, Any]:
        description = self.npbench / "bench_info" / f"{self.name}.json"
        return json.loads(description.read_text())["benchmark"]

    def file(self, suffix: str = "") -> Path:
        folder = self.npbench / "npbench" / "benchmarks" / self.info["relative_path"]
        return folder / f"{self.info['module_name']}{suffix}.py"

    def compile(self, suffix: str = "") -> CodeType:
        return compile(self.file(suffix).read_text(), self.file(suffix), "exec")


def choose(npbench: Path, words: list[str], preset: str | None) -> list[Program]:
    """Each word is the name of a list, `all`, or a program's name with or without `:PRESET`."""
    known = sorted(path.stem for path in npbench.glob("bench_info/*.json"))
    if not known:
        raise ValueError(f"{npbench} does not hold NPBench: it has no bench_info/*.json")

    lists = LISTS | {"all": dict.fromkeys(known, "S")}
    programs = []
    for word in words:
        title, _, own_preset = word.partition(":")
        for name, usual in lists.get(title, {title: LISTS["gpu"].get(title, "S")}).items():
            if name not in known:
                raise ValueError(f"there is no program {name}, only: {' '.join(known)}")
            program = Program(npbench, name, own_preset or preset or usual)
            if program.preset not in program.info["parameters"]:
                raise ValueError(f"{name} has no preset {program.preset}")
            programs.append(program)
    return list(dict.fromkeys(programs))


def execute(code: CodeType, as_numpy: ModuleType = numpy, **given: Any) -> dict[str, Any]:
    """Runs a file in which `import numpy` gives `as_numpy`, and returns its names."""
    names = {"__name__": "program", **given}
    sys.modules["numpy"] = as_numpy
    try:
        exec(code, names)
    finally:
        sys.modules["numpy"] = numpy
    return names


# Inputs are made once, and each library's process maps the same files.


def make_inputs(program: Program, folder: Path) -> None:
    values = dict(program.info["parameters"][program.preset])
    if setup := program.info.get("init"):
        initialize = execute(program.compile())[setup["func_name"]]
        made = initialize(*(values[name] for name in setup["input_args"]))
        names = setup["output_args"]
        values.update(zip(names, made if len(names) > 1 else [made], strict=True))

    folder.mkdir(parents=True, exist_ok=True)
    scalars = {}
    for name in program.info["input_args"]:
        if isinstance(values[name], numpy.ndarray):
            numpy.save(folder / f"{name}.npy", values[name])
        else:
            scalars[name] = values[name]
    (folder / "scalars").write_bytes(pickle.dumps(scalars))


def has_inputs(folder: Path) -> bool:
    return (folder / "scalars").exists()


def input_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*.npy"))


def read_inputs(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The scalars and the arrays, by name."""
    arrays = {
        path.stem: numpy.asarray(numpy.load(path, mmap_mode="r")) for path in folder.glob("*.npy")
    }
    return pickle.loads((folder / "scalars").read_bytes()), arrays
