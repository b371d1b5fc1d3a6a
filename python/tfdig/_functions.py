"""A function for each verb. Their types are in the stub beside this file."""

from ._verbs import FUNCTIONS

globals().update(FUNCTIONS)
