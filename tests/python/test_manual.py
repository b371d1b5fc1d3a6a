"""The manual's Python blocks run, and its types are the core's."""

import pytest


def test_the_recipes_run(td, recipes, workshop):
    chosen = [code for code in recipes if "spark" not in code and "import torch" not in code]
    assert len(chosen) >= 10
    for code in chosen:
        exec(code, {"tfdig": td})


@pytest.mark.extended
def test_the_recipes_with_pytorch_run(recipes, run_python, workshop):
    chosen = [code for code in recipes if "import torch" in code]
    assert chosen
    for code in chosen:
        run_python(code)


def test_the_reference_names_all_that_is_public(td, fixtures):
    page = (fixtures.parent.parent / "docs/python-reference.md").read_text()
    classes = td.File, td.Checkpoint, td.LazyTensor, td.Dataset, td.Events, td.Table, td.Summary
    members = {name for cls in classes for name in vars(cls) if not name.startswith("_")}
    assert [name for name in [*td.__all__, *members] if f"`{name}" not in page] == []


def test_the_stubs_have_the_verbs_keywords(run_python, fixtures):
    root = fixtures.parent.parent
    printed = run_python((root / "scripts/make_stubs.py").read_text())
    assert printed == (root / "python/tfdig/_functions.pyi").read_text(), "run that script again"
