def test_the_recipes_run(td, recipes, workshop):
    chosen = [code for code in recipes if "spark" not in code]
    assert len(chosen) >= 3
    for code in chosen:
        exec(code, {"tfdig": td})
