"""A stylometry engine: who wrote a text, and which method tells that best.

Each analysis is a function that returns its table as a DataFrame::

    import burrows

    burrows.sweep("novels/").to_csv("scores.csv")
    burrows.attribute("novels/", "disputed/")
    burrows.cluster("novels/").figure()

`burrows.sklearn` has a vectorizer and a classifier for scikit-learn.
"""

from ._errors import BurrowsError as BurrowsError
from ._errors import BurrowsWarning as BurrowsWarning
from ._errors import EngineError as EngineError
from ._errors import InputError as InputError
from ._errors import LimitError as LimitError
from ._errors import RoutineNotice as RoutineNotice
from ._errors import UsageError as UsageError
from ._generated import *
from ._generated import __version__ as __version__
from ._results import Figure as Figure
from ._results import Report as Report
from ._results import Result as Result
from ._stored import Index as Index
from ._stored import Model as Model
