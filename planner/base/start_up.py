"""What the window and the command line do before their heavy imports."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def defer_numpy_tools() -> None:
    """SciPy copies every name in NumPy, which would load a Fortran wrapper and a test suite's helpers."""
    import numpy

    for name in ("f2py", "testing"):
        spec = None if f"numpy.{name}" in sys.modules else find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
