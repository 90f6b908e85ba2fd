"""Pairs pandas and xarray inputs by their labels, and puts the labels on a result."""

import sys
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from equations.model.tree import Floats

# A Series, DataFrame or DataArray, of which only the shape and the labels count.
Labelled: TypeAlias = Any
Arrays: TypeAlias = dict[str, Floats]


def is_pandas(given: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(given, pandas.Series | pandas.DataFrame)


def is_xarray(given: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(given, xarray.DataArray)


def paired(given: Mapping[str, Any], arrays: Arrays) -> tuple[Arrays, Labelled | None]:
    """The `arrays` of the `given` inputs, laid out so that equal labels meet, and that layout's labels."""
    tables = {name: x for name, x in given.items() if is_pandas(x)}
    grids = {name: x.copy(deep=False, data=arrays[name]) for name, x in given.items() if is_xarray(x)}
    if tables and grids:
        raise ValueError(f"{min(tables)} is of pandas and {min(grids)} of xarray: convert one to the other")
    if not tables and not grids:
        return arrays, None
    moved, labels = _paired_tables(tables, arrays) if tables else _paired_grids(grids)
    bare = [name for name, array in arrays.items() if array.size != 1 and name not in {*tables, *grids}]
    if moved and bare:
        raise ValueError(
            f"{bare[0]} has no labels, and the other inputs differ in layout: give it labels too"
        )
    return arrays | moved, labels


def labelled(values: Any, labels: Labelled, name: str) -> Labelled:
    if is_xarray(labels):
        return sys.modules["xarray"].DataArray(values, coords=labels.coords, dims=labels.dims, name=name)
    if labels.ndim == 2:
        return sys.modules["pandas"].DataFrame(values, labels.index, labels.columns, copy=False)
    return sys.modules["pandas"].Series(values, labels.index, name=name, copy=False)


def label_at(labels: Labelled, index: tuple[int, ...]) -> str:
    if is_xarray(labels):
        return ", ".join(
            f"{dim}={labels.get_index(dim)[k]}" for dim, k in zip(labels.dims, index, strict=True)
        )
    return ", ".join(str(axis[k]) for axis, k in zip(labels.axes, index, strict=True))


def _paired_tables(tables: Mapping[str, Labelled], arrays: Arrays) -> tuple[Arrays, Labelled]:
    """The arrays that had to be rearranged to follow the first DataFrame, or else the first Series."""
    leader = max(tables, key=lambda name: tables[name].ndim)
    axes, moved = tables[leader].axes, {}
    for name, table in tables.items():
        if table.ndim < len(axes):
            along = [k for k, axis in enumerate(axes) if _same_labels(table.index, axis)]
            if len(along) != 1:
                raise ValueError(
                    f"the index of {name} must be that of {leader}'s rows or columns, but not both"
                )
            column = _reordered(arrays[name], 0, table.index, axes[along[0]])
            moved[name] = np.expand_dims(column, 1 - along[0])
            continue
        for k, (own, wanted) in enumerate(zip(table.axes, axes, strict=True)):
            if not _same_labels(own, wanted):
                what = "columns" if k else "indexes"
                raise ValueError(f"{leader} and {name} have different {what}: align them first")
            if not own.equals(wanted):
                moved[name] = _reordered(moved.get(name, arrays[name]), k, own, wanted)
    return moved, tables[leader]


def _same_labels(own: Any, wanted: Any) -> bool:
    """Whether they are equal, or differ only in an order that can be undone."""
    if own.equals(wanted):
        return True
    return len(own) == len(wanted) and own.is_unique and wanted.is_unique and bool(own.isin(wanted).all())


def _reordered(array: Floats, axis: int, own: Any, wanted: Any) -> Floats:
    return array if own.equals(wanted) else array.take(own.get_indexer(wanted), axis)


def _paired_grids(grids: Mapping[str, Labelled]) -> tuple[Arrays, Labelled]:
    xarray = sys.modules["xarray"]
    aligned = xarray.align(*grids.values(), join="inner", copy=False)
    if [grid.shape for grid in aligned] != [grid.shape for grid in grids.values()]:
        raise ValueError(f"{' and '.join(grids)} have different coordinates: align them first")
    spread = xarray.broadcast(*aligned)
    coordinates = spread[0].coords
    for grid in spread[1:]:
        coordinates = coordinates.merge(grid.coords).coords
    moved = {
        name: new.values
        for (name, old), new in zip(grids.items(), spread, strict=True)
        if new.dims != old.dims or not all(new.get_index(dim).equals(old.get_index(dim)) for dim in old.dims)
    }
    # A single number pairs with any layout, and need not be spread over it.
    moved = {name: values for name, values in moved.items() if grids[name].ndim}
    return moved, xarray.DataArray(spread[0].values, coords=coordinates, dims=spread[0].dims)
