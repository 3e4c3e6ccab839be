"""The ``zsda`` command. Commands import what they need when they run, so that help is quick."""

import io
import sys
import warnings
from typing import Any

import typer
from typer.core import TyperGroup

from zsda_core.cli import advise, data, export, predict, reproduce, run, serve, shift, site
from zsda_core.cli.map import draw_map
from zsda_core.cli.overwriting import forget_inputs
from zsda_core.cli.terminal import tell


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Bad input is one message, and no traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            tell(f"Error: {error}")
            raise typer.Exit(1) from error
        except (MemoryError, RuntimeError) as error:
            if not _is_lack_of_memory(error):
                raise
            tell("Error: There is not enough memory. Use smaller settings, or less data.")
            raise typer.Exit(1) from error
        finally:
            forget_inputs()


def _is_lack_of_memory(error: Exception) -> bool:
    """torch reports it as a RuntimeError."""
    words = ("can't allocate memory", "out of memory")
    return isinstance(error, MemoryError) or any(each in str(error) for each in words)


app = typer.Typer(
    cls=_Commands,
    help="Domain adaptation by latent domain vectors and by SLPP/CAPLS.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("app")(serve.serve)
app.command()(site.site)
for command in (data.inspect, shift.shift, advise.advise, run.run, predict.predict, export.export):
    app.command()(command)
app.command("map")(draw_map)
for command in (data.fetch, data.embed, reproduce.reproduce):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show
    warnings.showwarning = lambda message, *details, **more: tell(f"Warning: {message}")
    app(prog_name="zsda")
