"""The portability report: one HTML file that fetches nothing.

Jinja2 renders the overview, the matrix and the comparison. The scripts in static/ draw a finding or a check from
embedded data when it is opened, which keeps a page of many thousands small and quick.
"""

from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]
