"""The general planner's plan, and the picture of a world that has none."""


def test_the_card_shows_the_plan_its_assumptions_and_why_it_changed(replay, save_run):
    run = save_run("leak")
    step, plan = next((n, one["plan"]) for n, one in run.minds() if one.get("plan", {}).get("why"))
    card = replay(run.folder, step=step).locator(".card.plan")
    assert f"It planned again, as {plan['why']}." in card.inner_text()
    assert card.locator(".steps code").all_inner_texts() == plan.get("detour", []) + plan["steps"]
    assert card.locator(".now").inner_text() == run.steps[step - 1]["agents"][0]["action"]
    (assumed,) = plan["assumptions"]
    row = card.locator(".assumed tr").last.inner_text()
    assert all(
        part in row
        for part in (assumed["formula"], f"{assumed['chance']:.0%}", str(assumed["truth"]).lower())
    )


def test_the_facts_show_what_has_just_changed(save_run):
    run = save_run("leak")
    shapes = {one["label"]: one.get("colour") for one in run.scene(2)["shapes"]}
    assert (
        shapes["stairs"] == shapes["just made true"] != shapes["~hall"] == shapes["just made false"]
    )
    assert shapes["cellar"] is None
