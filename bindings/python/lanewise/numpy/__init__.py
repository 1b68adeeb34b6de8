"""NumPy 2's names, signatures and results, on Lanewise's arrays.

>>> import lanewise.numpy as np
>>> x = np.linspace(0, 1, 5)
>>> float((x * x).sum())  # One kernel, on the device that LANEWISE_BACKEND names.
1.875

docs/numpy.md lists what differs from NumPy, and what is missing.
"""

from numpy import __version__ as __version__
from numpy import e as e
from numpy import euler_gamma as euler_gamma
from numpy import exceptions as exceptions
from numpy import inf as inf
from numpy import nan as nan
from numpy import newaxis as newaxis
from numpy import pi as pi

from . import fft as fft
from . import lib as lib
from . import linalg as linalg
from . import random as random
from ._applying import *
from ._calculus import *
from ._creation import *
from ._elementwise import *
from ._exports import publish
from ._grids import *
from ._histograms import *
from ._host import *
from ._indexing import *
from ._joins import *
from ._polynomials import *
from ._products import *
from ._reductions import *
from ._sets import *
from ._shapes import *
from ._sorting import *
from ._statistics import *
from ._types import *
from ._ufuncs import *

publish(globals())
