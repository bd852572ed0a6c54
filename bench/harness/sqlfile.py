"""Reads bench/sql/, whose files have psql's :variables."""

import re

from . import BENCH

SETTING = re.compile(r"^SET (\S+) = '?(\S+?)'?;\n", re.M)


def path(name: str) -> str:
    return str(BENCH / "sql" / f"{name}.sql")


def fill(sql: str, **variables: object) -> str:
    return re.sub(r"(?<![:\w]):([a-z_]+)",
                  lambda match: str(variables[match[1]]), sql)


def script(name: str, /, **variables: object) -> str:
    with open(path(name)) as file:
        return fill(file.read(), **variables)


def templates(name: str) -> dict[str, str]:
    """The statements that follow each "-- name:" line, by that name."""
    with open(path(name)) as file:
        parts = re.split(r"^-- name: (.+)\n", file.read(), flags=re.M)[1:]
    return {title: re.sub(r"^--.*\n", "", body, flags=re.M).strip("\n;")
            for title, body in zip(parts[::2], parts[1::2])}


def queries(name: str, /, **variables: object) -> dict[str, str]:
    return {title: fill(sql, **variables)
            for title, sql in templates(name).items()}


def split_settings(text: str) -> tuple[str, tuple[str, ...]]:
    """A query without its SET lines, and those as settings of a session."""
    return SETTING.sub("", text), tuple(map("=".join, SETTING.findall(text)))
