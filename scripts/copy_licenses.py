#!/usr/bin/env python3
"""Gives an unpacked wheel the licences of the libraries that auditwheel has copied into it.

Usage: copy_licenses.py CONDA_ENVIRONMENT WHEEL_FOLDER
"""

import json
import re
import shutil
import sys
from pathlib import Path


def main(environment: Path, wheel: Path) -> None:
    packages = [json.loads(path.read_bytes()) for path in environment.glob("conda-meta/*.json")]
    owners = {file: package for package in packages for file in package["files"]}

    for copy in (wheel / "lanewise.libs").iterdir():
        # auditwheel puts a hash into the name.
        file = "lib/" + re.sub(r"-[0-9a-f]{8}(?=\.so)", "", copy.name)
        if file not in owners:
            sys.exit(f"{copy.name} is from no package in {environment}, so its licence is unknown")

        shutil.copytree(
            Path(owners[file]["extracted_package_dir"], "info/licenses"),
            wheel / "lanewise/licenses" / owners[file]["name"],
            dirs_exist_ok=True,
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
