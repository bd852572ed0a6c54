"""What a reader must know to repeat a run."""

import os
import platform
import re
import time

from . import output_of
from .report import size
from .server import Server, value_of

# Leaves out where files are, and what initdb writes for every cluster.
CHANGED_SETTINGS = """
    SELECT string_agg(name || ' = ' || current_setting(name), ', '
                      ORDER BY name)
    FROM pg_settings
    WHERE source NOT IN ('default', 'override') AND setting <> boot_val
      AND category !~ 'Locale|File Locations|Connection Settings|Logging'
      AND name NOT IN ('application_name', 'max_stack_depth', 'search_path')"""


def describe(server: Server, scale: float) -> dict[str, str]:
    connection = server.session()
    model = re.search(r"^Model name: *(.+)", output_of("lscpu"), re.M)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return {
        "Date": time.strftime("%Y-%m-%d"),
        "Hardware": f"{model[1] if model else platform.machine()}, "
                    f"{os.cpu_count()} cores, {size(memory).text}",
        "PostgreSQL": value_of(connection, "SHOW server_version"),
        "Collation": value_of(connection, "SELECT datcollate FROM pg_database"
                              " WHERE datname = current_database()"),
        "Changed settings": value_of(connection, CHANGED_SETTINGS) or "none",
        "Scale": f"{scale:g}",
    }
