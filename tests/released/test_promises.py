#!/usr/bin/env python3
"""The comparison with the latest release lets through additions and announced breaks alone."""

import promises

ADD = "elementwise.h: function lw_array *lw_add(lw_array *a, lw_array *b)"
LOAD = "python: def load(path, /, *, device=None)"
CHANGELOG = """# Changelog

## Next

- `lw_add` is faster.
- `load` takes no device. **Upgrade:** call `to_device`.

## Earlier

- `lw_add` was renamed. **Upgrade:** rename it.
"""

assert promises.broken([ADD, LOAD], [ADD, LOAD[:-1] + ", dtype=None)", "python: def more()"]) == []
assert promises.broken([ADD, LOAD], ["python: def load(path, /)"]) == [ADD, LOAD]
assert promises.broken([LOAD], ["python: def load(file, device=None)"]) == []
assert promises.broken([LOAD], ["python: def load(path, dtype, /, *, device=None)"]) == [LOAD]
assert promises.unannounced([ADD, LOAD], CHANGELOG) == [ADD]
