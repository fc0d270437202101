"""Sphinx's settings. `make docs` builds the manual and the API reference into build/site."""

import inspect
import re
import shutil
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from textwrap import indent

sys.path.insert(0, str(Path(__file__).parent))

from public_names import ROOT, constant_docstring, is_constant, public_modules

ROOT_PAGES = {"index": "README.md", "changelog": "CHANGELOG.md", "contributing": "CONTRIBUTING.md"}

project = "mesa-hunch"
release = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
smartquotes = False
myst_heading_anchors = 4

# In a docstring, `~p` is code. As a cross-reference it would lose its "~".
default_role = "code"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
python_maximum_signature_line_length = 88
python_use_unqualified_type_names = True
add_module_names = False
toc_object_entries_show_parents = "hide"


def entry(module, name):
    """The directive that documents one public name."""
    thing = getattr(import_module(module), name)
    if is_constant(thing):
        return f".. py:data:: {name}\n\n{indent(constant_docstring(module, name) or '', '   ')}"
    if not inspect.isclass(thing):
        return f".. autofunction:: {name}"
    # Members are listed if they are inherited from a class of ours, but not from Mesa or pydantic.
    others = [base.__name__ for base in thing.__mro__ if is_constant(base)]
    return (
        f".. autoclass:: {name}\n   :members:\n   :show-inheritance:\n"
        f"   :inherited-members: {', '.join(others)}"
    )


def write_api_pages(app):
    """Writes a page for each module that has an `__all__`."""
    folder = Path(app.srcdir, "api")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    homes = {}
    for module in public_modules():
        entries = []
        for name in sorted(import_module(module).__all__):
            home = homes.setdefault((name, id(getattr(import_module(module), name))), module)
            again = f"`{name}` is the same as :py:obj:`{home}.{name}`."
            entries.append(entry(module, name) if home == module else again)
        title = module.removeprefix("mesa_hunch.")
        heading = f"{title}\n{'=' * len(title)}\n\n`from {module} import ...`"
        parts = [heading, f".. automodule:: {module}", *entries]
        (folder / f"{module}.rst").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def add_root_pages(app, page, source):
    """Brings in the pages that stand at the top of the repository, and mends their links."""
    if page in ROOT_PAGES:
        text = (ROOT / ROOT_PAGES[page]).read_text(encoding="utf-8")
        text = re.sub(r"\]\((?!http|#)", "](../", text).replace("](../docs/", "](")
        source[0] = f"{text}\n{source[0]}"
    for name, file in ROOT_PAGES.items():
        source[0] = source[0].replace(f"](../{file}", f"]({name}.md")


def allow_plurals(app, what, name, thing, options, lines):
    """reStructuredText needs an escaped space between code and a plural's "s"."""
    lines[:] = [re.sub(r"(?<=\w)`s\b", r"`\\ s", line) for line in lines]


def skip_generated(app, what, name, thing, skip, options):
    """Leaves out the members that pydantic and scikit-learn add to a class."""
    return True if re.fullmatch(r"model_config|set_\w+_request", name) else None


def setup(app):
    app.connect("builder-inited", write_api_pages)
    app.connect("source-read", add_root_pages)
    app.connect("autodoc-process-docstring", allow_plurals)
    app.connect("autodoc-skip-member", skip_generated)
