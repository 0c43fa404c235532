"""Runs the calls of support.js, which are on standard input, and prints their outcomes."""

import inspect
import json
import sys

import burrows


def run_call(call):
    function = getattr(burrows, call["functionName"])
    outcome = {"parameters": list(inspect.signature(function).parameters)}
    value = function(*call["paths"], **call["keywords"])
    if isinstance(value, burrows.Model):
        value.save(call["modelPath"])
        return outcome
    table = value.reset_index(allow_duplicates=True) if value.index.name else value
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return outcome | {"result": value.result, "header": list(table.columns), "rows": rows}


print(json.dumps([run_call(call) for call in json.load(sys.stdin)], default=lambda array: array.tolist()))
