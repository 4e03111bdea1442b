"""Whole campaigns, as a user plays them."""

import csv
import io
import shlex
import wave

from playwright.sync_api import expect

PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def visit(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def rows_of(page, name):
    table = page.get_by_role("region", name=name)
    expect(table).to_be_visible()
    header = table.locator("th").all_inner_texts()
    cells = [row.locator("td").all_inner_texts() for row in table.locator("tbody tr").all()]
    return [dict(zip(header, row, strict=True)) for row in cells]


def paste(page, lines, cells):
    page.locator("tbody input").first.evaluate(PASTE, "\r\n".join(lines) + "\r\n")
    expect(page.locator(".saved")).to_have_count(cells)


def test_a_dropped_table_is_learnt(lab, page, audit, tmp_path):
    lines = [f"M{i:02},{i % 10 + 0.5},{i // 10 * 5},{'oops' * (i == 7)}" for i in range(80)]
    (tmp_path / "mixes.csv").write_text("\n".join(["mix,sand,water,strength", *lines]))
    page.goto(lab.serve())
    expect(page.get_by_text("I have a table")).to_be_visible()
    audit("start")
    page.locator("input[type=file]").set_input_files(tmp_path / "mixes.csv")
    expect(page.get_by_text("Choose the column")).to_be_visible()
    audit("setup-new")
    press(page, "strength")
    expect(page.locator("td.bad")).to_contain_text("oops")
    audit("setup-fault")
    page.get_by_label("Name a word for a failed run").fill("oops")
    press(page, "Apply")
    expect(page.get_by_text("Go to the next batch")).to_be_visible()
    audit("setup")
    for _ in range(3):
        visit(page, "Next batch")
        batch = rows_of(page, "The next batch")
        page.get_by_text("The command that gives").click()
        printed = lab.run(*shlex.split(page.locator("pre").inner_text())[1:])
        assert [row["mix"] for row in csv.DictReader(io.StringIO(printed))] == [
            row["mix"] for row in batch
        ]
        assert all(row["why this row"] for row in batch)
        audit("batch")
        press(page, "Take this batch")
        expect(page.get_by_role("region", name="Results")).to_be_visible()
        paste(page, [str(3 * float(row["sand"]) + 50 - int(row["water"])) for row in batch], 5)
    first = page.locator("tbody input").first
    before = first.input_value()
    for choice, shown in [("Add as a repeat", f"7; {before}"), ("Correct it", "7")]:
        first.fill("7")
        first.press("Enter")
        expect(page.get_by_text("already has")).to_be_visible()
        audit("results")
        press(page, choice)
        expect(page.locator(".saved")).to_have_count(5)
        expect(first).to_have_value(shown)
    for kind in ["correction", "repeat"]:
        assert kind in lab.read("mixes.labels.csv")
        with page.expect_response(lambda reply: "results" in (reply.request.post_data or "")):
            press(page, "Undo")
        assert kind not in lab.read("mixes.labels.csv")
    with page.expect_download() as file:
        press(page, "Download as CSV")
    assert f",{before}\n" in file.value.path().read_text()
    visit(page, "Where we stand")
    expect(page.locator(".notice").first).to_contain_text("strength:")
    audit("standing")
    visit(page, "Predictions")
    press(page, "strength, predicted")
    expect(page.locator("[aria-sort]")).to_be_visible()
    rows = rows_of(page, "Predictions")
    values = [float(row["strength, predicted ▲"]) for row in rows]
    truth = [3 * float(row["sand"]) + 50 - int(row["water"]) for row in rows]
    assert values == sorted(values)
    assert max(abs(a - b) for a, b in zip(values, truth, strict=True)) < 1
    audit("predictions")
    with page.expect_download() as file:
        press(page, "Download as CSV")
    assert len(file.value.path().read_text().splitlines()) == 81
    assert lab.read("mixes.csv") == (tmp_path / "mixes.csv").read_text()


def test_a_download_keeps_the_sheets_decimal_commas(lab, page):
    lines = [f"r{i};{i * i},5;{f'{i},25' if i % 2 else ''}" for i in range(20)]
    lab.write("t.csv", "\n".join(["id;x;y", *lines]))
    page.goto(lab.serve("t.csv", "--id=id", "--target=y"))
    visit(page, "Predictions")
    with page.expect_download() as file:
        press(page, "Download as CSV")
    rows = list(
        csv.DictReader(io.StringIO(file.value.path().read_text("utf-8-sig")), delimiter=";")
    )
    assert [row["x"] for row in rows] == [f"{i * i},5" for i in range(20)]
    assert abs(float(rows[10]["y_predicted"].replace(",", ".")) - 10.25) < 1
    assert "." not in rows[10]["y_predicted"]


def test_the_best_recipe_is_found_from_a_form(lab, page, audit):
    page.goto(lab.serve())
    press(page, "Describe my ranges")
    page.get_by_label("Name of the campaign").fill("glue")
    for line, cells in enumerate([("resin", "80", "20"), ("heat", "100", "200")], 1):
        for title, text in zip(["Name", "Lowest", "Highest"], cells, strict=True):
            page.get_by_label(f"{title}, line {line}").fill(text)
    audit("ranges")
    press(page, "Start")
    page.get_by_label("A new result").fill("grip")
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("reversed")
    page.get_by_label("Lowest, line 1").fill("20")
    page.get_by_label("Highest, line 1").fill("80")
    press(page, "Save the ranges")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Goal").select_option("As high as possible")
    expect(page.get_by_text("the highest grip")).to_be_visible()
    audit("setup-ranges")
    for _ in range(4):
        visit(page, "Next batch")
        press(page, "Take this batch")
        lines = ["heat\tgrip\tresin"]
        for row in reversed(rows_of(page, "Results")):
            grip = 50 - (float(row["resin"]) - 60) ** 2 / 50 - (float(row["heat"]) - 130) ** 2 / 200
            lines.append(f"{row['heat']}\t{grip:.2f}\t{row['resin']}")
        paste(page, lines, 5)
    visit(page, "Where we stand")
    assert float(rows_of(page, "The best rows")[0]["grip, estimate"]) > 49
    audit("standing-goal")


def test_classes_are_labelled_by_keyboard(lab, page, audit):
    with wave.open(str(lab.folder / "ding.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    words = ["My card <b>is lost</b>", "Please refund my order"]
    lines = [f"m{i},{words[i % 2]} {i * 37},ding.wav," for i in range(60)]
    lab.write("t.csv", "\n".join(["id,message,sound,topic", *lines]))
    address = lab.serve("t.csv", "--id=id", "--text=message", "--classes=topic=card,refund")
    page.goto(address + "#label")
    for done in range(12):
        expect(page.get_by_text(f" {done} row")).to_be_visible()
        page.keyboard.press("1" if "<b>" in page.locator(".subject").first.inner_text() else "2")
    expect(page.get_by_text("12 rows done")).to_be_visible()
    page.keyboard.press("p")
    page.wait_for_function("() => document.querySelector('audio').duration > 0")
    audit("labelling")
    page.keyboard.press("u")
    expect(page.get_by_text("11 rows done")).to_be_visible()
    predicted = lab.run("predict", "t.csv", "--settings=t.fewlabel.toml", "--labels=t.labels.csv")
    classes = [row["topic_predicted"] for row in csv.DictReader(io.StringIO(predicted))]
    assert classes == ["card", "refund"] * 30
    visit(page, "Where we stand")
    assert sum(int(row["labels"]) for row in rows_of(page, "The classes")) == 11
    audit("standing-classes")


def test_two_results_keep_the_sheets_order_and_show_their_corrections(lab, page):
    lines = [f"r{i},{i * 7 % 30 + 0.5}," + (f"{i},{-i}" if i < 3 else ",") for i in range(30)]
    lab.write("t.csv", "\n".join(["id,x,gain,waste", *lines]))
    page.goto(lab.serve("t.csv", "--id=id", "--target=waste", "--target=gain") + "#setup")
    page.get_by_label("Goal").first.select_option("As low as possible")
    expect(page.get_by_text("the lowest waste")).to_be_visible()
    expect(page.locator(".card h3").first).to_contain_text("waste")
    visit(page, "Results")
    page.get_by_label("Show").select_option("All rows")
    for number, block in [(5, "31\t0.5"), (6, "waste\tgain\n0.6\t32")]:
        page.get_by_label(f"gain, row {number}", exact=True).evaluate(PASTE, block)
        expect(page.locator(".saved")).to_have_count(2 * (number - 4))
    page.get_by_label("gain, row 2", exact=True).fill("9")
    page.keyboard.press("Enter")
    press(page, "Correct it")
    expect(page.locator(".saved")).to_have_count(5)
    visit(page, "Predictions")
    shown = {row["id"]: (row["gain"], row["waste"]) for row in rows_of(page, "Predictions")}
    assert [shown[name] for name in ("r0", "r3", "r4")] == [
        ("9", "0"),
        ("31", "0.5"),
        ("32", "0.6"),
    ]


def test_waiting_rows_come_first_however_many_are_left_for_later(lab, page):
    lines = [f"r{i},{i * i + 0.5},{'pending' if i < 55 else ''}" for i in range(70)]
    lab.write("t.csv", "\n".join(["id,x,kind", *lines]))
    page.goto(lab.serve("t.csv", "--id=id", "--classes=kind=a,b") + "#label")
    for row in range(55):
        expect(page.locator(".facts").get_by_text(f"r{row}", exact=True)).to_be_visible()
        page.keyboard.press("l")


def test_a_taken_batch_is_labelled_and_undo_brings_back_a_row_left_for_later(lab, page):
    lab.write("t.csv", "\n".join(["id,x,kind", *(f"r{i},{i * i + 0.5}," for i in range(5))]))
    page.goto(lab.serve("t.csv", "--id=id", "--classes=kind=a,b") + "#batch")
    press(page, "Take this batch")
    expect(page.get_by_role("region", name="Results")).to_be_visible()
    visit(page, "Label one by one")
    for key, said in [("1", "1 row done"), ("l", "Left for later"), ("u", "Here is the row")]:
        expect(page.locator(".facts")).to_be_visible()
        page.keyboard.press(key)
        expect(page.get_by_text(said)).to_be_visible()
    for done in range(2, 6):
        page.keyboard.press("2")
        expect(page.get_by_text(f"{done} rows done")).to_be_visible()
    expect(page.get_by_text("No row is left")).to_be_visible()
    status = lab.run("status", "t.csv", "--settings=t.fewlabel.toml", "--labels=t.labels.csv")
    assert next(csv.DictReader(io.StringIO(status)))["measured"] == "5"
